package importer

import (
	"bytes"
	"database/sql/driver"
	"encoding/json"
	"fmt"

	"example.com/sluice/models/i18n"
)

// An import stores each of its messages twice: in English, for the API and the
// downloads, and as a wording, whose format and arguments can be translated.
// An erasure searches only the English, so an argument must hold no more than that shows.

// storedText falls back on the English if the wording is missing, as in rows of
// v0.1, or reads otherwise, as it may if an argument does not survive JSON.
func storedText(english string, wording i18n.Stored) i18n.Text {
	if wording.String() != english {
		return i18n.Verbatim(english)
	}
	return wording.Text
}

// wordingJSON encodes a text for jsonb. It is nil if an argument holds a NUL, which jsonb refuses.
func wordingJSON(text i18n.Text) json.RawMessage {
	encoded, err := i18n.Stored{Text: text}.MarshalJSON()
	if err != nil || text.IsZero() || bytes.Contains(encoded, []byte(`\u0000`)) {
		return nil
	}
	return encoded
}

// Value writes the layout as the API gives it, with the wording of its doubt.
func (l Layout) Value() (driver.Value, error) {
	encoded, err := json.Marshal(struct {
		Layout
		DoubtWording json.RawMessage `json:"doubt_wording,omitempty"`
	}{l, wordingJSON(l.Doubt)})
	return string(encoded), err
}

// Scan reads what Value wrote.
func (l *Layout) Scan(column any) error {
	var encoded []byte
	switch column := column.(type) {
	case []byte:
		encoded = column
	case string:
		encoded = []byte(column)
	default:
		return fmt.Errorf("read a layout from %T", column)
	}
	var stored struct {
		Layout
		DoubtWording i18n.Stored `json:"doubt_wording"`
	}
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return fmt.Errorf("read a layout: %w", err)
	}
	*l = stored.Layout
	l.Doubt = storedText(l.Doubt.String(), stored.DoubtWording)
	return nil
}

// GormDataType tells GORM that a layout is a column, and no related table.
func (Layout) GormDataType() string { return "jsonb" }
