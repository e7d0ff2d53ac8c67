package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
)

func (h *Handler) endFloodWait(c echo.Context, botID int64) error {
	if _, err := h.Lanes.EndFloodWait(ctx(c), actor(c), botID); err != nil {
		return h.refuse(c, err, h.showBot)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("The flood wait is over."))
}
