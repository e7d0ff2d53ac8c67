package content

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// SyntaxError is a fault in a text. Line and Column start at 1, and Column
// counts code points.
type SyntaxError struct {
	Line, Column int
	// Problem says what is wrong and how to mend it.
	Problem i18n.Text
	// Braces says that the fault is two braces, which LiteralBraces would show as text.
	Braces bool
}

func (e *SyntaxError) Error() string { return e.message().String() }

func (e *SyntaxError) message() i18n.Text {
	return i18n.T("Line %d, column %d: %s", e.Line, e.Column, e.Problem)
}

// refuseSyntax turns a *SyntaxError into the refusal of a field. Any other error is returned as it is.
func refuseSyntax(field string, err error) error {
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		return models.Invalid(field, "%s", syntax.message())
	}
	return err
}

// Parse reads Telegram HTML by Telegram's rules, which are not a browser's:
// nothing is repaired, and few entities have names. Braces are ordinary text
// here. The error is a *SyntaxError.
func Parse(markup string) (Document, error) {
	p := parser{source: markup}
	if err := p.checkSource(); err != nil {
		return Document{}, err
	}
	return p.document()
}

// parseFilled reads an expanded pattern, which may be over the size limit.
func parseFilled(markup string) (Document, error) {
	p := parser{source: markup}
	return p.document()
}

type parser struct {
	source string
	pos    int
	// open holds the root, then every element that still awaits its end tag.
	open []element

	// With placeholders set, the parser also cuts the source into a pattern.
	// Finding them in the same pass is what tells where each one stands.
	placeholders bool
	pattern      pattern
	cutAt        int

	formats   int
	linkBytes int
	badLink   error
	lostMarks bool
}

func (p *parser) document() (Document, error) {
	p.open = []element{{}}
	for p.pos < len(p.source) {
		var err error
		switch {
		case p.at("</"):
			err = p.endTag()
		case p.at("<"):
			err = p.startTag()
		default:
			err = p.text()
		}
		if err != nil {
			return Document{}, err
		}
	}
	if len(p.open) > 1 {
		e := p.innermost()
		return Document{}, p.fail(e.offset, i18n.T("<%s> is never closed. Add </%[1]s> where it should end.", e.name))
	}
	var warnings []i18n.Text
	if p.formats > maxFormats {
		warnings = append(warnings, i18n.T("There are %d formatted parts. Telegram may show those after the first %d as plain text.", p.formats, maxFormats))
	}
	if p.lostMarks {
		warnings = append(warnings, i18n.T("Telegram deletes the combining marks U+030A, U+0333 and U+033F. If a letter such as å loses its ring, type that letter again."))
	}
	nodes := trimEnd(trimStart(p.innermost().node.Children))
	return Document{Nodes: nodes, Text: plainText(nodes), Warnings: warnings, linkBytes: p.linkBytes, badLink: p.badLink}, nil
}

func (p *parser) checkSource() error {
	if len(p.source) > maxMarkupBytes {
		return p.fail(maxMarkupBytes, i18n.T("with its markup the text takes %d bytes; the limit is %d. Shorten it from here.", len(p.source), maxMarkupBytes))
	}
	for i, r := range p.source {
		if r == 0 {
			return p.fail(i, i18n.T("there is a NUL character. Remove it."))
		}
		if r == utf8.RuneError && !strings.HasPrefix(p.source[i:], string(utf8.RuneError)) {
			return p.fail(i, i18n.T("this is not valid UTF-8. Save the text as UTF-8."))
		}
	}
	return nil
}

func (p *parser) text() error {
	text, err := p.textUntil('<', func(string) (escaping, i18n.Text) {
		for _, e := range p.open {
			if e.node.Kind == NodeLink && e.attributes["href"] == "" {
				return 0, i18n.T("a link without href takes its text as the address, which a placeholder must not choose. Add an href.")
			}
		}
		return asHTML, i18n.Text{}
	})
	if strings.ContainsAny(text, deletedMarks) {
		p.lostMarks, text = true, withoutAny(text, deletedMarks)
	}
	if text = strings.ReplaceAll(text, "\r", ""); text != "" {
		p.add(Node{Kind: NodeText, Text: text})
	}
	return err
}

// A placement is given the text before a placeholder. It says how the value is
// escaped there, or why no placeholder may stand there.
type placement func(before string) (how escaping, refusal i18n.Text)

// textUntil decodes up to the byte stop, or to the end.
func (p *parser) textUntil(stop byte, place placement) (string, error) {
	var text strings.Builder
	for p.pos < len(p.source) && p.source[p.pos] != stop {
		switch start := p.pos; {
		case p.atPlaceholder():
			if err := p.placeholder(text.String(), place, true); err != nil {
				return "", err
			}
			if ph := p.pattern[len(p.pattern)-1].placeholder; ph.isAddress() {
				text.WriteString(ph.leastText())
			} else {
				text.WriteString(p.source[start:p.pos])
			}
		case p.at("&"):
			r, err := p.entity()
			if err != nil {
				return "", err
			}
			text.WriteRune(r)
		default:
			text.WriteByte(p.source[p.pos])
			p.pos++
		}
	}
	return text.String(), nil
}

var (
	entitySyntax  = regexp.MustCompile(`^&(#x[0-9a-fA-F]+|#[0-9]+|[a-zA-Z]+);?`)
	namedEntities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"'}
	// unfinishedEntity is one that a placeholder's value could complete.
	unfinishedEntity = regexp.MustCompile(`^&#?[0-9a-zA-Z]*\{\{`)
)

// entity reads what starts with an ampersand. As in Telegram, the semicolon is
// optional, and an ampersand that starts no known entity stands for itself.
func (p *parser) entity() (rune, error) {
	start := p.pos
	r, size := decodeEntity(p.source[start:])
	if utf16.IsSurrogate(r) {
		return 0, p.fail(start, i18n.T("%s is half of a character. Write the character itself.", p.source[start:start+size]))
	}
	p.pos += size
	if p.placeholders && unfinishedEntity.MatchString(p.source[start:]) {
		finished := "&amp;"
		if size > len("&") {
			finished = p.source[start:p.pos] + ";"
		}
		p.cut(start, piece{literal: finished})
	}
	return r, nil
}

func decodeEntity(s string) (r rune, size int) {
	// Telegram gives up on a number that runs past this many bytes.
	const longestName = len("#x10fffe")
	match := entitySyntax.FindStringSubmatch(s)
	if match == nil || len(match[1]) > longestName {
		return '&', 1
	}
	if r, ok := namedEntities[match[1]]; ok {
		return r, len(match[0])
	}
	digits, base := strings.TrimPrefix(match[1], "#"), 10
	if strings.HasPrefix(match[1], "#x") {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseInt(digits, base, 32)
	if err != nil || code == 0 || code >= utf8.MaxRune {
		return '&', 1
	}
	return rune(code), len(match[0])
}

func (p *parser) at(prefix string) bool { return strings.HasPrefix(p.source[p.pos:], prefix) }

// until reads up to the first of the given characters, or to the end.
func (p *parser) until(stops string) string {
	rest := p.source[p.pos:]
	if i := strings.IndexAny(rest, stops); i >= 0 {
		rest = rest[:i]
	}
	p.pos += len(rest)
	return rest
}

func (p *parser) skipSpaces() {
	p.pos = len(p.source) - len(strings.TrimLeft(p.source[p.pos:], spaces))
}

func (p *parser) innermost() *element { return &p.open[len(p.open)-1] }

func (p *parser) add(nodes ...Node) {
	parent := &p.innermost().node
	parent.Children = append(parent.Children, nodes...)
}

func (p *parser) fail(offset int, problem i18n.Text) error { return p.syntaxError(offset, problem) }

func (p *parser) syntaxError(offset int, problem i18n.Text) *SyntaxError {
	before := p.source[:offset]
	return &SyntaxError{
		Line:    strings.Count(before, "\n") + 1,
		Column:  utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1,
		Problem: problem,
	}
}

// LiteralBraces shows two braces, in a text or a button, and starts no placeholder.
const LiteralBraces = "&#123;{"

// failBraces refuses braces that may not have been meant as a placeholder at all.
func (p *parser) failBraces(offset int, problem i18n.Text) error {
	err := p.syntaxError(offset, i18n.Sentences(problem, i18n.T("To show the braces as text, write %s for {{.", LiteralBraces)))
	err.Braces = true
	return err
}
