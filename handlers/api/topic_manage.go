package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/bot"
)

func (h *Handler) listTopics(c echo.Context, botID int64) error {
	topics, err := h.Bots.Topics(ctx(c), actor(c), botID)
	return answerShortList(c, topics, err)
}

func (h *Handler) addTopic(c echo.Context, botID int64) error {
	input, err := decode[bot.NewTopic](c)
	if err != nil {
		return err
	}
	topic, err := h.Bots.AddTopic(ctx(c), actor(c), botID, input)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, topic)
}

func (h *Handler) archiveTopic(archived bool) func(echo.Context, int64) error {
	return func(c echo.Context, botID int64) error {
		topic, err := h.Bots.ArchiveTopic(ctx(c), actor(c), botID, c.Param("key"), archived)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, topic)
	}
}

func (h *Handler) editTopic(c echo.Context, botID int64) error {
	input, err := decode[bot.TopicChanges](c)
	if err != nil {
		return err
	}
	topic, err := h.Bots.EditTopic(ctx(c), actor(c), botID, c.Param("key"), input)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, topic)
}
