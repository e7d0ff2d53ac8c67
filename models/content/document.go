package content

import (
	"strings"
	"unicode/utf8"

	"example.com/sluice/models/i18n"
)

// Document is Telegram HTML as a recipient sees it.
type Document struct {
	Nodes []Node
	// Text is the visible text, trimmed as Telegram trims it.
	Text string
	// Warnings name what Telegram accepts but will not show as written.
	Warnings []i18n.Text

	linkBytes int
	// badLink is the first link that Telegram would show as plain text.
	badLink error
}

// Length is what counts towards Telegram's limits.
func (d Document) Length() int { return utf8.RuneCountInString(d.Text) }

// Node is a run of text, or a format applied to its children. Its strings are
// plain text, never markup.
type Node struct {
	Kind NodeKind
	// Text is set on a NodeText only.
	Text string
	// URL is set on a NodeLink, and always has one of the schemes http, https, tg, ton and tonsite.
	URL string
	// Language may be set on a NodePre.
	Language string
	// Expandable may be set on a NodeQuote.
	Expandable bool
	// Diff is set on a NodeText of a comparison.
	Diff     SpanKind
	Children []Node
}

// NodeKind is a format, whichever of its tags spelled it.
type NodeKind string

// The kinds of node. The children of NodeEmoji and NodeTime are what Telegram
// shows where it cannot draw the custom emoji or the local time.
const (
	NodeText      NodeKind = "text"
	NodeBold      NodeKind = "bold"
	NodeItalic    NodeKind = "italic"
	NodeUnderline NodeKind = "underline"
	NodeStrike    NodeKind = "strike"
	NodeSpoiler   NodeKind = "spoiler"
	NodeCode      NodeKind = "code"
	NodePre       NodeKind = "pre"
	NodeQuote     NodeKind = "quote"
	NodeLink      NodeKind = "link"
	NodeEmoji     NodeKind = "emoji"
	NodeTime      NodeKind = "time"
)

// spaces are the characters that Telegram trims, and that separate a tag's words.
const spaces = " \t\n\v\r"

// deletedMarks are the combining marks that Telegram takes out of any text.
const deletedMarks = "\u030a\u0333\u033f"

func plainText(nodes []Node) string {
	var text strings.Builder
	writeText(&text, nodes)
	return text.String()
}

func writeText(text *strings.Builder, nodes []Node) {
	for _, n := range nodes {
		text.WriteString(n.Text)
		writeText(text, n.Children)
	}
}

// trimStart drops leading space, up to the first format: Telegram keeps what is inside one.
func trimStart(nodes []Node) []Node {
	for ; len(nodes) > 0 && nodes[0].Kind == NodeText; nodes = nodes[1:] {
		if nodes[0].Text = strings.TrimLeft(nodes[0].Text, spaces); nodes[0].Text != "" {
			break
		}
	}
	return nodes
}

// indentation is how much space the text starts with.
func (d Document) indentation() int { return len(d.Text) - len(strings.TrimLeft(d.Text, spaces)) }

func trimEnd(nodes []Node) []Node {
	for ; len(nodes) > 0; nodes = nodes[:len(nodes)-1] {
		n := &nodes[len(nodes)-1]
		n.Text, n.Children = strings.TrimRight(n.Text, spaces), trimEnd(n.Children)
		if n.Text != "" || len(n.Children) > 0 {
			break
		}
	}
	return nodes
}
