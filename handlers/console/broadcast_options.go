package console

import (
	"cmp"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) draftOptionsPage(c echo.Context) error {
	b, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	if b.Status != outbox.BroadcastDraft {
		return h.leaveDraft(c, b)
	}
	sender, err := h.Bots.Get(ctx(c), actor(c), b.BotID)
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.Options(b, sender))
}

// revise edits the plan of the draft in the path, then goes on to next.
func (h *Handler) revise(c echo.Context, back echo.HandlerFunc, next parts.BroadcastPage, edit func(*broadcast.Plan) error) error {
	return h.actOnBroadcast(c, back, next, i18n.Text{}, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Revise(ctx(c), actor(c), id, edit)
	})
}

func (h *Handler) saveDraftOptions(c echo.Context) error {
	return h.revise(c, h.draftOptionsPage, parts.BroadcastHomePage, func(plan *broadcast.Plan) error {
		count, countErr := route.Int(c, "canary_count")
		percent, percentErr := route.Int(c, "canary_percent")
		plan.Name, plan.CanaryCount, plan.CanaryPercent = c.FormValue("name"), count, int(percent)
		plan.Urgent = c.FormValue("urgent") == "true"
		return cmp.Or(readTimes(c, &plan.Options), countErr, percentErr, readTuning(c, &plan.Options))
	})
}

func (h *Handler) chooseCost(c echo.Context) error {
	return h.revise(c, h.confirmPage, parts.BroadcastConfirmPage, func(plan *broadcast.Plan) error {
		if plan.Paid = c.FormValue("paid") == "true"; !plan.Paid {
			plan.StarsCap = 0
		}
		return nil
	})
}

func (h *Handler) capStars(c echo.Context) error {
	return h.revise(c, h.confirmPage, parts.BroadcastConfirmPage, func(plan *broadcast.Plan) (err error) {
		plan.StarsCap, err = route.Int(c, "stars_cap")
		return err
	})
}

func readTuning(c echo.Context, o *broadcast.Options) error {
	speed, err := route.Int(c, "top_speed")
	o.TopSpeed, o.SendFirst, o.Strict = int(speed), c.FormValue("send_first") == "true", c.FormValue("strict") == "true"
	return err
}

func readTimes(c echo.Context, o *broadcast.Options) error {
	zoneName := strings.TrimSpace(c.FormValue("send_zone"))
	o.SendAt, o.SendZone, o.ExpiresAt = c.FormValue("send_at"), zoneName, nil
	switch timing := broadcasts.Timing(c.FormValue("timing")); {
	case timing == broadcasts.TimingNow:
		o.SendAt = ""
	case timing != broadcasts.TimingMoment && timing != broadcasts.TimingLocal:
		return models.Invalid("timing", "Choose when to send.")
	case strings.TrimSpace(o.SendAt) == "":
		return models.Invalid("send_at", "Give the date and time to send.")
	case timing == broadcasts.TimingLocal:
		o.SendZone = broadcast.SubscriberZone
	}
	if c.FormValue("expires_at") == "" {
		return nil
	}
	zone, err := bot.TypedZone(zoneName)
	if err != nil {
		return models.Invalid("send_zone", "The expiry needs a time zone, such as Europe/Berlin.")
	}
	expiry, err := time.ParseInLocation(broadcasts.DateTimeLayout, c.FormValue("expires_at"), zone)
	if err != nil {
		return models.Invalid("expires_at", "The expiry must read like 2026-03-30T18:00.")
	}
	o.ExpiresAt = &expiry
	return nil
}
