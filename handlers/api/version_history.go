package api

import (
	"context"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
)

func (h *Handler) listVersions(c echo.Context) error {
	page, err := route.Page(c)
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (models.Page[broadcast.Version], error) {
		return h.Broadcasts.Versions(ctx(c), actor(c), id, page)
	})
}

// onVersion serves a use case on the version that the path names.
func onVersion[T any](useCase func(context.Context, account.Actor, int64, int) (T, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		number, err := route.ID(c, "version")
		if err != nil {
			return err
		}
		return answerByID(c, func(id int64) (T, error) { return useCase(ctx(c), actor(c), id, int(number)) })
	}
}

func (h *Handler) diffVersions(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	var sides [2]broadcast.Version
	for i, name := range []string{"from", "to"} {
		number, err := route.Int(c, name)
		if err != nil {
			return err
		}
		if number == 0 {
			return models.Invalid(name, "Name the two versions to compare, as in ?from=1&to=2.")
		}
		if sides[i], err = h.Broadcasts.Version(ctx(c), actor(c), id, int(number)); err != nil {
			return err
		}
	}
	changes, err := h.Contents.Compare(ctx(c), actor(c), sides[0].Content, sides[1].Content)
	return answerShortList(c, changes, err)
}
