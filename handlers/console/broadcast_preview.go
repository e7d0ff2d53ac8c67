package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) previewStepPage(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	p := broadcasts.PreviewProps{}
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

func (h *Handler) sendPreview(c echo.Context) error {
	return h.actOnBroadcast(c, h.previewStepPage, parts.BroadcastPreviewPage, i18n.Text{}, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Preview(ctx(c), actor(c), id)
	})
}
