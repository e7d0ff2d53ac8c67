package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

// byID serves a use case that needs only the path's id, and answers with its result.
func byID[T any](useCase func(context.Context, account.Actor, int64) (T, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		return answerByID(c, func(id int64) (T, error) { return useCase(ctx(c), actor(c), id) })
	}
}

// byIDWith is byID for a use case that also takes the body as it stands.
func byIDWith[In, T any](useCase func(context.Context, account.Actor, int64, In) (T, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		input, err := decode[In](c)
		if err != nil {
			return err
		}
		return answerByID(c, func(id int64) (T, error) { return useCase(ctx(c), actor(c), id, input) })
	}
}

// answerByID answers with what call makes of the path's id.
func answerByID[T any](c echo.Context, call func(id int64) (T, error)) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	result, err := call(id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}
