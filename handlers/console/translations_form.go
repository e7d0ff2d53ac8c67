package console

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/views/ui"
)

// readTranslations reads the fields of one ui.Translations, named in the order in which it drew them.
func readTranslations(c echo.Context, fields ...string) (map[string]models.Translations, error) {
	form, err := c.FormParams()
	if err != nil {
		return nil, err
	}
	read := map[string]models.Translations{}
	for _, field := range fields {
		texts := models.Translations{}
		for name := range form {
			row, isText := strings.CutPrefix(name, models.TranslationField(field, ""))
			if isText && !slices.Contains(ui.NewLanguageRows, row) && form.Get(ui.RemoveField(fields[0], row)) != "true" {
				texts[row] = form.Get(name)
			}
		}
		for _, row := range ui.NewLanguageRows {
			if err := addTranslation(texts, ui.LanguageField(fields[0], row), form.Get(ui.LanguageField(fields[0], row)), form.Get(models.TranslationField(field, row))); err != nil {
				return nil, err
			}
		}
		read[field] = texts
	}
	return read, nil
}

func addTranslation(texts models.Translations, languageField, language, text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if strings.TrimSpace(language) == "" {
		return models.Invalid(languageField, "Say which language this translation is in.")
	}
	code, err := models.ParseLanguage(languageField, language)
	if err != nil {
		return err
	}
	if strings.TrimSpace(texts[code]) != "" {
		return models.Invalid(languageField, "There is a translation into %s already. Change that one.", models.LanguageName(code))
	}
	texts[code] = text
	return nil
}
