package content

import (
	"maps"
)

// StoredValues is what a copy's placeholders were filled with, by name, such as
// "attr.code". An empty value says that there was none, so the fallback showed.
type StoredValues map[string]string

// ValuesToStore returns values.Stored with the current value of each placeholder that it
// does not have yet. It is nil if no message of the copy's had a placeholder.
func (t *Template) ValuesToStore(language string, values Values) StoredValues {
	placeholders := t.variant(language).placeholders
	if len(placeholders) == 0 {
		return values.Stored
	}
	kept := make(StoredValues, len(placeholders))
	maps.Copy(kept, values.Stored)
	for _, ph := range placeholders {
		// If the copy showed a fallback that this version has dropped, no delivered value
		// would change, so the current one is taken.
		if value, ok := kept[ph.name]; !ok || (value == "" && ph.required) {
			kept[ph.name] = ph.current(values)
		}
	}
	return kept
}
