package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
)

// gatedBot is a bot as every route returns it.
type gatedBot struct {
	bot.Bot
	Gate lane.Gate `json:"gate"`
	// Queued counts the messages that Sluice has yet to send.
	Queued int64 `json:"queued"`
}

// Facts are those of the bot, and of why its broadcasts wait.
func (b gatedBot) Facts() models.Facts {
	facts := append(b.Bot.Facts(), b.Gate.Facts()...)
	if b.Gate.CopiesWait == nil {
		return facts
	}
	return append(facts, b.Gate.CopiesWait.Facts()...)
}

func (h *Handler) withGate(c echo.Context, b bot.Bot) (answer gatedBot, err error) {
	answer.Bot = b
	if answer.Gate, err = h.Lanes.Gate(ctx(c), actor(c), b.ID); err != nil {
		return answer, err
	}
	answer.Queued, err = h.Outbox.Queued(ctx(c), actor(c), b.ID)
	return answer, err
}

func (h *Handler) answerBot(c echo.Context, status int, b bot.Bot, err error) error {
	if err != nil {
		return err
	}
	answer, err := h.withGate(c, b)
	if err != nil {
		return err
	}
	return c.JSON(status, answer)
}

func (h *Handler) listBots(c echo.Context) error {
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	bots, err := h.Bots.Page(ctx(c), actor(c), request)
	if err != nil {
		return err
	}
	page := models.Page[gatedBot]{Items: make([]gatedBot, len(bots.Items)), Next: bots.Next}
	for i, b := range bots.Items {
		if page.Items[i], err = h.withGate(c, b); err != nil {
			return err
		}
	}
	return c.JSON(http.StatusOK, page)
}

func (h *Handler) showBot(c echo.Context, botID int64) error {
	b, err := h.Bots.Get(ctx(c), actor(c), botID)
	return h.answerBot(c, http.StatusOK, b, err)
}

func (h *Handler) diagnoseBot(c echo.Context, botID int64) error {
	diagnosis, err := h.Bots.Diagnose(ctx(c), actor(c), botID)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, diagnosis)
}

func (h *Handler) showStars(c echo.Context, botID int64) error {
	stars, err := h.Bots.StarBalance(ctx(c), actor(c), botID)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]int64{"stars": stars})
}
