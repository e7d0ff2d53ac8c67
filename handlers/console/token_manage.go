package console

import (
	"cmp"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/settings"
)

const (
	tokensAddress = "/settings/tokens"
	maxTokenDays  = 3650
)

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
	users, err := h.Accounts.AllUsers(ctx(c), actor(c))
	if err != nil {
		return err
	}
	return h.render(c, settings.Tokens(settings.TokensProps{Tokens: tokens, Query: c.Request().URL.RawQuery, Bots: bots, Users: users, NewSecret: newSecret}))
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
	ownerID, ownerErr := route.Int(c, "owner_id")
	input := account.NewToken{Name: c.FormValue("name"), Role: account.Role(c.FormValue("role")), BotID: botID, OwnerID: ownerID}
	if days > maxTokenDays || days < 0 {
		return input, models.Invalid("days", "A token lasts between 1 and %d days, or for ever.", maxTokenDays)
	}
	if days > 0 {
		input.ExpiresAt = new(time.Now().AddDate(0, 0, int(days)))
	}
	return input, cmp.Or(botErr, daysErr, ownerErr)
}

// tokensPageActedOn is the page of the list that a token's form was on.
func tokensPageActedOn(c echo.Context) string {
	return new(url.URL{Path: tokensAddress, RawQuery: c.Request().URL.RawQuery}).RequestURI()
}

func (h *Handler) handOverToken(c echo.Context, id int64) error {
	ownerID, err := route.Int(c, "owner_id")
	if err != nil {
		return err
	}
	token, err := h.Accounts.HandOverToken(ctx(c), actor(c), account.Handover{TokenID: id, OwnerID: ownerID})
	if err != nil {
		return h.refuse(c, err, h.tokensPage)
	}
	return h.redirect(c, tokensPageActedOn(c), i18n.T("“%s” now belongs to %s.", token.Name, *token.Owner))
}

func (h *Handler) renewToken(c echo.Context, id int64) error {
	token, err := h.Accounts.RenewToken(ctx(c), actor(c), id)
	if err != nil {
		return h.refuse(c, err, h.tokensPage)
	}
	return h.redirect(c, tokensPageActedOn(c), i18n.T("“%s” works again.", token.Name))
}

func (h *Handler) revokeToken(c echo.Context, id int64) error {
	if err := h.Accounts.RevokeToken(ctx(c), actor(c), id); err != nil {
		return err
	}
	return h.redirect(c, tokensPageActedOn(c), i18n.T("The token is revoked."))
}
