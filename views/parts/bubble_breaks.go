package parts

import (
	"slices"
	"strings"

	"example.com/sluice/models/content"
)

// withoutBlockBreaks drops the line break that ends a quote's or a code block's
// last line. A browser breaks there by itself, and would show an empty line too.
func withoutBlockBreaks(nodes []content.Node) []content.Node {
	var lineEnded, blockEnded bool
	var walk func([]content.Node) []content.Node
	walk = func(nodes []content.Node) []content.Node {
		nodes = slices.Clone(nodes)
		for i := range nodes {
			n := &nodes[i]
			if n.Kind == content.NodeText {
				lineEnded = strings.HasSuffix(n.Text, "\n")
				if blockEnded {
					n.Text, blockEnded = strings.TrimPrefix(n.Text, "\n"), false
				}
				continue
			}
			n.Children = walk(n.Children)
			if n.Kind == content.NodeQuote || n.Kind == content.NodePre {
				blockEnded = !lineEnded
			}
		}
		return nodes
	}
	return walk(nodes)
}
