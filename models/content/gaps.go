package content

import (
	"slices"
	"strings"

	"example.com/sluice/models"
)

// Gaps names the placeholders that keep a copy from going out: those
// with neither a value nor a fallback, and those that leave a text or a label empty.
func (t *Template) Gaps(language string, values Values) []string {
	return t.variant(language).gaps(values)
}

func (v compiledVariant) gaps(values Values) []string {
	var gaps []*placeholder
	for _, ph := range v.placeholders {
		if ph.required && ph.personal && ph.shown(values) == "" {
			gaps = append(gaps, ph)
		}
	}
	if v.mayBeBlank && showsNothing(v.text.expand(values.fill)) {
		gaps = append(gaps, v.text.placeholders()...)
	}
	for _, label := range v.blankLabels {
		if models.Blank(label.expand(values.fill)) {
			gaps = append(gaps, label.placeholders()...)
		}
	}
	return personalNames(gaps)
}

// Needs names the subscriber's values whose absence can be a gap in some variant.
func (t *Template) Needs() []string {
	var names []string
	for _, v := range t.variants {
		names = append(names, v.gaps(Values{})...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// NeedsMoreThan reports whether, in some language, t could have a gap that other could not.
func (t *Template) NeedsMoreThan(other *Template) bool {
	for _, language := range t.languagesWith(other) {
		needed := other.Gaps(language, Values{})
		if slices.ContainsFunc(t.Gaps(language, Values{}), func(name string) bool { return !slices.Contains(needed, name) }) {
			return true
		}
	}
	return false
}

// Shows names the subscriber's values that one language's variant shows.
func (t *Template) Shows(language string) []string {
	return personalNames(t.variant(language).placeholders)
}

// Personal names the subscriber's values that any variant shows.
func (t *Template) Personal() []string {
	var all []*placeholder
	for _, v := range t.variants {
		all = append(all, v.placeholders...)
	}
	return personalNames(all)
}

func personalNames(placeholders []*placeholder) []string {
	var names []string
	for _, ph := range placeholders {
		if ph.personal {
			names = append(names, ph.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// FormatPlaceholders writes placeholders' names as an author does: "{{first_name}}, {{attr.plan}}".
func FormatPlaceholders(names []string) string { return "{{" + strings.Join(names, "}}, {{") + "}}" }
