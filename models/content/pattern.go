package content

import (
	"net/url"
	"strings"
)

var htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// Escape turns text into Telegram HTML that shows exactly that text. It is
// also safe inside a double-quoted attribute.
func Escape(text string) string { return htmlEscaper.Replace(text) }

// escaping is what keeps a value plain text in the place where it stands.
type escaping int

const (
	asHTML escaping = iota
	asURL
	asLabel
	// asAddress and asHref are for a cell that is the whole address of a button, or of a link in the text.
	asAddress
	asHref
)

func (e escaping) apply(value string) string {
	switch e {
	case asHTML:
		return Escape(value)
	case asURL:
		// A plus means a space only in a query; %20 does everywhere.
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	case asAddress:
		return cleanAddress(value)
	case asHref:
		// The attribute may stand in either kind of quotes.
		return strings.ReplaceAll(Escape(cleanAddress(value)), "'", "&#39;")
	default:
		return value
	}
}

// pattern is a text cut at its placeholders, so that filling it in parses nothing.
type pattern []piece

// piece is a literal or a placeholder.
type piece struct {
	literal     string
	placeholder *placeholder
}

func compileMarkup(markup string) (pattern, Document, error) {
	p := parser{source: markup, placeholders: true}
	if err := p.checkSource(); err != nil {
		return nil, Document{}, err
	}
	doc, err := p.document()
	p.cut(p.pos, piece{})
	return p.pattern, doc, err
}

// compilePlain reads a button's label or address, which hold no markup.
func compilePlain(text string, place placement) (pattern, error) {
	p := parser{source: text, placeholders: true}
	if err := p.checkSource(); err != nil {
		return nil, err
	}
	for p.pos < len(text) {
		if start := p.pos; p.at(LiteralBraces) {
			p.pos += len(LiteralBraces)
			p.cut(start, piece{literal: "{{"})
		} else if !p.atPlaceholder() {
			p.pos++
		} else if err := p.placeholder(text[:p.pos], place, false); err != nil {
			return nil, err
		}
	}
	p.cut(p.pos, piece{})
	return p.pattern, nil
}

// cut keeps the source up to start, and puts replacement for what was read since.
func (p *parser) cut(start int, replacement piece) {
	for _, next := range []piece{{literal: p.source[p.cutAt:start]}, replacement} {
		if next != (piece{}) {
			p.pattern = append(p.pattern, next)
		}
	}
	p.cutAt = p.pos
}

func (p pattern) placeholders() []*placeholder {
	var found []*placeholder
	for _, piece := range p {
		if piece.placeholder != nil {
			found = append(found, piece.placeholder)
		}
	}
	return found
}

// A filler gives the plain text for a placeholder.
type filler func(*placeholder) string

func (v Values) fill(ph *placeholder) string { return ph.text(v) }

// These give the shortest and the longest copy. If both are valid, every copy is whose cells are no Misfit.
var (
	emptiest filler = (*placeholder).leastText
	fullest  filler = (*placeholder).worstText
)

func (p pattern) expand(fill filler) string {
	// Room for a usual message's pieces, without an allocation.
	parts := make([]string, 0, 16)
	for _, piece := range p {
		if ph := piece.placeholder; ph != nil {
			parts = append(parts, ph.escaping.apply(fill(ph)))
		} else {
			parts = append(parts, piece.literal)
		}
	}
	return strings.Join(parts, "")
}
