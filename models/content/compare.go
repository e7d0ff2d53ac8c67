package content

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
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
	// Before and After are what Spans compares in English. A page compares them in its viewer's language.
	Before i18n.Text `json:"-"`
	After  i18n.Text `json:"-"`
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
	add := func(part Part, language string, before, after i18n.Text) {
		if before.String() == after.String() {
			return
		}
		change := Change{Part: part, Language: language, Spans: DiffWords(before.String(), after.String()), Before: before, After: after}
		if part == PartText {
			change.Formatted = diffFormatted(before.String(), after.String())
		}
		changes = append(changes, change)
	}
	dropped := slices.DeleteFunc(before.Languages(), func(tag string) bool { _, kept := after.Variants[tag]; return kept })
	for _, tag := range slices.Concat(after.Languages(), dropped) {
		was, is := before.Variants[tag].normalize(), after.Variants[tag].normalize()
		add(PartText, tag, i18n.Verbatim(was.Text), i18n.Verbatim(is.Text))
		add(PartButtons, tag, was.describeButtons(), is.describeButtons())
		add(PartUnsubscribeLabel, tag, i18n.Verbatim(was.UnsubscribeLabel), i18n.Verbatim(is.UnsubscribeLabel))
	}
	names := FileNames(files)
	add(PartMedia, "", before.describeMedia(names), after.describeMedia(names))
	add(PartOptions, "", before.describeOptions(), after.describeOptions())
	return changes, nil
}

func (v Variant) describeButtons() i18n.Text {
	rows := make([]string, len(v.Buttons))
	var effects []i18n.Text
	for r, row := range v.Buttons {
		for _, b := range row {
			rows[r] += fmt.Sprintf("[%s → %s] ", b.Text, b.describeTarget())
			if b.Effects != (Effects{}) {
				effects = append(effects, i18n.T("The answer “%s” %s", b.Answer, i18n.List(b.Describe()...)))
			}
		}
	}
	return i18n.Lines(append([]i18n.Text{i18n.Verbatim(strings.Join(rows, "\n"))}, effects...)...)
}

// describeTarget marks callback data and an answer's key, which may read like an address.
func (b WrittenButton) describeTarget() string {
	if b.Answer != "" {
		return "✓ " + b.Answer
	}
	if b.CallbackData == "" {
		return b.URL
	}
	return b.URL + "↩ " + b.CallbackData
}

// describeMedia gives the id too, since a new file may come under the old name.
func (c Content) describeMedia(names map[int64]string) i18n.Text {
	return i18n.Lines(i18n.Each(c.Media, func(item Media) i18n.Text {
		if item.Cover != 0 {
			return i18n.T("%s (video %d), with the cover %s (photo %d)", names[item.ID], item.ID, names[item.Cover], item.Cover)
		}
		return i18n.T("%s (%s %d)", names[item.ID], item.Kind.Label(), item.ID)
	})...)
}

func (c Content) describeOptions() i18n.Text {
	if len(c.Variants) == 0 {
		return i18n.Text{}
	}
	state := map[bool]i18n.Text{true: i18n.T("on"), false: i18n.T("off")}
	options := i18n.T("Languages: %s\nDefault language: %s\nUnsubscribe button: %s\nLink preview: %s\nSilent: %s\nProtected: %s",
		strings.Join(c.Languages(), ", "), c.DefaultLanguage, state[c.UnsubscribeButton], state[!c.DisableLinkPreview], state[c.Silent], state[c.Protected])
	if c.AnswersCloseAt.IsZero() {
		return options
	}
	return i18n.Lines(options, i18n.T("Answers close: %s", c.AnswersCloseAt.UTC().Format(time.DateTime+" MST")))
}
