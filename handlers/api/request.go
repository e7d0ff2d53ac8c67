package api

import (
	"context"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func ctx(c echo.Context) context.Context { return c.Request().Context() }

func actor(c echo.Context) account.Actor { return route.Actor(c) }
