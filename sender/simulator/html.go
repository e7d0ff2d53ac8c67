package simulator

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	knownTags = map[string]bool{
		"b": true, "strong": true, "i": true, "em": true, "u": true, "ins": true, "s": true, "strike": true,
		"del": true, "tg-spoiler": true, "pre": true, "a": true, "code": true, "span": true,
		"blockquote": true, "tg-emoji": true, "tg-time": true,
	}
	namedEntities    = map[string]string{"lt": "<", "gt": ">", "amp": "&", "quot": `"`}
	entityPattern    = regexp.MustCompile(`^&(?:#([0-9]{1,7})|#x([0-9a-fA-F]{1,6})|([a-zA-Z]+));?`)
	timeFormat       = regexp.MustCompile(`^([rR]|[wWdDtT]*)$`)
	attributePattern = regexp.MustCompile(`^([^\s=>/"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([a-zA-Z0-9.-]+)))?`)
)

const htmlSpace = " \t\r\n\f\v"

// htmlReader turns Telegram HTML into the text that a person sees.
type htmlReader struct {
	source  string
	at      int
	open    []openTag
	visible strings.Builder
	// unformatted is how much of visible comes before the first format.
	unformatted int
}

type openTag struct {
	name       string
	attributes map[string]string
	// from is where its text starts in visible.
	from int
}

// visibleText returns the text without its markup, cut where the first format starts, or Telegram's reason to refuse it.
func visibleText(source string) (before, formatted string, refusal *apiError) {
	if !strings.ContainsAny(source, "<&") {
		return source, "", nil
	}
	h := htmlReader{source: source, unformatted: len(source)}
	for h.at < len(source) {
		switch rest := source[h.at:]; {
		case strings.HasPrefix(rest, "</"):
			refusal = h.endTag()
		case rest[0] == '<':
			refusal = h.startTag()
		case rest[0] == '&':
			h.entity()
		default:
			h.visible.WriteString(h.until("<&"))
		}
		if refusal != nil {
			return "", "", refusal
		}
	}
	if len(h.open) > 0 {
		return "", "", unparsable("Can't find end tag corresponding to start tag %q", h.open[len(h.open)-1].name)
	}
	text := h.visible.String()
	cut := min(h.unformatted, len(text))
	return text[:cut], text[cut:], nil
}

func unparsable(format string, args ...any) *apiError {
	return badRequest("can't parse entities: " + fmt.Sprintf(format, args...))
}

// until consumes up to the first of the stop characters, or to the end.
func (h *htmlReader) until(stops string) string {
	rest := h.source[h.at:]
	if i := strings.IndexAny(rest, stops); i >= 0 {
		rest = rest[:i]
	}
	h.at += len(rest)
	return rest
}

// closeTag consumes spaces, and the > if it comes next.
func (h *htmlReader) closeTag() bool {
	rest, closed := strings.CutPrefix(strings.TrimLeft(h.source[h.at:], htmlSpace), ">")
	h.at = len(h.source) - len(rest)
	return closed
}

func (h *htmlReader) startTag() *apiError {
	start := h.at
	h.at++
	name := strings.ToLower(h.until(htmlSpace + ">"))
	if h.at < len(h.source) && !knownTags[name] {
		return unparsable("Unsupported start tag %q at byte offset %d", name, start)
	}
	tag := openTag{name: name, attributes: map[string]string{}, from: h.visible.Len()}
	for !h.closeTag() {
		if h.at == len(h.source) {
			return unparsable("Unclosed start tag at byte offset %d", start)
		}
		attribute := attributePattern.FindStringSubmatch(h.source[h.at:])
		if attribute == nil {
			return unparsable("Empty attribute name in the tag %q at byte offset %d", name, start)
		}
		h.at += len(attribute[0])
		tag.attributes[attribute[1]] = attribute[2] + attribute[3] + attribute[4]
	}
	if name == "span" && tag.attributes["class"] != "tg-spoiler" {
		return unparsable(`Tag "span" must have class "tg-spoiler" at byte offset %d`, start)
	}
	h.open = append(h.open, tag)
	return nil
}

func (h *htmlReader) endTag() *apiError {
	start := h.at
	if len(h.open) == 0 {
		return unparsable("Unexpected end tag at byte offset %d", start)
	}
	h.at += len("</")
	name := strings.ToLower(h.until(htmlSpace + ">"))
	if !h.closeTag() {
		return unparsable("Unclosed end tag at byte offset %d", start)
	}
	tag := h.open[len(h.open)-1]
	if name != "" && name != tag.name {
		return unparsable(`Unmatched end tag at byte offset %d, expected "</%s>", found "</%s>"`, start, tag.name, name)
	}
	h.open = h.open[:len(h.open)-1]
	return h.format(tag)
}

// format checks the attributes of a closed tag. One around no text counts for nothing, and nor does a bad link.
func (h *htmlReader) format(tag openTag) *apiError {
	text := h.visible.String()[tag.from:]
	emojiID, _ := strconv.ParseInt(tag.attributes["emoji-id"], 10, 64) // What is no number reads as 0.
	switch {
	case text == "", tag.name == "a" && linkFault(cmp.Or(tag.attributes["href"], text)) != "":
	case tag.name == "tg-emoji" && emojiID == 0:
		return unparsable("Invalid custom emoji identifier specified")
	case tag.name == "tg-time" && !timeFormat.MatchString(tag.attributes["format"]):
		return unparsable("Invalid date format used")
	default:
		h.unformatted = min(h.unformatted, tag.from)
	}
	return nil
}

// entity decodes a character reference; one that Telegram does not know shows as typed.
func (h *htmlReader) entity() {
	text, length := "&", 1
	if match := entityPattern.FindStringSubmatch(h.source[h.at:]); match != nil {
		base := 10
		if match[2] != "" {
			base = 16
		}
		if named, known := namedEntities[match[3]]; known {
			text, length = named, len(match[0])
		} else if code, _ := strconv.ParseInt(match[1]+match[2], base, 32); code > 0 && utf8.ValidRune(rune(code)) {
			text, length = string(rune(code)), len(match[0])
		}
	}
	h.visible.WriteString(text)
	h.at += length
}
