package content

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"example.com/sluice/models/i18n"
)

var tagKinds = map[string]NodeKind{
	"b": NodeBold, "strong": NodeBold,
	"i": NodeItalic, "em": NodeItalic,
	"u": NodeUnderline, "ins": NodeUnderline,
	"s": NodeStrike, "strike": NodeStrike, "del": NodeStrike,
	"tg-spoiler": NodeSpoiler, "span": NodeSpoiler,
	"code": NodeCode, "pre": NodePre, "blockquote": NodeQuote,
	"a": NodeLink, "tg-emoji": NodeEmoji, "tg-time": NodeTime,
}

var (
	tagName       = regexp.MustCompile(`^[a-z][a-z0-9-]{0,30}$`)
	unquotedValue = regexp.MustCompile(`^[a-zA-Z0-9.-]*$`)
	timeFormat    = regexp.MustCompile(`^([rR]|[wWdDtT]*)$`)
)

// element is a node whose end tag has not been read yet.
type element struct {
	name       string
	offset     int
	attributes map[string]string
	node       Node
}

func (p *parser) startTag() error {
	e := element{offset: p.pos, attributes: map[string]string{}}
	p.pos += len("<")
	e.name = lowerASCII(p.until(spaces + ">"))
	if e.node.Kind = tagKinds[e.name]; e.node.Kind == "" {
		return p.fail(e.offset, unsupportedTag(strings.TrimSuffix(e.name, "/")))
	}
	for p.skipSpaces(); !p.at(">"); p.skipSpaces() {
		if p.pos == len(p.source) {
			return p.fail(e.offset, i18n.T("the tag <%s never ends. Close its quotes and add >, or write &lt; to show a < sign.", e.name))
		}
		if err := p.attribute(&e); err != nil {
			return err
		}
	}
	p.pos += len(">")
	if e.name == "span" && e.attributes["class"] != "tg-spoiler" {
		return p.fail(e.offset, i18n.T(`Telegram takes <span> only as <span class="tg-spoiler">. Add the class or remove the tag.`))
	}
	if len(p.open) > maxNesting {
		return p.fail(e.offset, i18n.T("this tag is past the limit of %d open at once. Close some of them first.", maxNesting))
	}
	p.open = append(p.open, e)
	return nil
}

// lowerASCII leaves other scripts alone, as Telegram does: Unicode would turn
// the Kelvin sign into a k, and a tag that Telegram refuses into one it knows.
func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, s)
}

func unsupportedTag(name string) i18n.Text {
	switch {
	case name == "br" || name == "p" || name == "div":
		return i18n.T("Telegram has no <%s> tag. Use a plain line break.", name)
	case tagKinds[name] != "":
		return i18n.T("<%s/> cannot close itself. Write <%[1]s>text</%[1]s>.", name)
	case tagName.MatchString(name):
		return i18n.T("Telegram has no <%s> tag. Use b, i, u, s, a, code, pre, blockquote or tg-spoiler, or write &lt; to show a < sign.", name)
	}
	return i18n.T("this < starts no tag. Write &lt; to show a < sign.")
}

func (p *parser) attribute(e *element) error {
	start := p.pos
	name := p.until(spaces + `=>/"'`)
	if name == "" {
		return p.fail(start, i18n.T("%q does not belong in the tag <%s>. Remove it.", p.source[start:start+1], e.name))
	}
	if p.placeholders && strings.Contains(name, "{{") {
		return p.fail(start, misplacedInTag)
	}
	if p.skipSpaces(); !p.at("=") {
		if name == "expandable" {
			e.attributes[name] = ""
		}
		return nil
	}
	p.pos += len("=")
	p.skipSpaces()

	if !p.at(`"`) && !p.at("'") {
		value := p.until(spaces + ">")
		if !unquotedValue.MatchString(value) {
			return p.fail(p.pos-len(value), i18n.T(`this value needs quotes. Write %.40s="…".`, name))
		}
		e.attributes[name] = lowerASCII(value)
		return nil
	}
	quote := p.source[p.pos]
	p.pos++
	value, err := p.textUntil(quote, func(before string) (escaping, i18n.Text) {
		if e.node.Kind != NodeLink || name != "href" {
			return 0, misplacedInTag
		}
		return placeInAddress(before)
	})
	p.pos = min(p.pos+1, len(p.source))
	e.attributes[name] = value
	return err
}

var misplacedInTag = i18n.T("inside a tag, a placeholder can stand only in a link's href. Move it into the text.")

func (p *parser) endTag() error {
	start := p.pos
	p.pos += len("</")
	name := lowerASCII(p.until(spaces + ">"))
	if p.skipSpaces(); !p.at(">") {
		return p.fail(start, i18n.T("the end tag </%.40s never ends. Add > after its name.", name))
	}
	p.pos += len(">")
	if len(p.open) == 1 {
		return p.fail(start, i18n.T("</%.40s> closes nothing. Remove it, or add its start tag.", name))
	}
	e := *p.innermost()
	// Telegram lets </> close whatever is open.
	if name != "" && name != e.name {
		return p.fail(start, i18n.T("</%.40s> comes while <%s> is still open. Put </%[2]s> first.", name, e.name))
	}
	p.open = p.open[:len(p.open)-1]
	if len(e.node.Children) == 0 {
		return nil
	}
	return p.finish(e)
}

// finish gives a closed element's attributes their meaning, and adds it to its parent.
func (p *parser) finish(e element) error {
	n := e.node
	switch n.Kind {
	case NodeLink:
		written := e.attributes["href"]
		if written == "" {
			written = plainText(n.Children)
		}
		var ok bool
		if n.URL, ok = linkAddress(written); !ok {
			if p.badLink == nil {
				p.badLink = p.fail(e.offset, i18n.T("%.60q is no address that Telegram opens, so this would not be a link. Use one such as https://example.com/. %s", written, LinkAdvice))
			}
			p.add(n.Children...)
			return nil
		}
		// Telegram encodes a plain space in a link, and programs rely on that.
		if flaw := addressFlaw(strings.ReplaceAll(n.URL, " ", "%20"), written); !flaw.IsZero() && p.badLink == nil {
			p.badLink = p.fail(e.offset, flaw)
		}
		p.linkBytes += len(n.URL)
	case NodeCode, NodePre:
		// Code shows no other formatting.
		n.Children = []Node{{Kind: NodeText, Text: plainText(n.Children)}}
		if name, ok := strings.CutPrefix(e.attributes["class"], "language-"); ok && n.Kind == NodeCode {
			if parent := &p.innermost().node; parent.Kind == NodePre {
				parent.Language = cmp.Or(parent.Language, name)
			}
		}
	case NodeQuote:
		_, n.Expandable = e.attributes["expandable"]
	case NodeEmoji:
		if id, err := strconv.ParseInt(e.attributes["emoji-id"], 10, 64); err != nil || id == 0 {
			return p.fail(e.offset, i18n.T(`<tg-emoji> needs the custom emoji's number. Add emoji-id="…".`))
		}
	case NodeTime:
		if !timeFormat.MatchString(e.attributes["format"]) {
			return p.fail(e.offset, i18n.T(`this is no time format. Use "r", or any of the letters w, d, D, t and T.`))
		}
	case NodeText, NodeBold, NodeItalic, NodeUnderline, NodeStrike, NodeSpoiler:
	}
	p.formats++
	p.add(n)
	return nil
}
