package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/outbox"
)

func (h *Handler) sendDirect(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	input, err := decode[outbox.Direct](c)
	if err != nil {
		return err
	}
	message, err := h.Outbox.SendDirect(ctx(c), actor(c), botID, c.Request().Header.Get("Idempotency-Key"), input)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, message)
}

// onDirect serves a use case on one direct message.
func onDirect(useCase func(ctx context.Context, actor account.Actor, botID, id int64) (outbox.DirectDelivery, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		botID, err := route.ID(c, "bot")
		if err != nil {
			return err
		}
		return answerByID(c, func(id int64) (outbox.DirectDelivery, error) { return useCase(ctx(c), actor(c), botID, id) })
	}
}
