package content

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/sluice/models"
)

// Draft is one variant of unsaved content, filled in for one subscriber.
type Draft struct {
	// Message shows as typed whatever cannot be parsed.
	Message Message
	// Length is this subscriber's, and Longest that of one with the longest values.
	Length, Longest, Limit int
	Warnings               []string
	// Problem is why the content cannot be saved, or nil. One in this variant comes first.
	Problem *models.Error
	// Syntax is set if this variant's text cannot be parsed. It then has no length.
	Syntax *SyntaxError
}

// Inspect draws and measures even what Compile would refuse, so that an editor
// can show it beside the reason.
func (c Content) Inspect(language string, values Values) Draft {
	written := c.Variants[language].normalize()
	draft := Draft{Limit: c.Form().textLimit()}
	sketch := c.sketch(language, written)
	draft.Message = (&Template{content: c}).message(sketch, values.fill, values.unsubscribe())
	draft.Syntax, _ = errors.AsType[*SyntaxError](draft.measure(written.Text))
	if gaps := sketch.gaps(values); len(gaps) > 0 {
		draft.Warnings = append(draft.Warnings, fmt.Sprintf(
			"This reader has no value for %s, and cannot be sent a message with a gap. Give it a fallback, as in {{%s|some words}}.", Spell(gaps), gaps[0]))
	}

	alone := c
	alone.DefaultLanguage, alone.Variants = language, map[string]Variant{language: written}
	draft.Problem, _ = errors.AsType[*models.Error](cmp.Or(alone.Validate(), c.Validate()))
	return draft
}

func (d *Draft) measure(text string) error {
	compiled, written, err := compileMarkup(text)
	if err != nil {
		return err
	}
	filled, err := parseFilled(d.Message.Text)
	if err != nil {
		return err
	}
	longest, err := parseFilled(compiled.expand(fullest))
	d.Length, d.Longest, d.Warnings = filled.Length(), longest.Length(), written.Warnings
	return err
}

// sketch is compileVariant without its refusals.
func (c Content) sketch(language string, written Variant) (v compiledVariant) {
	var err error
	if v.text, _, err = compileMarkup(written.Text); err != nil {
		v.text = literal(Escape(written.Text))
	}
	v.mayBeBlank = c.mayBeBlank(v.text)
	part := func(text string, place placement) pattern {
		compiled, err := compilePlain(text, place)
		if err != nil {
			return literal(text)
		}
		return compiled
	}
	for _, row := range written.Buttons {
		buttons := make([]compiledButton, len(row))
		for i, b := range row {
			buttons[i] = compiledButton{text: part(b.Text, placeInLabel), url: part(b.URL, placeInAddress)}
		}
		v.buttons = append(v.buttons, buttons)
	}
	if c.UnsubscribeButton {
		v.unsubscribe = part(cmp.Or(written.UnsubscribeLabel, DefaultUnsubscribeLabel(language)), placeInLabel)
	}
	v.index()
	return v
}

func literal(text string) pattern { return pattern{{literal: text}} }
