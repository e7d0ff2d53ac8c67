package console

import (
	"context"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
)

// steer serves a use case that needs only the broadcast's id, and returns to its page.
func (h *Handler) steer(useCase func(context.Context, account.Actor, int64) (broadcast.Broadcast, error), flash i18n.Text) echo.HandlerFunc {
	return func(c echo.Context) error {
		return h.actOnBroadcast(c, h.broadcastPage, parts.BroadcastHomePage, flash, func(id int64) (broadcast.Broadcast, error) {
			return useCase(ctx(c), actor(c), id)
		})
	}
}

// actOnBroadcast calls act on the broadcast in the path, then goes on to next. A refusal shows on back.
func (h *Handler) actOnBroadcast(c echo.Context, back echo.HandlerFunc, next parts.BroadcastPage, flash i18n.Text, act func(id int64) (broadcast.Broadcast, error)) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	if _, err := act(id); err != nil {
		return h.refuse(c, err, back)
	}
	return h.redirect(c, next.URL(id), flash)
}

func (h *Handler) resumeBroadcast(c echo.Context) error {
	version, err := route.Int(c, "version")
	if err != nil {
		return err
	}
	return h.actOnBroadcast(c, h.broadcastPage, parts.BroadcastHomePage, i18n.Text{}, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Resume(ctx(c), actor(c), id, int(version), broadcast.ResumeChoice(c.FormValue("choice")))
	})
}

func (h *Handler) tuneBroadcast(c echo.Context) error {
	return h.actOnBroadcast(c, h.broadcastPage, parts.BroadcastHomePage, i18n.T("The change applies from now on."), func(id int64) (broadcast.Broadcast, error) {
		var typed broadcast.Options
		if err := readTuning(c, &typed); err != nil {
			return broadcast.Broadcast{}, err
		}
		tuning := broadcast.Tuning{TopSpeed: &typed.TopSpeed, SendFirst: &typed.SendFirst, Strict: &typed.Strict}
		if c.Request().PostForm.Has("stars_cap") {
			starsCap, err := route.Int(c, "stars_cap")
			if err != nil {
				return broadcast.Broadcast{}, err
			}
			tuning.StarsCap = &starsCap
		}
		return h.Broadcasts.Tune(ctx(c), actor(c), id, tuning)
	})
}
