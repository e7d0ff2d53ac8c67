package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/views/ui"
)

// banners returns the warnings to show on every page of a signed-in user.
func (h *Handler) banners(echo.Context) ([]ui.Banner, error) {
	return nil, nil
}
