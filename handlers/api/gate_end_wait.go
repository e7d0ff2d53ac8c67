package api

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (h *Handler) endFloodWait(c echo.Context, botID int64) error {
	gate, err := h.Lanes.EndFloodWait(ctx(c), actor(c), botID)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, gate)
}
