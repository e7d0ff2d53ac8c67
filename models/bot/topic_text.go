package bot

import (
	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// TopicText is the wording of a topic. A nil field stays as it is, and translations that are given replace all of their text's.
type TopicText struct {
	Name        *string `json:"name"`
	Description *string `json:"description"`
	Frequency   *string `json:"frequency"`

	NameTranslations        *models.Translations `json:"name_translations"`
	DescriptionTranslations *models.Translations `json:"description_translations"`
	FrequencyTranslations   *models.Translations `json:"frequency_translations"`
}

// In returns the topic with the name, description and frequency that a reader of a language gets.
func (t Topic) In(language string) Topic {
	t.Name = t.NameTranslations.For(language, t.Name)
	t.Description = t.DescriptionTranslations.For(language, t.Description)
	t.Frequency = t.FrequencyTranslations.For(language, t.Frequency)
	return t
}

func (t *Topic) setText(text TopicText) (err error) {
	setIfGiven(&t.Name, text.Name)
	setIfGiven(&t.Description, text.Description)
	setIfGiven(&t.Frequency, text.Frequency)
	setIfGiven(&t.NameTranslations, text.NameTranslations)
	setIfGiven(&t.DescriptionTranslations, text.DescriptionTranslations)
	setIfGiven(&t.FrequencyTranslations, text.FrequencyTranslations)
	for _, part := range []struct {
		field        string
		noun         i18n.Text
		rule         func(field string, noun i18n.Text, value string, limit int) (string, error)
		limit        int
		text         *string
		translations *models.Translations
	}{
		{"name", i18n.T("name"), models.RequiredText, 100, &t.Name, &t.NameTranslations},
		{"description", i18n.T("description"), models.OptionalText, 500, &t.Description, &t.DescriptionTranslations},
		{"frequency", i18n.T("frequency"), models.OptionalText, 100, &t.Frequency, &t.FrequencyTranslations},
	} {
		check := func(text string) (string, error) { return part.rule(part.field, part.noun, text, part.limit) }
		if *part.text, err = check(*part.text); err != nil {
			return err
		}
		if *part.translations, err = part.translations.Checked(part.field+"_translations", check); err != nil {
			return err
		}
	}
	return nil
}
