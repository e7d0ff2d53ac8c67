package console

import (
	"slices"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/delivery"
)

func (h *Handler) showLookup(c echo.Context) error {
	question, _, err := route.Filtered[broadcast.Question](c)
	if err != nil {
		return err
	}
	props := delivery.LookupProps{Question: question}
	if props.Choices, err = h.Broadcasts.LookupOptions(ctx(c), actor(c), question.BroadcastID); err != nil {
		return err
	}
	if question.Chat == "" {
		return h.render(c, delivery.Lookup(props))
	}
	switch lookup, err := h.Broadcasts.LookUp(ctx(c), actor(c), question); {
	case err == nil:
		props.Answer = &lookup
		if props.FileNames, err = h.directFileNames(c, lookup.DirectMessages); err != nil {
			return err
		}
		if props.HasConversation, err = h.hasConversation(c, lookup.Bot.ID, lookup.ChatID); err != nil {
			return err
		}
	case models.CodeOf(err) == models.CodeNotFound || models.CodeOf(err) == models.CodeInvalid:
		props.NoAnswer, props.Refused = models.MessageOf(err), models.CodeOf(err) == models.CodeInvalid
	default:
		return err
	}
	if props.Whereabouts, err = h.whereaboutsOf(c, props); err != nil {
		return err
	}
	return h.render(c, delivery.Lookup(props))
}

func (h *Handler) directFileNames(c echo.Context, messages []broadcast.DirectVerdict) (map[int64]string, error) {
	var media []content.Media
	for _, verdict := range messages {
		if verdict.Message != nil {
			media = append(media, verdict.Message.Media...)
		}
	}
	files, err := h.Contents.Describe(ctx(c), actor(c), media)
	return content.FileNames(files), err
}

// whereaboutsOf finds the chat for the Unsubscribe and Erase dialogs. It is nil if no chat id is known.
func (h *Handler) whereaboutsOf(c echo.Context, props delivery.LookupProps) (*subscriber.Whereabouts, error) {
	if answer := props.Answer; answer != nil {
		w, err := h.Subscribers.Whereabouts(ctx(c), actor(c), answer.Bot.ID, answer.ChatID)
		return &w, err
	}
	chatID := subscriber.ReadChatReference(props.Question.Chat).ID
	if !models.PossibleChatID(chatID) {
		return nil, nil
	}
	bots, err := h.Bots.List(ctx(c), actor(c))
	if err != nil || len(bots) == 0 {
		return nil, err
	}
	// No bot knows the chat, so take the first real bot, or else the sandbox.
	first := bots[max(0, slices.IndexFunc(bots, func(b bot.Bot) bool { return !b.Sandbox }))]
	w, err := h.Subscribers.Whereabouts(ctx(c), actor(c), first.ID, chatID)
	return &w, err
}
