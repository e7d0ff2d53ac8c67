package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/views/imports"
)

func (h *Handler) showImport(c echo.Context) error { return h.renderImport(c, imports.WizardProps{}) }

func (h *Handler) renderImport(c echo.Context, props imports.WizardProps) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	if props.Import, err = h.Audience.ImportWithRemarks(ctx(c), actor(c), id); err != nil {
		return err
	}
	return h.render(c, imports.Wizard(props))
}

// importStep takes a step on the import of the path, and shows where that leaves it.
func (h *Handler) importStep(step func(c echo.Context, id int64) (audience.Import, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := route.ID(c, "id")
		if err != nil {
			return err
		}
		if _, err := step(c, id); err != nil {
			props := imports.WizardProps{Stale: models.CodeOf(err) == models.CodeConflict}
			return h.refuse(c, err, func(c echo.Context) error { return h.renderImport(c, props) })
		}
		return h.redirect(c, fmt.Sprintf("/imports/%d", id), "")
	}
}

func (h *Handler) remapImport(c echo.Context, id int64) (audience.Import, error) {
	shown, err := h.Audience.Import(ctx(c), actor(c), id)
	if err != nil {
		return shown, err
	}
	mapping := audience.Mapping{Sheet: c.FormValue("sheet"), Encoding: c.FormValue("encoding"), Hidden: audience.HiddenRows(c.FormValue("hidden"))}
	// The columns in the form are those of the sheet and the encoding that the page showed.
	keepColumns := !shown.Layout.Rereads(mapping) && c.FormValue(imports.RereadField) == ""
	for i := 0; keepColumns && c.FormValue(fmt.Sprintf("column.%d", i)) != ""; i++ {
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
	imp, err := h.remapImport(c, id)
	if err != nil || imp.Layout.Doubt != "" || c.FormValue(imports.RereadField) != "" {
		return imp, err
	}
	route.Saw(c, string(imp.ReadingFacts().Seen()))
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
