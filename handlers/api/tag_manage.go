package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/models/tagging"
)

func (h *Handler) listTags(c echo.Context, botID int64) error {
	tags, err := h.Subscribers.Tags(ctx(c), actor(c), botID, c.QueryParam("search"))
	return answerShortList(c, tags, err)
}

type taggingRequest struct {
	Search      string            `json:"search"`
	Status      subscriber.Status `json:"status"`
	Topic       string            `json:"topic"`
	Language    string            `json:"language"`
	SegmentID   int64             `json:"segment_id"`
	Include     []audience.Rule   `json:"include"`
	Exclude     []audience.Rule   `json:"exclude"`
	AddTags     []string          `json:"add_tags"`
	RemoveTags  []string          `json:"remove_tags"`
	Subscribers *int64            `json:"subscribers"`
}

func (r taggingRequest) selection() audience.Selection {
	return audience.Selection{
		Filter:    subscriber.Filter{Search: r.Search, Status: r.Status, Topic: r.Topic, Language: r.Language},
		SegmentID: r.SegmentID, Include: r.Include, Exclude: r.Exclude,
	}
}

func (h *Handler) startTagging(c echo.Context, botID int64) error {
	r, err := decode[taggingRequest](c)
	if err != nil {
		return err
	}
	if r.Subscribers == nil {
		return models.Invalid("subscribers", "Confirm how many subscribers this is for. GET subscribers/count gives the number for the same filters.")
	}
	started, err := h.Taggings.Start(ctx(c), actor(c), botID, tagging.Request{
		Selection: r.selection(), Add: r.AddTags, Remove: r.RemoveTags, Subscribers: *r.Subscribers, Key: c.Request().Header.Get("Idempotency-Key"),
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, started)
}

func (h *Handler) listTaggings(c echo.Context, botID int64) error {
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	page, err := h.Taggings.List(ctx(c), actor(c), botID, request)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

// byTagging serves a use case of one of a bot's taggings.
func byTagging(useCase func(ctx context.Context, actor account.Actor, botID, id int64) (tagging.Tagging, error)) echo.HandlerFunc {
	return route.WithID("bot", func(c echo.Context, botID int64) error {
		return answerByID(c, func(id int64) (tagging.Tagging, error) { return useCase(ctx(c), actor(c), botID, id) })
	})
}
