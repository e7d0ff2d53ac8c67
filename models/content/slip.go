package content

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Slip is something that Telegram takes, and that its author hardly meant.
type Slip struct {
	// ID stays the same in later versions for as long as the slip does.
	ID       string    `json:"id"`
	Kind     SlipKind  `json:"kind"`
	Language string    `json:"language"`
	Message  i18n.Text `json:"message"`
	// Accepted says that someone has called it intended. Content alone cannot tell.
	Accepted bool `json:"accepted"`
	// Fixes mend it, unless it takes a person to.
	Fixes []Fix `json:"-"`
}

// SlipKind tells what sort of slip it is.
type SlipKind string

// The kinds of slip.
const (
	SlipMarkdown      SlipKind = "markdown"
	SlipHTML          SlipKind = "html"
	SlipPlaceholder   SlipKind = "placeholder"
	SlipUntranslated  SlipKind = "untranslated"
	SlipMissingButton SlipKind = "missing_button"
)

// Fix replaces one stretch of a field, which is named as in a refusal.
type Fix struct {
	Field string
	// Before is the field's text up to that stretch.
	Before, Found, Meant string
}

// maxSlips bounds those of one language. The rest show as these are mended.
const maxSlips = 50

// Slips lists the slips of every language, the default's first. Unsaved
// content can be of any size, so what is too large to save is not searched.
func (c Content) Slips() []Slip {
	languages := c.Languages()
	if len(languages) > maxVariants || slices.ContainsFunc(languages, func(tag string) bool { return c.Variants[tag].oversized() }) {
		return nil
	}
	var all []Slip
	for _, tag := range languages {
		found := slipList{language: tag, multilingual: len(c.Variants) > 1}
		// A fix counts from the start of its field, so nothing is trimmed here.
		v, field := c.Variants[tag], "variants."+tag
		found.scan(field+".text", lineEndings.Replace(v.Text), textRules)
		for r, row := range v.Buttons {
			for i, b := range row {
				at := buttonField(field+".buttons", r, i)
				found.scan(at+".text", b.Text, labelRules)
				found.scan(at+".url", b.URL, placeholderRules)
				found.scan(at+".callback_data", b.CallbackData, placeholderRules)
			}
		}
		if c.UnsubscribeButton {
			found.scan(field+".unsubscribe_label", v.UnsubscribeLabel, labelRules)
		}
		found.compare(c)
		all = append(all, found.slips[:min(len(found.slips), maxSlips)]...)
	}
	return all
}

// oversized tells whether a variant is well past what can be saved.
func (v Variant) oversized() bool {
	buttons := slices.Concat(v.Buttons...)
	size := len(v.Text) + len(v.UnsubscribeLabel)
	for _, b := range buttons {
		size += len(b.Text) + len(b.URL) + len(b.CallbackData)
	}
	return len(buttons) > maxButtons || size > 2*maxMarkupBytes
}

// slipList gathers the slips of one language.
type slipList struct {
	language string
	// multilingual says that there are other languages, so a message must name this one.
	multilingual bool
	slips        []Slip
}

// add merges slips about the same thing into one. An accepted slip's id is stored, so
// about must stay as it is, and must not depend on the viewer's language.
func (l *slipList) add(kind SlipKind, about string, message i18n.Text, fixes ...Fix) {
	sum := sha256.Sum256([]byte(string(kind) + "\x00" + l.language + "\x00" + about))
	id := fmt.Sprintf("%x", sum[:8])
	if at := slices.IndexFunc(l.slips, func(s Slip) bool { return s.ID == id }); at >= 0 {
		l.slips[at].Fixes = append(l.slips[at].Fixes, fixes...)
		return
	}
	l.slips = append(l.slips, Slip{ID: id, Kind: kind, Language: l.language, Message: message, Fixes: fixes})
}

// typedMessage words a slip of Markdown, HTML or a misspelled placeholder.
func (l *slipList) typedMessage(kind SlipKind, typed string) i18n.Text {
	name := models.LanguageName(l.language)
	switch {
	case kind == SlipMarkdown && l.multilingual:
		return i18n.T("In %s, “%s” is Markdown, and goes out as typed.", name, typed)
	case kind == SlipMarkdown:
		return i18n.T("“%s” is Markdown, and goes out as typed.", typed)
	case kind == SlipHTML && l.multilingual:
		return i18n.T("In %s, “%s” is HTML that goes out as typed.", name, typed)
	case kind == SlipHTML:
		return i18n.T("“%s” is HTML that goes out as typed.", typed)
	case l.multilingual:
		return i18n.T("In %s, “%s” goes out as typed: a placeholder has two braces on each side.", name, typed)
	}
	return i18n.T("“%s” goes out as typed: a placeholder has two braces on each side.", typed)
}

func (l *slipList) scan(field, written string, rules []slipRule) {
	for _, m := range findMatches(written, rules) {
		found := written[m.start:m.end]
		shown := shownText(found)
		l.add(m.kind, shown, l.typedMessage(m.kind, excerpt(shown)),
			Fix{Field: field, Before: written[:m.start], Found: found, Meant: m.meant})
	}
}

// shownText is markup as a reader sees it, or as typed if it does not parse.
func shownText(markup string) string {
	if doc, err := Parse(markup); err == nil {
		return doc.Text
	}
	return markup
}

func excerpt(text string) string {
	const longest = 60
	if short := models.Storable(text, longest); len(short) < len(text) {
		return short + "…"
	}
	return text
}
