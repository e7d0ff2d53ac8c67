package content

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Single is a message for one chat as a program wrote it, placeholders still unfilled.
type Single struct {
	// Text is Telegram HTML: the caption, if there is media.
	Text               string            `json:"text"`
	Buttons            [][]WrittenButton `json:"buttons,omitempty"`
	Media              []Media           `json:"media,omitempty"`
	UnsubscribeButton  bool              `json:"unsubscribe_button,omitempty"`
	UnsubscribeLabel   string            `json:"unsubscribe_label,omitempty"`
	DisableLinkPreview bool              `json:"disable_link_preview,omitempty"`
	Silent             bool              `json:"silent,omitempty"`
	Protected          bool              `json:"protected,omitempty"`
}

// Fill returns the message that a chat gets, and the values in it. It fails with a *models.Error, naming the field, if a
// value is missing or Telegram would refuse the message. Unlike a broadcast, it need fit only these values.
// The language is that of the unsubscribe button. noCallbacks is the bot's obstacle to callback buttons, if it has one.
func (s Single) Fill(language string, values Values, noCallbacks i18n.Text) (Message, StoredValues, error) {
	tag := cmp.Or(language, "en")
	message, stored, err := s.fill(tag, values, noCallbacks)
	if refusal, ok := errors.AsType[*models.Error](err); ok {
		refusal.Field = strings.TrimPrefix(refusal.Field, "variants."+tag+".")
	}
	return message, stored, err
}

func (s Single) fill(tag string, values Values, noCallbacks i18n.Text) (Message, StoredValues, error) {
	t, err := s.compile(tag)
	if err != nil {
		return Message{}, nil, err
	}
	v := t.variants[tag]
	for _, ph := range v.placeholders {
		if !ph.personal || ph.column != "" {
			return Message{}, nil, models.Invalid(v.fieldWith(ph.name), "{{%s}} has a value only in a broadcast. Put the value itself into the message, or write %s for {{ to show the braces as text.", ph.name, LiteralBraces)
		}
	}
	if gaps := v.gaps(values); len(gaps) > 0 {
		return Message{}, nil, models.Invalid(v.fieldWith(gaps[0]), "The chat has no value for %s. Give the subscriber one, or add a fallback as in {{first_name|friend}}.", FormatPlaceholders(gaps))
	}
	message := t.Render(tag, values)
	err = cmp.Or(t.content.CheckCallbacks(noCallbacks), t.CheckCallbackData(tag, values), message.Validate())
	return message, t.ValuesToStore(tag, values), err
}

func (s Single) compile(tag string) (*Template, error) {
	if s.UnsubscribeButton && !FormOf(s.Media).TakesButtons() {
		return nil, errAlbumUnsubscribe()
	}
	written := Variant{Buttons: s.Buttons, UnsubscribeLabel: escapeStrayBraces(s.UnsubscribeLabel)}.normalize()
	for r, row := range written.Buttons {
		for i, b := range row {
			if b.Answer != "" || b.Effects != (Effects{}) {
				return nil, models.Invalid(buttonField("buttons", r, i)+".answer", "Answers are counted for a broadcast, so a direct message takes no answer button. Send a broadcast, or use another kind of button.")
			}
			row[i] = WrittenButton{Text: escapeStrayBraces(b.Text), URL: escapeStrayBraces(b.URL), CallbackData: escapeStrayBraces(b.CallbackData)}
		}
	}
	// Escaped, a text has two braces in a row only where it has a placeholder.
	escaped := escapeStrayBraces(s.Text)
	plain := !strings.Contains(escaped, "{{")
	if !plain {
		written.Text = escaped
	}
	c := Content{
		DefaultLanguage: tag, Variants: map[string]Variant{tag: written}, Media: s.Media,
		UnsubscribeButton: s.UnsubscribeButton, DisableLinkPreview: s.DisableLinkPreview, Silent: s.Silent, Protected: s.Protected,
	}
	v, err := c.compileVariant("variants."+tag, tag)
	if plain {
		v.text = pattern{{literal: s.Text}}
	}
	return &Template{content: c, variants: map[string]compiledVariant{tag: v}}, err
}

// fieldWith names the part of a Single that has a placeholder.
func (v compiledVariant) fieldWith(name string) string {
	if slices.ContainsFunc(v.text.placeholders(), func(ph *placeholder) bool { return ph.name == name }) {
		return "text"
	}
	return "buttons"
}

// opening matches a run of braces, and the name after it if that is closed as a placeholder is.
var opening = regexp.MustCompile(`\{\{+(?:([^{}|\n]*)(?:\|(?:\{?[^{\n])*?)?\}\})?`)

// escapeStrayBraces keeps as text the braces that open none of Sluice's placeholders. A program
// passes on what others wrote, such as a line of a template in an error, and nobody is there to mend it.
func escapeStrayBraces(text string) string {
	return opening.ReplaceAllStringFunc(text, func(found string) string {
		rest := strings.TrimLeft(found, "{")
		if ph := (placeholder{name: strings.TrimSpace(opening.FindStringSubmatch(found)[1])}); ph.bind() {
			rest = "{{" + rest
		}
		stray := len(found) - len(rest)
		return strings.Repeat("{", stray%2) + strings.Repeat(LiteralBraces, stray/2) + rest
	})
}
