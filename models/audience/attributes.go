package audience

import (
	"encoding/json"
	"strings"

	"example.com/sluice/models"
)

const (
	maxAttributes     = 50
	maxAttributeValue = 256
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

func checkAttributeName(field, name string) error {
	if !models.IsAttributeName(name) {
		return models.Invalid(field, "An attribute's name is 1 to %d letters, digits, _ or -, and %.80q is not.", models.MaxAttributeName, name)
	}
	return nil
}

// parseAttributeName reads the name in a rule, which may be written as a heading was: "Promo code".
func parseAttributeName(field, typed string) (string, error) {
	name := strings.Join(strings.Fields(typed), "_")
	if name == "" {
		return "", models.Invalid(field, "Choose the attribute that the rule is about.")
	}
	return name, checkAttributeName(field, name)
}

// absorb sets the given attributes, and removes those given as empty.
func (a Attributes) absorb(given Attributes) error {
	for name, value := range given {
		if a[name] = value; value == "" {
			delete(a, name)
		}
	}
	if len(a) > maxAttributes {
		return models.Invalid("attributes", "The subscriber would have %d attributes; the limit is %d.", len(a), maxAttributes)
	}
	return nil
}
