package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
)

func topicText(c echo.Context) bot.TopicText {
	return bot.TopicText{Name: new(c.FormValue("name")), Description: new(c.FormValue("description")), Frequency: new(c.FormValue("frequency"))}
}

func (h *Handler) addTopic(c echo.Context, botID int64) error {
	if _, err := h.Bots.AddTopic(ctx(c), actor(c), botID, bot.NewTopic{Key: c.FormValue("key"), TopicText: topicText(c)}); err != nil {
		return h.refuse(c, err, h.showBot)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("The topic is added."))
}

func (h *Handler) archiveTopic(archived bool) func(echo.Context, int64) error {
	flash := i18n.T("The topic is back, with its subscribers.")
	if archived {
		flash = i18n.T("The topic is archived.")
	}
	return func(c echo.Context, botID int64) error {
		if _, err := h.Bots.ArchiveTopic(ctx(c), actor(c), botID, c.Param("key"), archived); err != nil {
			return h.refuse(c, err, h.showBot)
		}
		return h.redirect(c, parts.BotURL(botID, ""), flash)
	}
}

func (h *Handler) editTopic(c echo.Context, botID int64) error {
	if _, err := h.Bots.EditTopic(ctx(c), actor(c), botID, c.Param("key"), topicText(c)); err != nil {
		return h.refuse(c, err, h.showBot)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("The topic is saved."))
}
