package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/inbox"
)

// listConversations serves the list of one bot, and the list across bots.
func (h *Handler) listConversations(c echo.Context) error {
	filter, request, err := route.Filtered[inbox.Filter](c)
	if err != nil {
		return err
	}
	if c.Param("bot") != "" {
		if filter.BotID, err = route.ID(c, "bot"); err != nil {
			return err
		}
		// To the filter, zero is every bot.
		if filter.BotID == 0 {
			return models.NotFound("There is no such bot.")
		}
	}
	page, err := h.Inbox.List(ctx(c), actor(c), filter, request)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

func (h *Handler) countConversations(c echo.Context) error {
	botID, err := route.Int(c, "bot_id")
	if err != nil {
		return err
	}
	counts, err := h.Inbox.Count(ctx(c), actor(c), botID)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, counts)
}

func (h *Handler) listAssignees(c echo.Context) error {
	members, err := h.Inbox.Assignees(ctx(c), actor(c))
	return answerShortList(c, members, err)
}

// listConversationMessages gives the conversation's facts too, so that an answer can carry what was read.
func (h *Handler) listConversationMessages(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	// This comes first, so that the facts are never newer than the messages.
	conversation, err := h.Inbox.Get(ctx(c), actor(c), botID, chatID)
	if err != nil {
		return err
	}
	page, err := h.Inbox.Messages(ctx(c), actor(c), botID, chatID, request)
	if err != nil {
		return err
	}
	c.Response().Header().Set(seenHeader, string(conversation.Facts().Only(inbox.FactNewest).Seen()))
	return c.JSON(http.StatusOK, page)
}
