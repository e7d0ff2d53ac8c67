package handlers

import (
	"fmt"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
)

// webhook acknowledges an update only once it is stored. Its answer names no
// method, since a call made that way would pass the gate and leave no record.
func (s *server) webhook(c echo.Context) error {
	ctx := c.Request().Context()
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	b, err := s.Bots.AdmitWebhookCall(ctx, botID, c.Request().Header.Get("X-Telegram-Bot-Api-Secret-Token"))
	if err != nil {
		return err
	}
	payload, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return fmt.Errorf("read an update: %w", err)
	}
	if err := models.CheckJSONShape(payload, models.MaxTextBytes); err != nil {
		return err
	}
	if err := s.Intake.Receive(ctx, b, payload); err != nil {
		return err
	}
	return c.NoContent(http.StatusOK)
}
