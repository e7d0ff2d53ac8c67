package audience

import (
	"fmt"
	"regexp"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// twoReadings matches numbers such as 1,234 and 1.234, which English and German read the other way round. PostgreSQL uses it too.
var twoReadings = regexp.MustCompile(`^([-+−]?[1-9][0-9]{0,2})[.,]([0-9]{3}) ?%?$`)

func (v resolver) checkOneReading(typed string) error {
	parts := twoReadings.FindStringSubmatch(typed)
	if parts == nil {
		return nil
	}
	return models.Invalid(v.field, "%q can be read in two ways. Write %s or %s.", typed, parts[1]+parts[2], parts[1]+"."+parts[2]+"0")
}

// chatsSampled keeps NumberWarnings from reading a million.
const chatsSampled = 20_000

// NumberWarnings says how an attribute that is compared as a number is read, if it has values with two readings.
func NumberWarnings(tx *gorm.DB, botID int64, d Definition) (warnings []i18n.Text, err error) {
	var asked []string
	for _, rule := range d.rules() {
		if !rule.Compare.OfNumbers() || slices.Contains(asked, rule.Attribute) {
			continue
		}
		asked = append(asked, rule.Attribute)
		spellings, err := spellingsOf(tx, botID, rule.Attribute)
		if err != nil {
			return nil, err
		}
		sample, found, err := models.ReadOne[struct{ Written, Number string }](tx.Raw(`
			SELECT written, attribute_number(written)::text AS number
			FROM (SELECT attributes FROM subscribers WHERE bot_id = ? AND id IS NOT NULL ORDER BY id DESC LIMIT ?) s,
				unnest(?::text[]) name, jsonb_extract_path_text(attributes, name) written
			WHERE written ~ ? LIMIT 1`, botID, chatsSampled, models.Array(spellings), twoReadings.String()))
		if err != nil {
			return nil, fmt.Errorf("look for numbers with two readings: %w", err)
		}
		if found {
			warnings = append(warnings, i18n.T("The attribute “%s” has values such as %s, which is read as %s. "+
				"Before three digits, a comma is taken to part thousands and a point to begin a fraction. If the opposite was meant, import the numbers again with plain digits.",
				rule.Attribute, sample.Written, readAloud(sample.Number)))
		}
	}
	return warnings, nil
}

// readAloud words a plainly spelt number so that it has one reading.
func readAloud(plain string) i18n.Text {
	if parts := twoReadings.FindStringSubmatch(plain); parts != nil {
		return i18n.T("%s and a fraction", parts[1])
	}
	return i18n.Verbatim(plain)
}
