package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/auditlog"
)

func (h *Handler) listAudit(c echo.Context) error {
	entries, err := auditlog.Page(c, h.Accounts)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, entries)
}
