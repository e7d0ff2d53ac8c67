package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/bot"
)

func (h *Handler) connectBot(c echo.Context) error {
	input, err := decode[bot.Connection](c)
	if err != nil {
		return err
	}
	b, err := h.Connections.Connect(ctx(c), actor(c), input)
	return h.answerBot(c, http.StatusCreated, b, err)
}

func (h *Handler) configureBot(c echo.Context, botID int64) error {
	input, err := decode[bot.Settings](c)
	if err != nil {
		return err
	}
	b, err := h.Bots.Configure(ctx(c), actor(c), botID, input)
	return h.answerBot(c, http.StatusOK, b, err)
}

func (h *Handler) replaceBotToken(c echo.Context, botID int64) error {
	input, err := decode[struct {
		Token string `json:"token"`
	}](c)
	if err != nil {
		return err
	}
	b, err := h.Bots.ReplaceToken(ctx(c), actor(c), botID, input.Token)
	return h.answerBot(c, http.StatusOK, b, err)
}

func (h *Handler) setUpdateMode(c echo.Context, botID int64) error {
	input, err := decode[bot.UpdateChoice](c)
	if err != nil {
		return err
	}
	b, err := h.Bots.SetUpdates(ctx(c), actor(c), botID, input)
	return h.answerBot(c, http.StatusOK, b, err)
}

func (h *Handler) goOnWithBot(c echo.Context, botID int64) error {
	input, err := decode[struct {
		Cause bot.HoldCause `json:"cause"`
	}](c)
	if err != nil {
		return err
	}
	b, err := h.Bots.GoOn(ctx(c), actor(c), botID, input.Cause)
	return h.answerBot(c, http.StatusOK, b, err)
}

func (h *Handler) holdBotAgain(c echo.Context, botID int64) error {
	b, err := h.Bots.HoldAgain(ctx(c), actor(c), botID)
	return h.answerBot(c, http.StatusOK, b, err)
}

func (h *Handler) publishMenu(c echo.Context, botID int64) error {
	if err := h.Bots.PublishMenus(ctx(c), actor(c), botID); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
