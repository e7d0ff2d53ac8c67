package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/views/bots"
)

// botInPath reads the bot that the path names.
func (h *Handler) botInPath(c echo.Context) (bot.Bot, error) {
	id, err := route.ID(c, "bot")
	if err != nil {
		return bot.Bot{}, err
	}
	return h.Bots.Get(ctx(c), actor(c), id)
}

func (h *Handler) showBot(c echo.Context) error {
	b, err := h.botInPath(c)
	if err != nil {
		return err
	}
	props := bots.ShowProps{Bot: b}
	if props.Gate, err = h.Lanes.Gate(ctx(c), actor(c), b.ID); err != nil {
		return err
	}
	if props.Queued, err = h.Outbox.Queued(ctx(c), actor(c), b.ID); err != nil {
		return err
	}
	// The live parts ask every few seconds, and show no topic.
	if !fromHTMX(c) {
		if props.Topics, err = h.Bots.Topics(ctx(c), actor(c), b.ID); err != nil {
			return err
		}
	}
	if props.TestAccounts, err = h.Bots.TestAccounts(ctx(c), actor(c), b.ID); err != nil {
		return err
	}
	if actor(c).Can(account.ManageBots) {
		if props.Candidates, err = h.Bots.TestCandidates(ctx(c), actor(c), b.ID); err != nil {
			return err
		}
	}
	return h.render(c, bots.Show(props))
}
