package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) previewStepPage(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	p := broadcasts.PreviewProps{Line: c.FormValue("line")}
	if p.Previews, err = h.Broadcasts.Previews(ctx(c), actor(c), id); err != nil {
		return err
	}
	// Read after the previews: the page stops refreshing once they have
	// ended, and must not stop on a "previewed" that is older than they are.
	if p.Broadcast, err = h.pathBroadcast(c); err != nil {
		return err
	}
	if p.Newest, err = h.versionOrNone(c, id, p.Broadcast.Version); err != nil {
		return err
	}
	if p.Bot, err = h.Bots.Get(ctx(c), actor(c), p.Broadcast.BotID); err != nil {
		return err
	}
	if p.Testers, err = h.Bots.TestAccounts(ctx(c), actor(c), p.Broadcast.BotID); err != nil {
		return err
	}
	if p.Gate, err = h.Lanes.Gate(ctx(c), actor(c), p.Broadcast.BotID); err != nil {
		return err
	}
	return h.render(c, broadcasts.Preview(p))
}

// sendPreview fills the preview from the row of the sheet that was on show, if any, and returns to that row.
func (h *Handler) sendPreview(c echo.Context, id int64) error {
	line, err := route.Int(c, "line")
	if err == nil {
		_, err = h.Broadcasts.Preview(ctx(c), actor(c), id, line)
	}
	if err != nil {
		return h.refuse(c, err, h.previewStepPage)
	}
	address := parts.BroadcastPreviewPage.URL(id)
	if line != 0 {
		address += fmt.Sprintf("?line=%d", line)
	}
	return h.redirect(c, address, i18n.Text{})
}
