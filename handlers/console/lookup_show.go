package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/views"
	"example.com/sluice/views/ui"
)

func (h *Handler) showLookup(c echo.Context) error {
	question, _, err := route.Filtered[broadcast.Question](c)
	if err != nil {
		return err
	}
	props := views.LookupProps{Question: question}
	if props.Choices, err = h.Broadcasts.LookupChoices(ctx(c), actor(c), question.BroadcastID); err != nil {
		return err
	}
	if question.Chat == "" {
		return h.render(c, views.Lookup(props))
	}
	switch lookup, err := h.Broadcasts.LookUp(ctx(c), actor(c), question); {
	case err == nil:
		props.Answer = &lookup
	case models.CodeOf(err) == models.CodeNotFound || models.CodeOf(err) == models.CodeInvalid:
		props.NoAnswer = err.Error()
	default:
		return err
	}
	return h.render(c, views.Lookup(props))
}

// unsubscribeFromLookup has the question in its address, and goes back to it.
func (h *Handler) unsubscribeFromLookup(c echo.Context) error {
	botID, err := route.Int(c, "bot_id")
	if err != nil {
		return err
	}
	chatID, err := route.Int(c, "chat")
	if err != nil {
		return err
	}
	if _, err := h.Audience.Unsubscribe(ctx(c), actor(c), botID, chatID, c.FormValue("topic")); err != nil {
		return err
	}
	return h.redirect(c, string(ui.SectionLookup)+"?"+c.QueryParams().Encode(), "The chat is unsubscribed.")
}
