package content

import (
	"fmt"
	"slices"
)

// formattedWord is a word with the formats around it, outermost first. They have no children.
type formattedWord struct {
	text    string
	formats []Node
}

// diffFormatted compares two texts as a reader sees them, and sets Diff on the
// text nodes of the result. A word whose format changed is removed and added.
// It returns nil if a text does not parse, or if the difference would not show.
func diffFormatted(before, after string) []Node {
	was, wasErr := Parse(before)
	is, isErr := Parse(after)
	if wasErr != nil || isErr != nil {
		return nil
	}
	wasLinks, isLinks := linksIn(was.Nodes), linksIn(is.Nodes)
	shared := func(address string) bool {
		return slices.Contains(wasLinks, address) && slices.Contains(isLinks, address)
	}
	key := func(w formattedWord) string { return fmt.Sprint(w.formats, w.text) }

	var nodes []Node
	differs := false
	diffBy(formattedWords(was.Nodes, nil, shared), formattedWords(is.Nodes, nil, shared), key, func(kind SpanKind, words []formattedWord) {
		differs = differs || kind != SpanSame
		for _, w := range words {
			nodes = appendWord(nodes, w.formats, Node{Kind: NodeText, Text: w.text, Diff: kind})
		}
	})
	if !differs {
		return nil
	}
	return nodes
}

func linksIn(nodes []Node) (addresses []string) {
	for _, n := range nodes {
		addresses = append(append(addresses, n.URL), linksIn(n.Children)...)
	}
	return addresses
}

// formattedWords spells out the address of each link that only one of the texts has.
func formattedWords(nodes, around []Node, shared func(address string) bool) (words []formattedWord) {
	for _, n := range nodes {
		for _, text := range word.FindAllString(n.Text, -1) {
			words = append(words, formattedWord{text, around})
		}
		format := n
		format.Children = nil
		words = append(words, formattedWords(n.Children, append(slices.Clip(around), format), shared)...)
		if n.Kind == NodeLink && !shared(n.URL) {
			words = append(words, formattedWord{" (" + n.URL + ")", around})
		}
	}
	return words
}

// appendWord goes on inside the last node where that has the same format, so that a quote stays one quote.
func appendWord(nodes, formats []Node, text Node) []Node {
	next := text
	if len(formats) > 0 {
		next = formats[0]
	}
	if len(nodes) == 0 || !nodes[len(nodes)-1].sameFormat(next) {
		next.Text = ""
		nodes = append(nodes, next)
	}
	if last := &nodes[len(nodes)-1]; len(formats) == 0 {
		last.Text += text.Text
	} else {
		last.Children = appendWord(last.Children, formats[1:], text)
	}
	return nodes
}

func (n Node) sameFormat(other Node) bool {
	return n.Kind == other.Kind && n.URL == other.URL && n.Language == other.Language && n.Expandable == other.Expandable && n.Diff == other.Diff
}
