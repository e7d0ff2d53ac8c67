package content

import (
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// A callback button hands its data to the team's own program. Telegram gives that 64 bytes, less than
// a name can take. So a message that is saved does not fit every recipient, and each is checked by itself.

// CheckCallbacks refuses the first callback button as CodeInvalid, if there is an obstacle to having any.
func (c Content) CheckCallbacks(obstacle i18n.Text) error {
	if obstacle.IsZero() {
		return nil
	}
	for _, tag := range c.Languages() {
		for r, row := range c.Variants[tag].Buttons {
			if i := slices.IndexFunc(row, func(b WrittenButton) bool { return b.CallbackData != "" }); i >= 0 {
				return models.Invalid(buttonField("variants."+tag+".buttons", r, i)+".callback_data", "%s", obstacle)
			}
		}
	}
	return nil
}

// HasCallbacks reports whether the message has a button for the team's own program.
func (m Message) HasCallbacks() bool {
	for _, row := range m.Buttons {
		if slices.ContainsFunc(row, Button.IsCallback) {
			return true
		}
	}
	return false
}

// IsCallback reports whether a press is for the team's own program, and not for Sluice.
func (b Button) IsCallback() bool {
	return b.Data != "" && models.OwnButtonPrefix(b.Data) == "" && !b.IsAnswer()
}

// compileCallback gives nil for a link button.
func compileCallback(field, written string) (pattern, error) {
	if written == "" {
		return nil, nil
	}
	data, err := compilePlain(written, placeInLabel)
	switch {
	case err != nil:
		return nil, refuseSyntax(field, err)
	case models.Blank(data.expand(fullest)):
		return nil, models.Invalid(field, "The callback data is blank. Write what your program expects, such as cart:42.")
	case strings.ContainsAny(written, "\r\n"):
		return nil, models.Invalid(field, "The callback data holds a line break. Write it on one line.")
	}
	if flaw := callbackFlaw(data.expand(emptiest)); !flaw.IsZero() {
		return nil, models.Invalid(field, "%s", flaw)
	}
	return data, nil
}

func callbackFlaw(data string) i18n.Text {
	if len(data) > maxCallbackBytes {
		return i18n.T("The callback data takes %d bytes; the limit is %d.", len(data), maxCallbackBytes)
	}
	if prefix := models.OwnButtonPrefix(data); prefix != "" {
		return i18n.T("The callback data begins with “%s”, as Sluice's own buttons do, so a press could change the person's subscriptions or settings. Begin it otherwise.", prefix)
	}
	if _, isAnswer := ParseAnswerData(data); isAnswer {
		return i18n.T("The callback data is that of an answer button, which only Sluice can make. Use an answer button, or other data.")
	}
	return i18n.Text{}
}

// CheckCallbackData refuses, as CodeInvalid, values that make a button's data too long, or like Sluice's own. Data is never cut.
func (t *Template) CheckCallbackData(language string, values Values) error {
	tag := t.VariantFor(language)
	for r, row := range t.variants[tag].buttons {
		for i, b := range row {
			if b.data == nil {
				continue
			}
			if flaw := callbackFlaw(b.data.expand(values.fill)); !flaw.IsZero() {
				return models.Invalid(buttonField("variants."+tag+".buttons", r, i)+".callback_data", "%s", flaw)
			}
		}
	}
	return nil
}

// CallbackPlaceholders names the recipient's values that callback data holds, in any variant. filled says that it has a placeholder of any kind.
func (t *Template) CallbackPlaceholders() (personal []string, filled bool) {
	var all []*placeholder
	for _, v := range t.variants {
		for _, b := range slices.Concat(v.buttons...) {
			all = append(all, b.data.placeholders()...)
		}
	}
	return personalNames(all), len(all) > 0
}

// CallsBackAs reports whether, in every language, t has no callback data that other lacks.
func (t *Template) CallsBackAs(other *Template) bool {
	for _, language := range t.languagesWith(other) {
		theirs := other.content.callbackData(language)
		if slices.ContainsFunc(t.content.callbackData(language), func(data string) bool { return !slices.Contains(theirs, data) }) {
			return false
		}
	}
	return true
}

func (c Content) callbackData(language string) (all []string) {
	tag, _ := c.Variant(language)
	for _, b := range slices.Concat(c.Variants[tag].Buttons...) {
		if b.CallbackData != "" {
			all = append(all, b.CallbackData)
		}
	}
	return all
}
