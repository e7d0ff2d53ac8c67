package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) listUsers(c echo.Context) error {
	page, err := route.Page(c)
	if err != nil {
		return err
	}
	users, err := h.Accounts.Users(ctx(c), actor(c), page)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, users)
}

func (h *Handler) createUser(c echo.Context) error {
	input, err := decode[account.NewUser](c)
	if err != nil {
		return err
	}
	user, err := h.Accounts.CreateUser(ctx(c), actor(c), input)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, user)
}

func (h *Handler) showUser(c echo.Context, id int64) error {
	user, err := h.Accounts.User(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, user)
}

func (h *Handler) changeUserRole(c echo.Context, id int64) error {
	input, err := decode[struct {
		Role account.Role `json:"role"`
	}](c)
	if err != nil {
		return err
	}
	user, err := h.Accounts.ChangeRole(ctx(c), actor(c), id, input.Role)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, user)
}

func (h *Handler) resetUserPassword(c echo.Context, id int64) error {
	input, err := decode[struct {
		Password string `json:"password"`
	}](c)
	if err != nil {
		return err
	}
	if err := h.Accounts.ResetPassword(ctx(c), actor(c), id, input.Password); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (h *Handler) removeUser(c echo.Context, id int64) error {
	if err := h.Accounts.RemoveUser(ctx(c), actor(c), id); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
