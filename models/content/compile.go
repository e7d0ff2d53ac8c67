package content

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
)

// Compile normalizes and checks content, and prepares it for rendering. It
// fails with a *models.Error, naming the field, unless Telegram would take the
// message for every possible recipient.
func Compile(c Content) (*Template, error) {
	c, err := c.normalize(storedLanguage)
	if err != nil {
		return nil, err
	}
	if err := checkMedia(c.Media); err != nil {
		return nil, err
	}
	if c.UnsubscribeButton && !c.Form().TakesButtons() {
		return nil, models.Invalid("unsubscribe_button", "Albums take no buttons. Turn the unsubscribe button off, or keep only one file.")
	}
	t := &Template{content: c, variants: make(map[string]compiledVariant, len(c.Variants))}
	for _, tag := range c.Languages() {
		field := "variants." + tag
		v, err := c.compileVariant(field, tag)
		if err != nil {
			return nil, err
		}
		if err := t.checkExtremes(field, v); err != nil {
			return nil, err
		}
		t.variants[tag] = v
	}
	return t, nil
}

func (c Content) compileVariant(field, tag string) (v compiledVariant, err error) {
	written := c.Variants[tag]
	var doc Document
	if v.text, doc, err = compileMarkup(written.Text); err != nil {
		return v, models.Invalid(field+".text", "%v", err)
	}
	v.mayBeBlank, v.badLink = c.mayBeBlank(v.text), doc.badLink
	if err := checkLayout(field+".buttons", written.Buttons); err != nil {
		return v, err
	}
	for r, row := range written.Buttons {
		buttons := make([]compiledButton, len(row))
		for i, b := range row {
			at := buttonField(field+".buttons", r, i)
			if buttons[i].text, err = compileLabel(at+".text", b.Text); err != nil {
				return v, err
			}
			if buttons[i].url, err = compileButtonPart(at+".url", "address", b.URL, maxButtonURLLength, placeInAddress); err != nil {
				return v, err
			}
		}
		v.buttons = append(v.buttons, buttons)
	}
	// The label is stored even while the button is off, so it is always checked.
	label, err := compileLabel(field+".unsubscribe_label", cmp.Or(written.UnsubscribeLabel, DefaultUnsubscribeLabel(tag)))
	if c.UnsubscribeButton {
		v.unsubscribe = label
	}
	v.index()
	return v, err
}

func compileLabel(field, text string) (pattern, error) {
	label, err := compileButtonPart(field, "label", text, maxButtonLabelLength, placeInLabel)
	if err != nil {
		return nil, err
	}
	if models.Blank(label.expand(fullest)) {
		return nil, models.Invalid(field, "The label is empty. Write something.")
	}
	return label, nil
}

func placeInLabel(string) (escaping, string) { return asLabel, "" }

func compileButtonPart(field, noun, text string, limit int, place placement) (pattern, error) {
	if length := utf8.RuneCountInString(text); length > limit {
		return nil, models.Invalid(field, "The button's %s has %d characters; the limit is %d.", noun, length, limit)
	}
	compiled, err := compilePlain(text, place)
	if err != nil {
		return nil, models.Invalid(field, "%v", err)
	}
	return compiled, nil
}

// mayBeBlank tells whether only placeholders with an empty fallback keep a message from being empty.
func (c Content) mayBeBlank(text pattern) bool {
	return !c.Form().Captioned() && len(text.placeholders()) > 0 && showsNothing(text.expand(emptiest))
}

func showsNothing(markup string) bool {
	doc, err := parseFilled(markup)
	return err == nil && models.Blank(doc.Text)
}

// checkExtremes checks the emptiest and the fullest copy. Finding out at send
// time would mean a halted broadcast, or a text cut short.
func (t *Template) checkExtremes(field string, v compiledVariant) error {
	leave := Button{Data: strings.Repeat("x", maxCallbackBytes)}
	least, most := t.message(v, emptiest, leave), t.message(v, fullest, leave)

	if err := cmp.Or(least.checkText(field+".text"), least.checkButtons(field+".buttons")); err != nil {
		return err
	}

	doc, err := parseFilled(most.Text)
	if err != nil {
		return models.Invalid(field+".text", "%v", err)
	}
	for _, size := range []struct {
		field, subject, unit string
		worst, limit         int
		note                 string
	}{
		{".text", "the " + most.Form().textNoun(), "characters", doc.Length(), most.Form().textLimit(), v.allowances()},
		{".text", "the text with its markup", "bytes", len(most.Text), maxMarkupBytes, ""},
		{".text", "the links' addresses", "bytes", doc.linkBytes, maxLinkBytes, ""},
		{".buttons", "the buttons", "bytes", most.keyboardBytes(), maxKeyboardBytes, ""},
	} {
		if size.worst > size.limit {
			return models.Invalid(field+size.field, "A long name or other value can overflow the limit of %d %s by %d: %s can reach %d%s. Shorten it, or remove a placeholder.",
				size.limit, size.unit, size.worst-size.limit, size.subject, size.worst, size.note)
		}
	}
	return nil
}

// allowances tells an author how much room the text's placeholders are given.
func (v compiledVariant) allowances() string {
	var notes []string
	for _, h := range v.text.placeholders() {
		if note := fmt.Sprintf("%d for {{%s}}", utf8.RuneCountInString(h.worstText()), h.name); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return ", counting " + strings.Join(notes, " and ")
}
