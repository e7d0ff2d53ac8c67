package i18n

import "slices"

// Sentences puts whole sentences one after another. It leaves out empty texts, as the lists below do.
func Sentences(sentences ...Text) Text {
	return Join(withoutEmpty(sentences), func(a, b Text) Text { return T("%s %s", a, b) })
}

// List is "a, b, c".
func List(items ...Text) Text {
	return Join(withoutEmpty(items), func(a, b Text) Text { return T("%s, %s", a, b) })
}

// Clauses is "a; b; c".
func Clauses(clauses ...Text) Text {
	return Join(withoutEmpty(clauses), func(a, b Text) Text { return T("%s; %s", a, b) })
}

// Lines puts each text on a line of its own.
func Lines(lines ...Text) Text {
	return Join(withoutEmpty(lines), func(a, b Text) Text { return T("%s\n%s", a, b) })
}

// And is "a, b and c".
func And(items ...Text) Text {
	return joinLast(items, func(a, b Text) Text { return T("%s and %s", a, b) })
}

// Or is "a, b or c".
func Or(items ...Text) Text {
	return joinLast(items, func(a, b Text) Text { return T("%s or %s", a, b) })
}

// Each makes a text of each value, for a join.
func Each[V any](values []V, text func(V) Text) []Text {
	texts := make([]Text, len(values))
	for i, value := range values {
		texts[i] = text(value)
	}
	return texts
}

// Join puts all the texts together, empty ones too. It works in pairs, so that what stands between two
// has a key, and by halves, so that a long list is not formatted again for each of its items.
func Join(texts []Text, pair func(a, b Text) Text) Text {
	switch len(texts) {
	case 0:
		return Text{}
	case 1:
		return texts[0]
	}
	half := len(texts) / 2
	return pair(Join(texts[:half], pair), Join(texts[half:], pair))
}

func joinLast(texts []Text, pair func(a, b Text) Text) Text {
	texts = withoutEmpty(texts)
	if len(texts) < 2 {
		return List(texts...)
	}
	last := len(texts) - 1
	return pair(List(texts[:last]...), texts[last])
}

func withoutEmpty(texts []Text) []Text { return slices.DeleteFunc(slices.Clone(texts), Text.IsZero) }
