package content

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/sluice/models/account"
)

// Part is an aspect in which two contents can differ.
type Part string

// The parts. The first three belong to a variant.
const (
	PartText             Part = "text"
	PartButtons          Part = "buttons"
	PartUnsubscribeLabel Part = "unsubscribe_label"
	PartMedia            Part = "media"
	PartOptions          Part = "options"
)

// Change is how one part differs, word by word.
type Change struct {
	Part Part `json:"part"`
	// Language is empty for a part that every variant shares.
	Language string `json:"language,omitempty"`
	Spans    []Span `json:"spans"`
	// Formatted is a text's change as a reader sees it. It is nil if only the markup differs.
	Formatted []Node `json:"-"`
}

// Compare lists every part in which two contents differ.
func (s *Store) Compare(ctx context.Context, actor account.Actor, before, after Content) ([]Change, error) {
	files, err := s.Describe(ctx, actor, slices.Concat(before.Media, after.Media))
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	note := func(part Part, language, before, after string) {
		if before == after {
			return
		}
		change := Change{Part: part, Language: language, Spans: DiffWords(before, after)}
		if part == PartText {
			change.Formatted = diffFormatted(before, after)
		}
		changes = append(changes, change)
	}
	dropped := slices.DeleteFunc(before.Languages(), func(tag string) bool { _, kept := after.Variants[tag]; return kept })
	for _, tag := range slices.Concat(after.Languages(), dropped) {
		was, is := before.Variants[tag].normalize(), after.Variants[tag].normalize()
		note(PartText, tag, was.Text, is.Text)
		note(PartButtons, tag, was.spellButtons(), is.spellButtons())
		note(PartUnsubscribeLabel, tag, was.UnsubscribeLabel, is.UnsubscribeLabel)
	}
	names := FileNames(files)
	note(PartMedia, "", before.spellMedia(names), after.spellMedia(names))
	note(PartOptions, "", before.spellOptions(), after.spellOptions())
	return changes, nil
}

func (v Variant) spellButtons() string {
	rows := make([]string, len(v.Buttons))
	for r, row := range v.Buttons {
		for _, b := range row {
			rows[r] += fmt.Sprintf("[%s → %s] ", b.Text, b.URL)
		}
	}
	return strings.Join(rows, "\n")
}

// spellMedia gives the id too, since a new file may come under the old name.
func (c Content) spellMedia(names map[int64]string) string {
	lines := make([]string, len(c.Media))
	for i, item := range c.Media {
		lines[i] = fmt.Sprintf("%s (%s %d)", names[item.ID], item.Kind, item.ID)
	}
	return strings.Join(lines, "\n")
}

func (c Content) spellOptions() string {
	if len(c.Variants) == 0 {
		return ""
	}
	state := map[bool]string{true: "on", false: "off"}
	return fmt.Sprintf("Languages: %s\nDefault language: %s\nUnsubscribe button: %s\nLink preview: %s\nSilent: %s\nProtected: %s",
		strings.Join(c.Languages(), ", "), c.DefaultLanguage, state[c.UnsubscribeButton], state[!c.DisableLinkPreview], state[c.Silent], state[c.Protected])
}
