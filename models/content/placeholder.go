package content

import (
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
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
func (h *placeholder) shown(v Values) string {
	if kept, ok := v.Kept[h.name]; ok {
		return models.Shown(kept)
	}
	return h.present(v)
}

// present is shown, whatever was kept.
func (h *placeholder) present(v Values) string {
	value := models.Storable(h.value(v), h.bound+1)
	if utf8.RuneCountInString(value) > h.bound {
		value = string([]rune(value)[:h.bound-1]) + "…"
	}
	return models.Shown(value)
}

// text is the plain text that the placeholder stands for in one message. No
// copy goes out with a gap, but a preview does, and marks it as in [plan].
func (h *placeholder) text(v Values) string {
	switch value := h.shown(v); {
	case value != "":
		return value
	case h.required && h.personal:
		return "[" + strings.TrimPrefix(h.name, models.AttributePrefix) + "]"
	}
	return h.fallback
}

// worstText is as long as text can be, in code points and in escaped bytes.
func (h *placeholder) worstText() string {
	costliest := "\U0001F600"
	if h.escaping == asHTML {
		costliest = `"`
	}
	return strings.Repeat(costliest, max(h.bound, utf8.RuneCountInString(h.fallback)))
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
		return p.failBraces(start, "this placeholder is never closed. Add }} after it, on the same line.")
	}
	if inMarkup && strings.Contains(inside, "<") {
		return p.fail(start, "a placeholder cannot hold tags. Put them around it, and write &lt; for a < sign.")
	}
	name, fallback, hasFallback := strings.Cut(inside, "|")
	h := &placeholder{name: strings.TrimSpace(name), fallback: fallback, required: !hasFallback}

	if !h.bind() {
		return p.failBraces(start, "{{%.80s}} is not a placeholder. Use %s, or attr.NAME with up to %d letters, digits, _ and -.",
			h.name, strings.Join(builtInNames(), ", "), models.MaxAttributeName)
	}
	var refusal string
	if h.escaping, refusal = place(before); refusal != "" {
		return p.fail(start, "%s", refusal)
	}
	if inMarkup {
		decoded, err := Parse(fallback)
		if err != nil {
			return p.fail(start, "the fallback holds half of a character. Write the character itself.")
		}
		h.fallback = decoded.Text
	}
	if h.fallback = strings.TrimSpace(h.fallback); utf8.RuneCountInString(h.fallback) > maxFallbackLength {
		return p.fail(start, "the fallback is over the limit of %d characters. Shorten it.", maxFallbackLength)
	}
	if len(p.pattern.placeholders()) == maxPlaceholders {
		return p.fail(start, "this placeholder is past the limit of %d in one text. Use fewer.", maxPlaceholders)
	}
	p.pos += len("{{") + len(inside) + len("}}")
	p.cut(start, piece{placeholder: h})
	return nil
}
