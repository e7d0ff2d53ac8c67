package console

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/views/composer"
)

// blankKey keeps a button an answer while it has neither a key nor a label to make one from.
const blankKey = " "

func readAnswerButton(form url.Values, prefix string) content.WrittenButton {
	label := form.Get(prefix + "text")
	return content.WrittenButton{
		Text: label, Answer: cmp.Or(strings.TrimSpace(form.Get(prefix+"answer")), content.KeyFromLabel(label), blankKey),
		Effects: content.Effects{
			Tag: form.Get(prefix + "tag"), Topic: form.Get(prefix + "topic"),
			Attribute: models.TypedAttributeName(form.Get(prefix + "attribute")), Value: form.Get(prefix + "value"),
		},
	}
}

func readClosingTime(form url.Values) (time.Time, error) {
	typed := form.Get("answers_close_at")
	if typed == "" {
		return time.Time{}, nil
	}
	zone, err := bot.TypedZone(form.Get("answers_zone"))
	if err != nil {
		return time.Time{}, errDamagedWork
	}
	// The field shows no seconds, and cannot tell the two passes through an hour that repeats.
	if drawn, err := time.Parse(time.RFC3339, form.Get("answers_close_exactly")); err == nil && drawn.In(zone).Format(composer.ClosingLayout) == typed {
		return drawn, nil
	}
	if at, err := time.ParseInLocation(composer.ClosingLayout, typed, zone); err == nil {
		return at, nil
	}
	// A browser lets a year have six digits. That is the message's fault, to be shown beside the work.
	return time.Date(10_000, time.June, 1, 0, 0, 0, 0, zone), nil
}

// dropIdleClosing lets the closing time go with the last answer, as its field does.
func (w *composerWork) dropIdleClosing() {
	if !composer.Work(*w).HasAnswers() {
		w.AnswersCloseAt = time.Time{}
	}
}

// newAnswer is the first answer that another language has and the one on show lacks, or else a blank one.
func (w *composerWork) newAnswer() content.WrittenButton {
	own := w.AnswersIn(w.Showing)
	for _, tag := range w.Languages() {
		for _, answer := range w.AnswersIn(tag) {
			if _, found := content.AnswerAmong(own, answer.Key); !found {
				return content.WrittenButton{Text: answer.Label, Answer: answer.Key, Effects: answer.Effects}
			}
		}
	}
	return content.WrittenButton{Answer: blankKey}
}

// inspectAnswers adds what only the bot can tell of answer buttons.
func (h *Handler) inspectAnswers(c echo.Context, p *composer.Props, sender bot.Bot) (err error) {
	if !p.Work.HasAnswers() {
		return nil
	}
	if p.Zone, err = bot.TypedZone(sender.Timezone); err != nil {
		return err
	}
	if p.Topics, err = h.Bots.Topics(ctx(c), actor(c), sender.ID); err != nil {
		return err
	}
	if p.Inspection.Problem == nil {
		p.Inspection.Problem, _ = errors.AsType[*models.Error](activity.CheckEffects(p.Work.Content, sender, p.Topics))
	}
	if doubt := sender.WhyAnswersMayBeLost(); !doubt.IsZero() {
		p.Inspection.Warnings = append(p.Inspection.Warnings, doubt)
	}
	return nil
}
