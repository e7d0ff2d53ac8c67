package content

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

type placeholder struct {
	source
	name     string
	fallback string
	// required is true unless a fallback was written, even an empty one.
	required bool
	// personal says that the value is the subscriber's, who may have none.
	personal bool
	// column is set if the value is a cell of the broadcast's sheet.
	column   string
	escaping escaping
}

// shown is the value as a copy shows it, and empty if there is none.
func (ph *placeholder) shown(v Values) string {
	if stored, ok := v.Stored[ph.name]; ok {
		return models.Shown(stored)
	}
	return ph.current(v)
}

// current is the subscriber's value of today, cut to its bound unless it is a cell. It ignores stored values.
func (ph *placeholder) current(v Values) string {
	if ph.column != "" {
		return models.Shown(ph.value(v))
	}
	value := models.Storable(ph.value(v), ph.bound+1)
	if utf8.RuneCountInString(value) > ph.bound {
		value = string([]rune(value)[:ph.bound-1]) + "…"
	}
	return models.Shown(value)
}

// text is the plain text that the placeholder stands for in one message. No
// copy goes out with a gap, but a preview does, and marks it as in [plan].
// A cell that is no address is never a link, not even on a page that only shows it.
func (ph *placeholder) text(v Values) string {
	switch value := ph.shown(v); {
	case value != "" && (!ph.isAddress() || isGoodAddress(cleanAddress(value))):
		return value
	case ph.required && ph.personal && !ph.isAddress():
		return "[" + cmp.Or(ph.column, strings.TrimPrefix(ph.name, models.AttributePrefix)) + "]"
	}
	return ph.leastText()
}

// leastText is what stands in for a missing value. A link cannot do without an address.
func (ph *placeholder) leastText() string {
	if ph.isAddress() {
		return cmp.Or(ph.fallback, addressStandIn)
	}
	return ph.fallback
}

// worstText is as long as text can be, in code points and in escaped bytes.
func (ph *placeholder) worstText() string { return ph.worstTextOf(ph.bound) }

// worstTextOf is worstText for values of up to a length.
func (ph *placeholder) worstTextOf(length int) string {
	costliest := "\U0001F600"
	if ph.escaping == asHTML || ph.escaping == asHref {
		costliest = `"`
	}
	text := strings.Repeat(costliest, max(length, utf8.RuneCountInString(ph.fallback)))
	if ph.isAddress() {
		return addressStandIn + text
	}
	return text
}

// atPlaceholder takes the last two of a run of braces, so that a placeholder
// can itself stand in braces.
func (p *parser) atPlaceholder() bool { return p.placeholders && p.at("{{") && !p.at("{{{") }

// placeholder reads {{name|fallback}}. In markup the fallback may hold
// entities, because an editor escapes it along with the text around it.
func (p *parser) placeholder(before string, place placement, inMarkup bool) error {
	start := p.pos
	inside, _, closed := strings.Cut(p.source[start+len("{{"):], "}}")
	if !closed || strings.Contains(inside, "{{") || strings.Contains(inside, "\n") {
		return p.failBraces(start, i18n.T("this placeholder is never closed. Add }} after it, on the same line."))
	}
	if inMarkup && strings.Contains(inside, "<") {
		return p.fail(start, i18n.T("a placeholder cannot hold tags. Put them around it, and write &lt; for a < sign."))
	}
	name, fallback, hasFallback := strings.Cut(inside, "|")
	ph := &placeholder{name: strings.TrimSpace(name), fallback: fallback, required: !hasFallback}

	if !ph.bind() {
		return p.failBraces(start, i18n.T("{{%.80s}} is not a placeholder. Use %s, or attr.NAME or row.NAME with up to %d letters, digits, _ and -.",
			ph.name, strings.Join(builtInNames(), ", "), models.MaxAttributeName))
	}
	var refusal i18n.Text
	if ph.escaping, refusal = place(before); !refusal.IsZero() {
		return p.fail(start, refusal)
	}
	if inMarkup {
		decoded, err := Parse(fallback)
		if err != nil {
			return p.fail(start, i18n.T("the fallback holds half of a character. Write the character itself."))
		}
		ph.fallback = decoded.Text
	}
	if ph.fallback = strings.TrimSpace(ph.fallback); utf8.RuneCountInString(ph.fallback) > maxFallbackLength {
		return p.fail(start, i18n.T("the fallback is over the limit of %d characters. Shorten it.", maxFallbackLength))
	}
	if len(p.pattern.placeholders()) == maxPlaceholders {
		return p.fail(start, i18n.T("this placeholder is past the limit of %d in one text. Use fewer.", maxPlaceholders))
	}
	p.pos += len("{{") + len(inside) + len("}}")
	if ph.isAddress() {
		if refusal := p.wholeAddress(ph, start, inMarkup); !refusal.IsZero() {
			return p.fail(start, refusal)
		}
	}
	p.cut(start, piece{placeholder: ph})
	return nil
}

// wholeAddress admits a placeholder that begins an address if it is a cell, and ends the address too.
// The team wrote that cell, unlike a subscriber's name, and each is checked before the launch.
func (p *parser) wholeAddress(ph *placeholder, start int, inMarkup bool) (refusal i18n.Text) {
	alone := p.pos == len(p.source)
	if inMarkup {
		openingQuote := p.source[start-1 : start]
		alone, ph.escaping = p.at(openingQuote), asHref
	}
	switch {
	case ph.column == "" || !alone:
		return misplacedInAddress
	case !ph.required && !isGoodAddress(ph.fallback):
		return i18n.T("the fallback of a whole link must be an address, as in {{%s|https://example.com/}}.", ph.name)
	}
	return i18n.Text{}
}
