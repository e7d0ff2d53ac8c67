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
		field := audience.Field(c.FormValue(fmt.Sprintf("column.%d", i)))
		mapping.Columns = append(mapping.Columns, field)
		if field.HasValues() {
			mapping.Meanings = append(mapping.Meanings, chosenMeanings(c, i)...)
		}
	}
	return h.Audience.MapImport(ctx(c), actor(c), id, mapping)
}

// chosenMeanings leaves out the values for which nothing was chosen.
func chosenMeanings(c echo.Context, column int) (chosen []audience.ValueMeaning) {
	for i := 0; ; i++ {
		name := fmt.Sprintf("meaning.%d.%d", column, i)
		if !c.Request().Form.Has(name) {
			return chosen
		}
		if meaning := c.FormValue(name); meaning != "" {
			chosen = append(chosen, audience.ValueMeaning{Column: column + 1, Value: c.FormValue(name + ".value"), Meaning: audience.Meaning(meaning)})
		}
	}
}

func (h *Handler) checkImport(c echo.Context, id int64) (audience.Import, error) {
	// A column that was just taken as telling who left may raise a question, which the page then asks.
	if imp, err := h.remapImport(c, id); err != nil || imp.Layout.Doubt != "" {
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
