package content

import (
	"maps"
	"slices"
	"strings"
)

// Template is content that was checked and prepared for sending. It never
// changes, so any number of goroutines may render from it.
type Template struct {
	content  Content
	variants map[string]compiledVariant
}

type compiledVariant struct {
	text    pattern
	buttons [][]compiledButton
	// unsubscribe is the label of that button, or nil if there is none.
	unsubscribe pattern
}

type compiledButton struct{ text, url pattern }

// Render fills in the variant with the given tag; any other language gets the
// variant that Content.Variant chooses. Whatever the subscriber's values, the
// message is valid.
func (t *Template) Render(variantLanguage string, values Values) Message {
	tag, _ := t.content.Variant(variantLanguage)
	return t.message(t.variants[tag], values.fill, values.UnsubscribeData)
}

func (t *Template) message(v compiledVariant, fill filler, unsubscribeData string) Message {
	m := Message{
		Text:               v.text.expand(fill),
		Media:              slices.Clone(t.content.Media),
		DisableLinkPreview: t.content.DisableLinkPreview,
		Silent:             t.content.Silent,
		Protected:          t.content.Protected,
	}
	for _, row := range v.buttons {
		buttons := make([]Button, len(row))
		for i, b := range row {
			buttons[i] = Button{Text: b.text.expand(fill), URL: b.url.expand(fill)}
		}
		m.Buttons = append(m.Buttons, buttons)
	}
	if v.unsubscribe != nil && unsubscribeData != "" {
		m.Buttons = append(m.Buttons, []Button{{Text: v.unsubscribe.expand(fill), Data: unsubscribeData}})
	}
	return m
}

// AttributeUse is a custom attribute that some placeholder shows.
type AttributeUse struct {
	Name string
	// HasFallback is true only if every placeholder that shows it has one.
	HasFallback bool
}

// Attributes lists, by name, the custom attributes that any variant uses.
func (t *Template) Attributes() []AttributeUse {
	bare := map[string]bool{}
	for _, v := range t.variants {
		patterns := []pattern{v.text, v.unsubscribe}
		for _, b := range slices.Concat(v.buttons...) {
			patterns = append(patterns, b.text, b.url)
		}
		for _, h := range slices.Concat(patterns...).placeholders() {
			if name, ok := strings.CutPrefix(h.name, attributePrefix); ok {
				bare[name] = bare[name] || h.fallback == ""
			}
		}
	}
	var uses []AttributeUse
	for _, name := range slices.Sorted(maps.Keys(bare)) {
		uses = append(uses, AttributeUse{Name: name, HasFallback: !bare[name]})
	}
	return uses
}
