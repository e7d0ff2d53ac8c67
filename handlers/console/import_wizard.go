package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/imports"
)

func (h *Handler) showImport(c echo.Context) error { return h.renderImport(c, imports.WizardProps{}) }

func (h *Handler) renderImport(c echo.Context, props imports.WizardProps) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	if props.Import, err = h.Imports.GetWithRemarks(ctx(c), actor(c), id); err != nil {
		return err
	}
	return h.render(c, imports.Wizard(props))
}

// importStep takes a step on the import of the path, and shows where that leaves it.
func (h *Handler) importStep(step func(c echo.Context, id int64) (importer.Import, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := route.ID(c, "id")
		if err != nil {
			return err
		}
		if _, err := step(c, id); err != nil {
			props := imports.WizardProps{Stale: models.CodeOf(err) == models.CodeConflict}
			return h.refuse(c, err, func(c echo.Context) error { return h.renderImport(c, props) })
		}
		return h.redirect(c, fmt.Sprintf("/imports/%d", id), i18n.Text{})
	}
}

func (h *Handler) remapImport(c echo.Context, id int64) (importer.Import, error) {
	shown, err := h.Imports.Get(ctx(c), actor(c), id)
	if err != nil {
		return shown, err
	}
	mapping := importer.Mapping{Sheet: c.FormValue("sheet"), Encoding: c.FormValue("encoding"), Hidden: importer.HiddenRows(c.FormValue("hidden"))}
	if mapping.MaxRemovedPercent, err = importer.ParseMaxRemovedPercent(c.FormValue("max_removed_percent")); err != nil {
		return shown, err
	}
	if c.Request().Form.Has("tags") {
		if mapping.Tags, err = subscriber.SplitTags("tags", c.FormValue("tags")); err != nil {
			return shown, err
		}
	}
	// The columns in the form are those of the sheet and the encoding that the page showed.
	keepColumns := !shown.Layout.Rereads(mapping) && c.FormValue(imports.RereadField) == ""
	for i := 0; keepColumns && c.FormValue(fmt.Sprintf("column.%d", i)) != ""; i++ {
		field := importer.Field(c.FormValue(fmt.Sprintf("column.%d", i)))
		mapping.Columns = append(mapping.Columns, field)
		if field.HasValues() {
			mapping.Meanings = append(mapping.Meanings, chosenMeanings(c, i)...)
		}
	}
	// So is the order of dates that of the column which the page showed.
	if keepColumns && shown.Layout.KeepsDates(mapping) {
		mapping.DateOrder = importer.DateOrder(c.FormValue("date_order"))
	}
	return h.Imports.Map(ctx(c), actor(c), id, mapping)
}

// chosenMeanings leaves out the values for which nothing was chosen.
func chosenMeanings(c echo.Context, column int) (chosen []importer.ValueMeaning) {
	for i := 0; ; i++ {
		name := fmt.Sprintf("meaning.%d.%d", column, i)
		if !c.Request().Form.Has(name) {
			return chosen
		}
		if meaning := c.FormValue(name); meaning != "" {
			chosen = append(chosen, importer.ValueMeaning{Column: column + 1, Value: c.FormValue(name + ".value"), Meaning: importer.Meaning(meaning)})
		}
	}
}

func (h *Handler) checkImport(c echo.Context, id int64) (importer.Import, error) {
	// A column that was just taken as telling who left, or as dates, may raise a question, which the page then asks.
	imp, err := h.remapImport(c, id)
	if err != nil || imp.Layout.InDoubt() || imp.Layout.DateOrder == importer.OrderUnclear || c.FormValue(imports.RereadField) != "" {
		return imp, err
	}
	route.SetSeen(c, string(imp.ReadingFacts().Seen()))
	return h.Imports.Check(ctx(c), actor(c), id)
}

func (h *Handler) startImport(c echo.Context, id int64) (importer.Import, error) {
	return h.Imports.Start(ctx(c), actor(c), id)
}

func (h *Handler) cancelImport(c echo.Context, id int64) (importer.Import, error) {
	return h.Imports.Cancel(ctx(c), actor(c), id)
}

func (h *Handler) exportRejections(c echo.Context) error {
	return audienceio.SendRejections(c, h.Imports)
}
