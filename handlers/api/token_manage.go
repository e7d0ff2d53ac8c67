package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) listTokens(c echo.Context) error {
	page, err := route.Page(c)
	if err != nil {
		return err
	}
	tokens, err := h.Accounts.Tokens(ctx(c), actor(c), page)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, tokens)
}

func (h *Handler) createToken(c echo.Context) error {
	input, err := decode[account.NewToken](c)
	if err != nil {
		return err
	}
	token, err := h.Accounts.CreateToken(ctx(c), actor(c), input)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, token)
}

func (h *Handler) revokeToken(c echo.Context, id int64) error {
	if err := h.Accounts.RevokeToken(ctx(c), actor(c), id); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
