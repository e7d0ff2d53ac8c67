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
	bots, err := h.Bots.List(ctx(c), actor(c))
	if err != nil {
		return err
	}
	only, err := route.Int(c, "bot")
	if err != nil {
		return err
	}
	bots = slices.DeleteFunc(bots, func(sender bot.Bot) bool { return sender.Disconnected() || only != 0 && sender.ID != only })
	choices := make([]broadcasts.BotTopics, len(bots))
	for i, sender := range bots {
		choices[i].Bot = sender
		if choices[i].Topics, err = h.Bots.Topics(ctx(c), actor(c), sender.ID); err != nil {
			return err
		}
	}
	return h.render(c, broadcasts.New(choices))
}

func (h *Handler) createBroadcast(c echo.Context) error {
	botText, topic, _ := strings.Cut(c.FormValue("audience.topic"), "/")
	botID, err := strconv.ParseInt(botText, 10, 64)
	if err != nil {
		return h.refuse(c, models.Invalid("audience.topic", "Choose a topic."), h.newBroadcastPage)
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

func (h *Handler) duplicateBroadcast(c echo.Context) error {
	original, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	b, err := h.Broadcasts.Duplicate(ctx(c), actor(c), formKey(c), original.ID)
	if err != nil {
		return h.refuse(c, err, h.broadcastPage)
	}
	flash := i18n.T("This is a new draft, with the same message and audience.")
	if version := original.CurrentVersion(); version < original.Version {
		flash = i18n.T("This is a new draft, with the same audience and version %d of the message. Later versions did not go out, and are left behind.", version)
	}
	return h.redirect(c, parts.BroadcastWritePage.URL(b.ID), flash)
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
