package content

import (
	"slices"

	"example.com/sluice/models"
)

// Template is content that was checked and prepared for sending. It never
// changes, so any number of goroutines may render from it.
type Template struct {
	content  Content
	variants map[string]compiledVariant
	// answerKeys are sorted.
	answerKeys []string
}

type compiledVariant struct {
	text pattern
	// mayBeBlank spares every other text a parse for each recipient.
	mayBeBlank bool
	buttons    [][]compiledButton
	// unsubscribe is the label of that button, or nil if there is none.
	unsubscribe pattern
	// placeholders are those of all the above, and cells those of them that a sheet fills.
	placeholders, cells []*placeholder
	// blankLabels are the labels, and the callback data, that empty fallbacks can leave empty.
	blankLabels []pattern
	badLink     error
}

// index fills in placeholders, cells and blankLabels, so that no send has to search for them.
func (v *compiledVariant) index() {
	v.placeholders = v.text.placeholders()
	labels := []pattern{v.unsubscribe}
	for _, b := range slices.Concat(v.buttons...) {
		labels, v.placeholders = append(labels, b.text, b.data), append(v.placeholders, b.url.placeholders()...)
	}
	for _, label := range labels {
		v.placeholders = append(v.placeholders, label.placeholders()...)
		if len(label.placeholders()) > 0 && models.Blank(label.expand(emptiest)) {
			v.blankLabels = append(v.blankLabels, label)
		}
	}
	v.cells = slices.DeleteFunc(slices.Clone(v.placeholders), func(ph *placeholder) bool { return ph.column == "" })
}

// blankStandIn fills a text or a label that placeholders leave empty, which
// Telegram would refuse. That is a gap, so only a preview ever shows it.
const blankStandIn = "—"

// compiledButton has only one of url, data and answer, which is a key.
type compiledButton struct {
	text, url, data pattern
	answer          string
}

// Render fills in the variant with the given tag; any other language gets the
// variant that Content.Variant chooses. Whatever the subscriber's values, the
// message is valid, unless a cell is a Misfit or CheckCallbackData refuses.
func (t *Template) Render(variantLanguage string, values Values) Message {
	v := t.variant(variantLanguage)
	m := t.message(v, values.fill, values.unsubscribe())
	if values.Signer.Secret != "" {
		t.signAnswers(m, v, values.Signer)
	}
	return m
}

// VariantFor gives the tag of the variant that a language gets.
func (t *Template) VariantFor(language string) string {
	tag, _ := t.content.Variant(language)
	return tag
}

// languagesWith are all in which two templates can differ. The empty one stands for those that neither has.
func (t *Template) languagesWith(other *Template) []string {
	return slices.Concat(t.content.Languages(), other.content.Languages(), []string{""})
}

func (t *Template) variant(language string) compiledVariant {
	return t.variants[t.VariantFor(language)]
}

func (t *Template) message(v compiledVariant, fill filler, unsubscribe Button) Message {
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
			if b.data != nil {
				buttons[i].Data = b.data.label(fill)
			} else if b.answer != "" {
				buttons[i].Data = unsignedAnswer
			}
		}
		m.Buttons = append(m.Buttons, buttons)
	}
	if v.unsubscribe != nil && unsubscribe != (Button{}) {
		unsubscribe.Text = v.unsubscribe.label(fill)
		m.Buttons = append(m.Buttons, []Button{unsubscribe})
	}
	return m
}

func (p pattern) label(fill filler) string {
	if text := p.expand(fill); !models.Blank(text) {
		return text
	}
	return blankStandIn
}
