package subscriber

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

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
	// Token by token: a map of raw values in between would double the memory of a large batch.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	first, err := decoder.ReadToken()
	if err != nil || first.Kind() != '{' && first.Kind() != 'n' {
		return models.Invalid("attributes", `Attributes are an object such as {"plan": "pro"}.`)
	}
	*a = Attributes{}
	for decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		switch value, err := decoder.ReadToken(); {
		case err != nil:
			return err
		case value.Kind() == '{', value.Kind() == '[':
			return models.Invalid("attributes", "The attribute %.64q must be text, a number, true or false.", name)
		case value.Kind() == 'n':
			(*a)[name] = ""
		default:
			(*a)[name] = value.String()
		}
	}
	return nil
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
