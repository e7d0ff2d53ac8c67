package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) duplicatePage(c echo.Context) error {
	b, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	others, err := h.botTopics(c, func(other bot.Bot) bool { return other.ID != b.BotID })
	if err != nil {
		return err
	}
	sender, err := h.Bots.Get(ctx(c), actor(c), b.BotID)
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.Duplicate(b, sender, others))
}

func (h *Handler) duplicateBroadcast(c echo.Context) error {
	original, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	page, to := h.broadcastPage, broadcast.Destination{}
	if c.FormValue(broadcasts.ElsewhereField) != "" {
		page, to.LeaveOutReceived = h.duplicatePage, c.FormValue("leave_out_received") == "true"
		if to.BotID, to.Topic, err = chosenTopic(c, "topic"); err != nil {
			return h.refuse(c, err, page)
		}
	}
	b, err := h.Broadcasts.Duplicate(ctx(c), actor(c), formKey(c), original.ID, to)
	if err != nil {
		return h.refuse(c, err, page)
	}
	return h.redirect(c, parts.BroadcastWritePage.URL(b.ID), duplicateNotice(original, b))
}

func duplicateNotice(original, b broadcast.Broadcast) i18n.Text {
	version := original.CurrentVersion()
	switch elsewhere, leftBehind := b.BotID != original.BotID, version < original.Version; {
	case elsewhere && leftBehind:
		return i18n.T("This is a new draft for @%s, with version %d of the message. Later versions did not go out, and are left behind.", b.BotUsername, version)
	case elsewhere:
		return i18n.T("This is a new draft for @%s, with the same message.", b.BotUsername)
	case b.AwaitsSheet && leftBehind:
		return i18n.T("This is a new draft, with version %d of the message. Later versions did not go out, and are left behind.", version)
	case b.AwaitsSheet:
		return i18n.T("This is a new draft, with the same message. The sheet stays behind, so that old codes are not sent again.")
	case leftBehind:
		return i18n.T("This is a new draft, with the same audience and version %d of the message. Later versions did not go out, and are left behind.", version)
	}
	return i18n.T("This is a new draft, with the same message and audience.")
}
