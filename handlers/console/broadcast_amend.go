package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views"
	"example.com/sluice/views/ui"
)

func (h *Handler) amendmentProps(c echo.Context, id int64) (props views.AmendmentProps, err error) {
	if props.Progress, err = h.Broadcasts.Progress(ctx(c), actor(c), id); err != nil {
		return props, err
	}
	page, err := route.Page(c)
	if err != nil {
		return props, err
	}
	props.Later = page.After != ""
	props.Unamended, err = h.Broadcasts.Unamended(ctx(c), actor(c), id, page)
	return props, err
}

func (h *Handler) showCorrection(c echo.Context, id int64) (err error) {
	var props views.CorrectionProps
	if props.AmendmentProps, err = h.amendmentProps(c, id); err != nil {
		return err
	}
	if props.Plan, err = h.Broadcasts.PlanCorrection(ctx(c), actor(c), id); err != nil {
		return err
	}
	if b := props.Broadcast; props.Plan.Step == broadcast.CorrectionConfirm {
		props.From = min(b.SendingVersion, props.Plan.Version-1)
		if props.Changes, err = h.correctionChanges(c, id, props.From, props.Plan.Version); err != nil {
			return err
		}
	}
	return h.render(c, views.Correction(props))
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
	return h.redirect(c, views.BroadcastCorrectPage.URL(id), fmt.Sprintf("The correction to version %d has begun.", version))
}

func (h *Handler) showRecall(c echo.Context, id int64) (err error) {
	var props views.RecallProps
	if props.AmendmentProps, err = h.amendmentProps(c, id); err != nil {
		return err
	}
	if props.Reach, err = h.Broadcasts.RecallReach(ctx(c), actor(c), id); models.CodeOf(err) == models.CodeConflict {
		props.Obstacle = err.Error()
	} else if err != nil {
		return err
	}
	return h.render(c, views.Recall(props))
}

func (h *Handler) recallBroadcast(c echo.Context, id int64) error {
	if _, err := h.Broadcasts.Recall(ctx(c), actor(c), id); err != nil {
		return h.refuse(c, err, route.WithID("id", h.showRecall))
	}
	return h.redirect(c, views.BroadcastRecallPage.URL(id), "The recall has begun.")
}

// amendAgain queues one group of failed or held edits or deletions again.
func (h *Handler) amendAgain(c echo.Context, id int64) error {
	selection := outbox.Selection{
		BroadcastID: id, Kind: outbox.KindEdit,
		Status: outbox.Status(c.FormValue("status")), Reason: outbox.Reason(c.FormValue("reason")), Detail: c.FormValue("detail"),
	}
	page := views.BroadcastCorrectPage
	if outbox.Kind(c.FormValue("kind")) == outbox.KindDelete {
		selection.Kind, page = outbox.KindDelete, views.BroadcastRecallPage
	}
	queued, err := h.Outbox.Decide(ctx(c), actor(c), outbox.Ruling{Selection: selection, Decision: outbox.SendAgain})
	if err != nil {
		return err
	}
	return h.redirect(c, page.URL(id), "Trying again for "+ui.Plural(queued, "copy", "copies")+".")
}
