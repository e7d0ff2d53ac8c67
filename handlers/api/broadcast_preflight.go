package api

import (
	"context"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/broadcast"
)

// A silent Telegram must not hold up the answer.
const starBalanceTimeout = 3 * time.Second

// showPreflight adds what only Telegram knows: whether a paid broadcast has the Stars.
func (h *Handler) showPreflight(c echo.Context) error {
	return answerByID(c, func(id int64) (broadcast.Preflight, error) {
		preflight, err := h.Broadcasts.Preflight(ctx(c), actor(c), id)
		if err != nil || preflight.Estimate.Paid == nil {
			return preflight, err
		}
		b, err := h.Broadcasts.Get(ctx(c), actor(c), id)
		if err != nil || !b.Paid {
			return preflight, err
		}
		brief, cancel := context.WithTimeout(ctx(c), starBalanceTimeout)
		defer cancel()
		if stars, err := h.Bots.StarBalance(brief, actor(c), b.BotID); err == nil {
			if warning := b.BalanceWarning(*preflight.Estimate.Paid, stars); !warning.IsZero() {
				preflight.Warnings = append(slices.Clone(preflight.Warnings), warning) // Other requests may have the same slice.
			}
		}
		return preflight, nil
	})
}
