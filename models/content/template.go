package content

import (
	"fmt"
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
	text pattern
	// mayBeBlank spares every other text a parse for each recipient.
	mayBeBlank bool
	buttons    [][]compiledButton
	// unsubscribe is the label of that button, or nil if there is none.
	unsubscribe pattern
}

// blankStandIn is sent where placeholders leave a text or a label empty. Telegram
// would refuse that, and one nameless subscriber would halt the broadcast.
const blankStandIn = "—"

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
	if v.mayBeBlank && showsNothing(m.Text) {
		m.Text = blankStandIn
	}
	for _, row := range v.buttons {
		buttons := make([]Button, len(row))
		for i, b := range row {
			buttons[i] = Button{Text: b.text.label(fill), URL: b.url.expand(fill)}
		}
		m.Buttons = append(m.Buttons, buttons)
	}
	if v.unsubscribe != nil && unsubscribeData != "" {
		m.Buttons = append(m.Buttons, []Button{{Text: v.unsubscribe.label(fill), Data: unsubscribeData}})
	}
	return m
}

func (p pattern) label(fill filler) string {
	if text := p.expand(fill); !isBlank(text) {
		return text
	}
	return blankStandIn
}

// Warnings name the texts and labels that some subscriber would get only a stand-in for.
func (t *Template) Warnings() (warnings []string) {
	for _, tag := range t.content.Languages() {
		for _, warning := range t.variants[tag].blankWarnings() {
			warnings = append(warnings, fmt.Sprintf("Variant %q: %s", tag, warning))
		}
	}
	return warnings
}

func (v compiledVariant) blankWarnings() (warnings []string) {
	warn := func(what string, p pattern, blank bool) {
		if found := p.placeholders(); blank && len(found) > 0 {
			warnings = append(warnings, fmt.Sprintf("Someone with no %s would get only “%s” as %s. Add some words, or a fallback as in {{%[1]s|there}}.", found[0].name, blankStandIn, what))
		}
	}
	warn("the text", v.text, v.mayBeBlank)
	for _, b := range slices.Concat(v.buttons...) {
		warn("a button's label", b.text, isBlank(b.text.expand(emptiest)))
	}
	warn("the unsubscribe button's label", v.unsubscribe, isBlank(v.unsubscribe.expand(emptiest)))
	return slices.Compact(warnings)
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
