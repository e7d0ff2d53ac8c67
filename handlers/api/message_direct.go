package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/outbox"
)

func (h *Handler) sendDirect(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	body, err := readBody(c, models.MaxTextBytes)
	switch {
	case err != nil:
		return err
	case body == nil:
		return errNoBody
	case body[0] == '[':
		return acceptWith(c, body, func(messages []outbox.Direct) (outbox.DirectBatch, error) {
			return h.Outbox.SendDirectBatch(ctx(c), actor(c), botID, messages)
		})
	}
	return acceptWith(c, body, func(message outbox.Direct) (outbox.DirectDelivery, error) {
		return h.Outbox.SendDirect(ctx(c), actor(c), botID, c.Request().Header.Get("Idempotency-Key"), message)
	})
}

// acceptWith answers 202 with what queue makes of the body.
func acceptWith[In, T any](c echo.Context, body []byte, queue func(In) (T, error)) error {
	var input In
	if err := decodeInto(body, &input); err != nil {
		return err
	}
	queued, err := queue(input)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, queued)
}

func (h *Handler) listDirect(c echo.Context) error {
	filter, _, err := route.Filtered[outbox.DirectFilter](c)
	if err != nil {
		return err
	}
	return pageOf(c, "bot", func(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[outbox.DirectDelivery], error) {
		return h.Outbox.ListDirect(ctx, actor, botID, filter, page)
	})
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
