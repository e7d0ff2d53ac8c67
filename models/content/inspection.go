package content

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Inspection is one variant of unsaved content, filled in for one subscriber.
type Inspection struct {
	// Message shows as typed whatever cannot be parsed.
	Message Message
	// Length is this subscriber's, and Longest that of one with the longest values.
	Length, Longest, Limit int
	Warnings               []i18n.Text
	// Problem is why the content cannot be saved, or nil. One in this variant comes first.
	Problem *models.Error
	// Syntax is set if this variant's text cannot be parsed. It then has no length.
	Syntax *SyntaxError
}

// Inspect draws and measures even what Compile would refuse, so that an editor
// can show it beside the reason.
func (c Content) Inspect(language string, values Values) Inspection {
	written := c.Variants[language].normalize()
	inspection := Inspection{Limit: c.Form().textLimit()}
	compiled := c.compileLeniently(language, written)
	inspection.Message = (&Template{content: c}).message(compiled, values.fill, values.unsubscribe())
	inspection.Syntax, _ = errors.AsType[*SyntaxError](inspection.measure(written.Text))
	// Whoever knows the sheet says what its columns lack, for all rows at once.
	if gaps := slices.DeleteFunc(compiled.gaps(values), IsCell); len(gaps) > 0 {
		inspection.Warnings = append(inspection.Warnings, i18n.T(
			"This reader has no value for %s, and cannot be sent a message with a gap. Give it a fallback, as in {{%s|some words}}.", FormatPlaceholders(gaps), gaps[0]))
	}
	for _, b := range slices.Concat(compiled.buttons...) {
		if flaw := callbackFlaw(b.data.expand(values.fill)); !flaw.IsZero() && callbackFlaw(b.data.expand(emptiest)).IsZero() {
			inspection.Warnings = append(inspection.Warnings, i18n.T("This reader cannot be sent the message. %s", flaw))
		}
	}
	if misfit, found := (&Template{content: c}).misfit(compiled, values); found && len(values.Row) > 0 {
		inspection.Warnings = append(inspection.Warnings, misfit.Words())
	}

	alone := c
	alone.DefaultLanguage, alone.Variants, alone.AnswersCloseAt = language, map[string]Variant{language: written}, time.Time{}
	inspection.Problem, _ = errors.AsType[*models.Error](cmp.Or(alone.Validate(), c.Validate()))
	return inspection
}

func (in *Inspection) measure(text string) error {
	compiled, written, err := compileMarkup(text)
	if err != nil {
		return err
	}
	filled, err := parseFilled(in.Message.Text)
	if err != nil {
		return err
	}
	longest, err := parseFilled(compiled.expand(fullest))
	in.Length, in.Longest, in.Warnings = filled.Length(), longest.Length(), written.Warnings
	return err
}

// compileLeniently is like compileVariant, but keeps as literal text whatever does not parse.
func (c Content) compileLeniently(language string, written Variant) (v compiledVariant) {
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
			buttons[i] = compiledButton{text: part(b.Text, placeInLabel), url: part(b.URL, placeInAddress), data: part(b.CallbackData, placeInLabel), answer: b.Answer}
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
