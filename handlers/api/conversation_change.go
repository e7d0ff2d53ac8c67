package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/account"
	"example.com/sluice/models/inbox"
)

// onConversation serves a use case that needs only the path's bot and chat.
func onConversation(useCase func(ctx context.Context, actor account.Actor, botID, chatID int64) (inbox.Conversation, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		botID, chatID, err := audienceio.Chat(c)
		if err != nil {
			return err
		}
		conversation, err := useCase(ctx(c), actor(c), botID, chatID)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, conversation)
	}
}

// onConversationWith answers with what call makes of the path's bot and chat, and of the body.
func onConversationWith[In, T any](c echo.Context, status int, call func(botID, chatID int64, in In) (T, error)) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	in, err := decode[In](c)
	if err != nil {
		return err
	}
	result, err := call(botID, chatID, in)
	if err != nil {
		return err
	}
	return c.JSON(status, result)
}

func (h *Handler) answerConversation(c echo.Context) error {
	return onConversationWith(c, http.StatusAccepted, func(botID, chatID int64, answer inbox.Answer) (inbox.Message, error) {
		return h.Inbox.Answer(ctx(c), actor(c), botID, chatID, c.Request().Header.Get("Idempotency-Key"), answer)
	})
}

func (h *Handler) markConversationRead(c echo.Context) error {
	type read struct {
		MessageID int64 `json:"message_id"`
	}
	return onConversationWith(c, http.StatusOK, func(botID, chatID int64, in read) (inbox.Conversation, error) {
		return h.Inbox.MarkRead(ctx(c), actor(c), botID, chatID, in.MessageID)
	})
}

func (h *Handler) assignConversation(c echo.Context) error {
	type assignment struct {
		UserID *int64 `json:"user_id"`
	}
	return onConversationWith(c, http.StatusOK, func(botID, chatID int64, in assignment) (inbox.Conversation, error) {
		var userID int64
		if in.UserID != nil {
			userID = *in.UserID
		}
		return h.Inbox.Assign(ctx(c), actor(c), botID, chatID, userID)
	})
}

func (h *Handler) noteWriting(c echo.Context) error {
	type note struct {
		Writing bool `json:"writing"`
	}
	type writers struct {
		Others []string `json:"others"`
	}
	return onConversationWith(c, http.StatusOK, func(botID, chatID int64, in note) (w writers, err error) {
		if err := h.Inbox.NoteWriting(ctx(c), actor(c), botID, chatID, in.Writing); err != nil {
			return w, err
		}
		w.Others, err = h.Inbox.Writers(ctx(c), actor(c), botID, chatID)
		return w, err
	})
}
