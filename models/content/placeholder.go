package content

import (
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
	escaping escaping
}

// shown is the value as a copy shows it, and empty if there is none.
func (ph *placeholder) shown(v Values) string {
	if stored, ok := v.Stored[ph.name]; ok {
		return models.Shown(stored)
	}
	return ph.current(v)
}

// current is the subscriber's value of today, cut to its bound. It ignores stored values.
func (ph *placeholder) current(v Values) string {
	value := models.Storable(ph.value(v), ph.bound+1)
	if utf8.RuneCountInString(value) > ph.bound {
		value = string([]rune(value)[:ph.bound-1]) + "…"
	}
	return models.Shown(value)
}

// text is the plain text that the placeholder stands for in one message. No
// copy goes out with a gap, but a preview does, and marks it as in [plan].
func (ph *placeholder) text(v Values) string {
	switch value := ph.shown(v); {
	case value != "":
		return value
	case ph.required && ph.personal:
		return "[" + strings.TrimPrefix(ph.name, models.AttributePrefix) + "]"
	}
	return ph.fallback
}

// worstText is as long as text can be, in code points and in escaped bytes.
func (ph *placeholder) worstText() string {
	costliest := "\U0001F600"
	if ph.escaping == asHTML {
		costliest = `"`
	}
	return strings.Repeat(costliest, max(ph.bound, utf8.RuneCountInString(ph.fallback)))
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
		return p.failBraces(start, i18n.T("{{%.80s}} is not a placeholder. Use %s, or attr.NAME with up to %d letters, digits, _ and -.",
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
	p.cut(start, piece{placeholder: ph})
	return nil
}
