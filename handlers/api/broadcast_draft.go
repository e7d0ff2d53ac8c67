package api

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
)

func (h *Handler) createBroadcast(c echo.Context) error {
	input, err := decode[struct {
		BotID int64 `json:"bot_id"`
		broadcast.Plan
		// Strict hides the plan's own, which cannot tell false from absent.
		Strict  *bool           `json:"strict"`
		Content content.Content `json:"content"`
	}](c)
	if err != nil {
		return err
	}
	input.Plan.Strict = *cmp.Or(input.Strict, new(broadcast.DefaultOptions().Strict))
	created, err := h.Broadcasts.Create(ctx(c), actor(c), draftKey(c), broadcast.NewDraft{BotID: input.BotID, Plan: input.Plan, Content: &input.Content})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, created)
}

func (h *Handler) duplicateBroadcast(c echo.Context) error {
	to, err := decodeOptional[broadcast.Destination](c)
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Duplicate(ctx(c), actor(c), draftKey(c), id, to)
	})
}

func draftKey(c echo.Context) broadcast.Key {
	return broadcast.Key(c.Request().Header.Get("Idempotency-Key"))
}

// reviseBroadcast changes the fields that the body names. An audience is replaced whole.
func (h *Handler) reviseBroadcast(c echo.Context) error {
	fields, err := decode[map[string]json.RawMessage](c)
	if err != nil {
		return err
	}
	patch, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Revise(ctx(c), actor(c), id, func(plan *broadcast.Plan) error {
			if _, replaced := fields["audience"]; replaced {
				plan.Audience = audience.Definition{}
			}
			return decodeInto(patch, plan)
		})
	})
}

func (h *Handler) deleteBroadcast(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	if err := h.Broadcasts.Delete(ctx(c), actor(c), id); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (h *Handler) saveContent(c echo.Context) error {
	input, err := decode[content.Content](c)
	if err != nil {
		return err
	}
	var base *int
	if c.QueryParams().Has("base") {
		number, err := route.Int(c, "base")
		if err != nil {
			return err
		}
		base = new(int(number))
	}
	return answerByID(c, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Save(ctx(c), actor(c), id, input, base)
	})
}

func (h *Handler) listPreviews(c echo.Context, id int64) error {
	previews, err := h.Broadcasts.Previews(ctx(c), actor(c), id)
	return answerShortList(c, previews, err)
}
