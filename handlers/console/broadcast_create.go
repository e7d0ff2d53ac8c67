package console

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/ui"
)

func (h *Handler) newBroadcastPage(c echo.Context) error {
	only, err := route.Int(c, "bot")
	if err != nil {
		return err
	}
	choices, err := h.botTopics(c, func(sender bot.Bot) bool { return only == 0 || sender.ID == only })
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.New(choices))
}

// botTopics lists the wanted ones of the connected bots, with their topics.
func (h *Handler) botTopics(c echo.Context, wanted func(bot.Bot) bool) ([]broadcasts.BotTopics, error) {
	bots, err := h.Bots.List(ctx(c), actor(c))
	if err != nil {
		return nil, err
	}
	bots = slices.DeleteFunc(bots, func(sender bot.Bot) bool { return sender.Disconnected() || !wanted(sender) })
	choices := make([]broadcasts.BotTopics, len(bots))
	for i, sender := range bots {
		choices[i].Bot = sender
		if choices[i].Topics, err = h.Bots.Topics(ctx(c), actor(c), sender.ID); err != nil {
			return nil, err
		}
	}
	return choices, nil
}

// chosenTopic reads a choice among botTopics.
func chosenTopic(c echo.Context, field string) (botID int64, topic string, err error) {
	botText, topic, _ := strings.Cut(c.FormValue(field), "/")
	if botID, err = strconv.ParseInt(botText, 10, 64); err != nil {
		return 0, "", models.Invalid(field, "Choose a topic.")
	}
	return botID, topic, nil
}

func (h *Handler) createBroadcast(c echo.Context) error {
	botID, topic, err := chosenTopic(c, "audience.topic")
	if err != nil {
		return h.refuse(c, err, h.newBroadcastPage)
	}
	plan := broadcast.Plan{Name: c.FormValue("name"), Audience: audience.Definition{Topic: topic}, Options: broadcast.DefaultOptions()}
	b, err := h.Broadcasts.Create(ctx(c), actor(c), formKey(c), broadcast.NewDraft{BotID: botID, Plan: plan})
	if err != nil {
		return h.refuse(c, err, h.newBroadcastPage)
	}
	return h.redirect(c, parts.BroadcastWritePage.URL(b.ID), i18n.Text{})
}

// formKey is the same for a form that is sent twice. Going back and filling it in otherwise gives another.
func formKey(c echo.Context) broadcast.Key {
	if c.FormValue(ui.OnceField) == "" {
		return ""
	}
	return broadcast.Key(fmt.Sprintf("form %x", sha256.Sum256([]byte(c.Request().PostForm.Encode()))))
}

func (h *Handler) deleteDraft(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	if err := h.Broadcasts.Delete(ctx(c), actor(c), id); err != nil {
		return h.refuse(c, err, h.broadcastPage)
	}
	return h.redirect(c, "/broadcasts", i18n.T("The draft is deleted."))
}
