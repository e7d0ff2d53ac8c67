package content

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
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
		return nil, errAlbumUnsubscribe()
	}
	t := &Template{content: c, variants: make(map[string]compiledVariant, len(c.Variants)), answerKeys: c.sortedKeys()}
	for _, tag := range c.Languages() {
		field := "variants." + tag
		v, err := c.compileVariant(field, tag)
		if err != nil {
			return nil, err
		}
		if err := t.checkExtremes(field, v, storedLength); err != nil {
			return nil, err
		}
		t.variants[tag] = v
	}
	return t, nil
}

func errAlbumUnsubscribe() error {
	return models.Invalid("unsubscribe_button", "Albums take no buttons. Turn the unsubscribe button off, or keep only one file.")
}

func (c Content) compileVariant(field, tag string) (v compiledVariant, err error) {
	written := c.Variants[tag]
	var doc Document
	if v.text, doc, err = compileMarkup(written.Text); err != nil {
		return v, refuseSyntax(field+".text", err)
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
			if buttons[i].url, err = compileAddress(at+".url", b.URL); err != nil {
				return v, err
			}
			if buttons[i].data, err = compileCallback(at+".callback_data", b.CallbackData); err != nil {
				return v, err
			}
			if err := b.checkAnswer(at); err != nil {
				return v, err
			}
			buttons[i].answer = b.Answer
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
	if length := utf8.RuneCountInString(text); length > maxButtonLabelLength {
		return nil, models.Invalid(field, "The button's label has %d characters; the limit is %d.", length, maxButtonLabelLength)
	}
	label, err := compilePlain(text, placeInLabel)
	if err != nil {
		return nil, refuseSyntax(field, err)
	}
	if models.Blank(label.expand(fullest)) {
		return nil, models.Invalid(field, "The label is empty. Write something.")
	}
	return label, nil
}

func placeInLabel(string) (escaping, i18n.Text) { return asLabel, i18n.Text{} }

func compileAddress(field, address string) (pattern, error) {
	if length := utf8.RuneCountInString(address); length > maxButtonURLLength {
		return nil, models.Invalid(field, "The button's address has %d characters; the limit is %d.", length, maxButtonURLLength)
	}
	compiled, err := compilePlain(address, placeInAddress)
	if err != nil {
		return nil, refuseSyntax(field, err)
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

// storedLength leaves out leading space inside a format. Versions were once saved
// without counting it, and must not be refused for a copy that may never be made.
func storedLength(doc Document) int { return doc.Length() - doc.indentation() }

// checkExtremes checks the emptiest and the fullest copy. Finding out at send
// time would mean a halted broadcast, or a text cut short.
func (t *Template) checkExtremes(field string, v compiledVariant, lengthOf func(Document) int) error {
	least := t.message(v, emptiest, longestUnsubscribe)
	if err := cmp.Or(least.checkText(field+".text"), least.checkButtons(field+".buttons")); err != nil {
		return err
	}
	return t.checkLongest(field, v, fullest, lengthOf)
}

var longestUnsubscribe = Button{Data: strings.Repeat("x", maxCallbackBytes)}

// checkLongest holds the copy that fill gives against Telegram's limits.
func (t *Template) checkLongest(field string, v compiledVariant, fill filler, lengthOf func(Document) int) error {
	most := t.message(v, fill, longestUnsubscribe)
	doc, err := parseFilled(most.Text)
	if err != nil {
		return refuseSyntax(field+".text", err)
	}
	length, limit := lengthOf(doc), most.Form().textLimit()
	markup, links, keyboard := len(most.Text), doc.linkBytes, most.keyboardBytes()
	switch {
	case length > limit && most.Form().Captioned():
		return models.Invalid(field+".text", "A long name or other value can overflow the limit of %d characters by %d: the caption can reach %d, counting %s. Shorten it, or remove a placeholder.",
			limit, length-limit, length, v.allowances())
	case length > limit:
		return models.Invalid(field+".text", "A long name or other value can overflow the limit of %d characters by %d: the text can reach %d, counting %s. Shorten it, or remove a placeholder.",
			limit, length-limit, length, v.allowances())
	case markup > maxMarkupBytes:
		return models.Invalid(field+".text", "A long name or other value can overflow the limit of %d bytes by %d: the text with its markup can reach %d. Shorten it, or remove a placeholder.",
			maxMarkupBytes, markup-maxMarkupBytes, markup)
	case links > maxLinkBytes:
		return models.Invalid(field+".text", "A long name or other value can overflow the limit of %d bytes by %d: the links' addresses can reach %d. Shorten it, or remove a placeholder.",
			maxLinkBytes, links-maxLinkBytes, links)
	case keyboard > maxKeyboardBytes:
		return models.Invalid(field+".buttons", "A long name or other value can overflow the limit of %d bytes by %d: the buttons can reach %d. Shorten it, or remove a placeholder.",
			maxKeyboardBytes, keyboard-maxKeyboardBytes, keyboard)
	}
	return nil
}

// allowances tells an author how much room the text's placeholders are given.
func (v compiledVariant) allowances() i18n.Text {
	type allowance struct {
		name   string
		length int
	}
	var all i18n.Text
	listed := map[allowance]bool{}
	for _, ph := range v.text.placeholders() {
		a := allowance{ph.name, utf8.RuneCountInString(ph.worstText())}
		if !listed[a] {
			listed[a] = true
			all = i18n.And(all, i18n.T("%d for {{%s}}", a.length, a.name))
		}
	}
	return all
}
