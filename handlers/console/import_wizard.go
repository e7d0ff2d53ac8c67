package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/views"
)

const rejectionsShown = 10

func (h *Handler) showImport(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	var props views.ImportProps
	if props.Import, err = h.Audience.Import(ctx(c), actor(c), id); err != nil {
		return err
	}
	if props.Rejections, err = h.Audience.Rejections(ctx(c), actor(c), id, models.PageRequest{Limit: rejectionsShown}); err != nil {
		return err
	}
	return h.render(c, views.Import(props))
}

// importStep takes a step on the import of the path, and shows where that leaves it.
func (h *Handler) importStep(step func(c echo.Context, id int64) (audience.Import, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := route.ID(c, "id")
		if err != nil {
			return err
		}
		if _, err := step(c, id); err != nil {
			return h.refuse(c, err, h.showImport)
		}
		return h.redirect(c, fmt.Sprintf("/imports/%d", id), "")
	}
}

func (h *Handler) remapImport(c echo.Context, id int64) (audience.Import, error) {
	mapping := audience.Mapping{Sheet: c.FormValue("sheet")}
	for i := 0; c.FormValue(fmt.Sprintf("column.%d", i)) != ""; i++ {
		mapping.Columns = append(mapping.Columns, audience.Field(c.FormValue(fmt.Sprintf("column.%d", i))))
	}
	return h.Audience.MapImport(ctx(c), actor(c), id, mapping)
}

func (h *Handler) checkImport(c echo.Context, id int64) (audience.Import, error) {
	if imp, err := h.remapImport(c, id); err != nil {
		return imp, err
	}
	return h.Audience.CheckImport(ctx(c), actor(c), id)
}

func (h *Handler) startImport(c echo.Context, id int64) (audience.Import, error) {
	return h.Audience.StartImport(ctx(c), actor(c), id)
}

func (h *Handler) cancelImport(c echo.Context, id int64) (audience.Import, error) {
	return h.Audience.CancelImport(ctx(c), actor(c), id)
}

func (h *Handler) exportRejections(c echo.Context) error {
	return audienceio.SendRejections(c, h.Audience)
}
