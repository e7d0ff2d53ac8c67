package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/account"
)

// showCaller tells a script what its token may do.
func showCaller(c echo.Context) error {
	caller := struct {
		Name  string       `json:"name"`
		Role  account.Role `json:"role"`
		BotID *int64       `json:"bot_id"`
	}{Name: actor(c).Name, Role: actor(c).Role}
	if botID, ok := actor(c).Bots.Single(); ok {
		caller.BotID = &botID
	}
	return c.JSON(http.StatusOK, caller)
}
