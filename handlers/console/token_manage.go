package console

import (
	"cmp"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/views"
)

const maxTokenDays = 3650

func (h *Handler) tokensPage(c echo.Context) error { return h.renderTokens(c, "") }

func (h *Handler) renderTokens(c echo.Context, newSecret string) error {
	page, err := route.Page(c)
	if err != nil {
		return err
	}
	tokens, err := h.Accounts.Tokens(ctx(c), actor(c), page)
	if err != nil {
		return err
	}
	bots, err := h.Bots.List(ctx(c), actor(c))
	if err != nil {
		return err
	}
	return h.render(c, views.Tokens(views.TokensProps{Tokens: tokens, Bots: bots, NewSecret: newSecret}))
}

// createToken answers with the page itself: a redirect would have to store the secret on the way.
func (h *Handler) createToken(c echo.Context) error {
	input, err := readTokenForm(c)
	if err != nil {
		return h.refuse(c, err, h.tokensPage)
	}
	token, err := h.Accounts.CreateToken(ctx(c), actor(c), input)
	if err != nil {
		return h.refuse(c, err, h.tokensPage)
	}
	return h.renderTokens(c, token.Secret)
}

func readTokenForm(c echo.Context) (account.NewToken, error) {
	botID, botErr := route.Int(c, "bot_id")
	days, daysErr := route.Int(c, "days")
	input := account.NewToken{Name: c.FormValue("name"), Role: account.Role(c.FormValue("role")), BotID: botID}
	if days > maxTokenDays || days < 0 {
		return input, models.Invalid("days", "A token lasts between 1 and %d days, or for ever.", maxTokenDays)
	}
	if days > 0 {
		input.ExpiresAt = new(time.Now().AddDate(0, 0, int(days)))
	}
	return input, cmp.Or(botErr, daysErr)
}

func (h *Handler) revokeToken(c echo.Context, id int64) error {
	if err := h.Accounts.RevokeToken(ctx(c), actor(c), id); err != nil {
		return err
	}
	return h.redirect(c, "/settings/tokens", "The token is revoked.")
}
