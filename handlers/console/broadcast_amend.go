package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) amendmentProps(c echo.Context, id int64) (props broadcasts.AmendmentProps, err error) {
	if props.Progress, err = h.Broadcasts.Progress(ctx(c), actor(c), id); err != nil {
		return props, err
	}
	page, err := tablePage(c)
	if err != nil {
		return props, err
	}
	props.After = page.After
	if props.Unamended, err = h.Broadcasts.Unamended(ctx(c), actor(c), id, page); err != nil || props.Amendment == nil {
		return props, err
	}
	amendment := outbox.Amendment{Kind: props.Amendment.Kind, Version: props.Amendment.Version}
	props.Retries = map[outbox.GroupKey]outbox.Batch{}
	for _, group := range props.Amendment.Reasons {
		if selection := amendment.Selection(id, group); props.Broadcast.Allows(outbox.SendAgain, selection) {
			if props.Retries[group.Key()], err = h.Outbox.Batch(ctx(c), actor(c), selection); err != nil {
				return props, err
			}
		}
	}
	return props, nil
}

func (h *Handler) showCorrection(c echo.Context, id int64) (err error) {
	var props broadcasts.CorrectionProps
	if props.AmendmentProps, err = h.amendmentProps(c, id); err != nil {
		return err
	}
	if props.Readiness, err = h.Broadcasts.CorrectionReadiness(ctx(c), actor(c), id); err != nil {
		return err
	}
	props.Changes = map[int][]content.Change{}
	for _, from := range props.Readiness.Estimate.FromVersions {
		if props.Changes[from], err = h.correctionChanges(c, id, from, props.Readiness.Version); err != nil {
			return err
		}
	}
	return h.render(c, broadcasts.Correction(props))
}

func (h *Handler) correctionChanges(c echo.Context, id int64, from, to int) ([]content.Change, error) {
	before, err := h.Broadcasts.Version(ctx(c), actor(c), id, from)
	if err != nil {
		return nil, err
	}
	after, err := h.Broadcasts.Version(ctx(c), actor(c), id, to)
	if err != nil {
		return nil, err
	}
	return h.Contents.Compare(ctx(c), actor(c), before.Content, after.Content)
}

func (h *Handler) correctBroadcast(c echo.Context, id int64) error {
	version, err := route.Int(c, "version")
	if err == nil {
		_, err = h.Broadcasts.Correct(ctx(c), actor(c), id, int(version))
	}
	if err != nil {
		return h.refuse(c, err, route.WithID("id", h.showCorrection))
	}
	return h.redirect(c, parts.BroadcastCorrectPage.URL(id), i18n.T("The correction to version %d has begun.", version))
}

func (h *Handler) showRecall(c echo.Context, id int64) (err error) {
	var props broadcasts.RecallProps
	if props.AmendmentProps, err = h.amendmentProps(c, id); err != nil {
		return err
	}
	if props.Estimate, err = h.Broadcasts.EstimateRecall(ctx(c), actor(c), id); models.CodeOf(err) == models.CodeConflict {
		props.Obstacle = models.MessageOf(err)
	} else if err != nil {
		return err
	}
	return h.render(c, broadcasts.Recall(props))
}

func (h *Handler) recallBroadcast(c echo.Context, id int64) error {
	if _, err := h.Broadcasts.Recall(ctx(c), actor(c), id); err != nil {
		return h.refuse(c, err, route.WithID("id", h.showRecall))
	}
	return h.redirect(c, parts.BroadcastRecallPage.URL(id), i18n.T("The recall has begun."))
}

// amendAgain queues one group of failed or held edits or deletions again.
func (h *Handler) amendAgain(c echo.Context, id int64) error {
	page, show, kind := parts.BroadcastCorrectPage, h.showCorrection, outbox.KindEdit
	if outbox.Kind(c.FormValue("kind")) == outbox.KindDelete {
		page, show, kind = parts.BroadcastRecallPage, h.showRecall, outbox.KindDelete
	}
	version, err := route.Int(c, "version")
	if err != nil {
		return err
	}
	group := outbox.Group{Status: outbox.Status(c.FormValue("status")), Reason: outbox.Reason(c.FormValue("reason")), Detail: c.FormValue("detail")}
	selection := outbox.Amendment{Kind: kind, Version: int(version)}.Selection(id, group)
	return h.decide(c, selection, outbox.SendAgain, page.URL(id), route.WithID("id", show))
}
