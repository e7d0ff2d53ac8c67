package subscriber

import (
	"encoding/json"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
)

// The limits of a subscriber's attributes.
const (
	MaxAttributes     = 50
	MaxAttributeValue = 256
)

// Attributes are what a team knows about a subscriber, by name.
type Attributes map[string]string

// UnmarshalJSON takes numbers and booleans as their text, and null as empty.
func (a *Attributes) UnmarshalJSON(data []byte) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(data, &values); err != nil {
		return models.Invalid("attributes", `Attributes are an object such as {"plan": "pro"}.`)
	}
	*a = make(Attributes, len(values))
	for name, value := range values {
		if value[0] == '{' || value[0] == '[' {
			return models.Invalid("attributes", "The attribute %.64q must be text, a number, true or false.", name)
		}
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		(*a)[name] = text
	}
	return nil
}

// HasAttribute is true if a subscriber, s, has a value for the attribute that shows anything.
func HasAttribute(name string) clause.Expr {
	return models.Shows(gorm.Expr(`s.attributes ->> ?::text`, name))
}

// merge sets the given attributes, and removes those given as empty.
func (a Attributes) merge(given Attributes) error {
	for name, value := range given {
		if a[name] = value; value == "" {
			delete(a, name)
		}
	}
	if len(a) > MaxAttributes {
		return models.Invalid("attributes", "The subscriber would have %d attributes; the limit is %d.", len(a), MaxAttributes)
	}
	return nil
}
