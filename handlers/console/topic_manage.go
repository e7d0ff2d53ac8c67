package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/bots"
	"example.com/sluice/views/parts"
)

func topicChanges(c echo.Context) (bot.TopicChanges, error) {
	translations, err := readTranslations(c, "name_translations", "description_translations", "frequency_translations")
	return bot.TopicChanges{
		Unlisted: new(c.FormValue("unlisted") == "true"),
		TopicText: bot.TopicText{
			Name: new(c.FormValue("name")), NameTranslations: new(translations["name_translations"]),
			Description: new(c.FormValue("description")), DescriptionTranslations: new(translations["description_translations"]),
			Frequency: new(c.FormValue("frequency")), FrequencyTranslations: new(translations["frequency_translations"]),
		},
	}, err
}

func (h *Handler) addTopic(c echo.Context, botID int64) error {
	topic, err := topicChanges(c)
	if err == nil {
		_, err = h.Bots.AddTopic(ctx(c), actor(c), botID, bot.NewTopic{Key: c.FormValue("key"), TopicText: topic.TopicText, Unlisted: *topic.Unlisted})
	}
	if err != nil {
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

func (h *Handler) showTopic(c echo.Context) error {
	b, err := h.botInPath(c)
	if err != nil {
		return err
	}
	topic, err := h.Bots.Topic(ctx(c), actor(c), b.ID, c.Param("key"))
	if err != nil {
		return err
	}
	return h.render(c, bots.Topic(b, topic))
}

func (h *Handler) editTopic(c echo.Context, botID int64) error {
	changes, err := topicChanges(c)
	if err == nil {
		_, err = h.Bots.EditTopic(ctx(c), actor(c), botID, c.Param("key"), changes)
	}
	if err != nil {
		return h.refuse(c, err, h.showTopic)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("The topic is saved."))
}
