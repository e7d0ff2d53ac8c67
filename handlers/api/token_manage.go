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

func (h *Handler) listUserTokens(c echo.Context, userID int64) error {
	tokens, err := h.Accounts.TokensOf(ctx(c), actor(c), userID)
	return answerShortList(c, tokens, err)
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

func (h *Handler) handOverToken(c echo.Context, id int64) error {
	input, err := decode[struct {
		OwnerID int64 `json:"owner_id"`
	}](c)
	if err != nil {
		return err
	}
	token, err := h.Accounts.HandOverToken(ctx(c), actor(c), account.Handover{TokenID: id, OwnerID: input.OwnerID})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, token)
}

func (h *Handler) revokeToken(c echo.Context, id int64) error {
	if err := h.Accounts.RevokeToken(ctx(c), actor(c), id); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
