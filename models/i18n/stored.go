package i18n

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
)

// Stored is a text that keeps its format and arguments in a json column, or inside other JSON.
// It holds the format itself, so it still reads the same after the code's wording has changed.
type Stored struct{ Text }

type storedText struct {
	Format   string      `json:"format"`
	Singular string      `json:"singular,omitempty"`
	Args     []storedArg `json:"args,omitempty"`
}

// storedArg has one field set. Bare JSON could not tell a count from an id.
type storedArg struct {
	Text    *Stored  `json:"text,omitempty"`
	Count   *Count   `json:"count,omitempty"`
	Integer *int64   `json:"integer,omitempty"`
	Decimal *float64 `json:"decimal,omitempty"`
	Words   *string  `json:"words,omitempty"`
}

func storeArg(arg any) storedArg {
	switch arg := arg.(type) {
	case Text:
		return storedArg{Text: &Stored{arg}}
	case Stored:
		return storedArg{Text: &arg}
	case Count:
		return storedArg{Count: &arg}
	case fmt.Stringer:
		return storedArg{Words: new(arg.String())}
	}
	switch value := reflect.ValueOf(arg); {
	case value.CanInt():
		return storedArg{Integer: new(value.Int())}
	case value.CanFloat():
		return storedArg{Decimal: new(value.Float())}
	}
	return storedArg{Words: new(fmt.Sprint(arg))}
}

func (a storedArg) value() any {
	switch {
	case a.Text != nil:
		return a.Text.Text
	case a.Count != nil:
		return *a.Count
	case a.Integer != nil:
		return *a.Integer
	case a.Decimal != nil:
		return *a.Decimal
	case a.Words != nil:
		return *a.Words
	}
	return ""
}

// MarshalJSON writes the format and the arguments.
func (s Stored) MarshalJSON() ([]byte, error) {
	stored := storedText{Format: s.format, Singular: s.singular}
	for _, arg := range s.args {
		stored.Args = append(stored.Args, storeArg(arg))
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Stored) UnmarshalJSON(encoded []byte) error {
	var stored storedText
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return err
	}
	s.Text = Text{format: stored.Format, singular: stored.Singular}
	for _, arg := range stored.Args {
		s.args = append(s.args, arg.value())
	}
	s.english = s.translate(english)
	return nil
}

// Value makes an empty text NULL.
func (s Stored) Value() (driver.Value, error) {
	if s.IsZero() {
		return nil, nil
	}
	encoded, err := s.MarshalJSON()
	return string(encoded), err
}

// Scan reads a json column.
func (s *Stored) Scan(column any) error {
	switch column := column.(type) {
	case nil:
		*s = Stored{}
		return nil
	case []byte:
		return s.UnmarshalJSON(column)
	case string:
		return s.UnmarshalJSON([]byte(column))
	}
	return fmt.Errorf("read a stored text from %T", column)
}

// GormDataType tells GORM that this is a column, and no related table.
func (Stored) GormDataType() string { return "json" }
