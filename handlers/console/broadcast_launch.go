package console

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

// A silent Telegram must not hold up the confirm screen.
const starBalanceTimeout = 3 * time.Second

func (h *Handler) confirmPage(c echo.Context) error {
	b, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	if !b.AwaitsConfirmation() {
		return h.leaveDraft(c, b)
	}
	p := broadcasts.ConfirmProps{Broadcast: b}
	if p.Newest, err = h.versionOrNone(c, b.ID, b.Version); err != nil {
		return err
	}
	// Counting a million takes a moment, so the page comes first and then asks for it.
	if !fromHTMX(c) && !wasRefused(c) {
		return h.render(c, broadcasts.Confirm(p))
	}
	if p.Check, err = h.launchCheck(c, b); err != nil {
		return err
	}
	return h.render(c, broadcasts.Confirm(p))
}

func (h *Handler) launchCheck(c echo.Context, b broadcast.Broadcast) (*broadcasts.LaunchCheck, error) {
	preflight, err := h.Broadcasts.Preflight(ctx(c), actor(c), b.ID)
	if err != nil {
		return nil, err
	}
	check := broadcasts.LaunchCheck{Preflight: preflight}
	if preflight.Estimate.Paid != nil {
		brief, cancel := context.WithTimeout(ctx(c), starBalanceTimeout)
		defer cancel()
		// Without an answer the screen says that the balance is not known.
		if stars, err := h.Bots.StarBalance(brief, actor(c), b.BotID); err == nil {
			check.Stars = &stars
		}
	}
	check.Approval, err = h.Broadcasts.Approval(ctx(c), actor(c), b.ID)
	return &check, err
}

func (h *Handler) launchBroadcast(c echo.Context) error {
	seen, err := readConfirmation(c)
	if err != nil {
		return err
	}
	return h.actOnBroadcast(c, h.confirmPage, parts.BroadcastHomePage, i18n.Text{}, func(id int64) (broadcast.Broadcast, error) {
		if withoutSeparators(c.FormValue("count")) != strconv.FormatInt(seen.Recipients, 10) {
			return broadcast.Broadcast{}, models.Invalid("count", "That is not the number of recipients shown. Nothing was sent.")
		}
		b, err := h.Broadcasts.Launch(ctx(c), actor(c), id, seen)
		if models.CodeOf(err) != models.CodeConflict {
			return b, err
		}
		switch b, readErr := h.pathBroadcast(c); {
		case readErr != nil || b.AwaitsConfirmation():
			return b, err
		case b.LaunchedBy == actor(c).Name && b.SendingVersion == seen.Version:
			// A double click or a second tab repeats the person's own launch, which is not an error.
			h.setFlash(c, show(c, models.MessageOf(b.LaunchedAlready())))
			return b, nil
		default:
			return b, b.LaunchedAlready()
		}
	})
}

func readConfirmation(c echo.Context) (broadcast.Confirmation, error) {
	version, versionErr := route.Int(c, "version")
	recipients, recipientsErr := route.Int(c, "recipients")
	return broadcast.Confirmation{Version: int(version), Recipients: recipients}, cmp.Or(versionErr, recipientsErr)
}

// withoutSeparators lets a count be typed as 12,000, 12.000, 12 000 or 12'000.
func withoutSeparators(typed string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(",.'’_", r) {
			return -1
		}
		return r
	}, typed)
}
