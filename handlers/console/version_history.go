package console

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) showVersions(c echo.Context, id int64) (err error) {
	var p broadcasts.VersionsProps
	if p.Broadcast, err = h.Broadcasts.Get(ctx(c), actor(c), id); err != nil {
		return err
	}
	page, err := route.Page(c)
	if err != nil {
		return err
	}
	if p.History, err = h.Broadcasts.Versions(ctx(c), actor(c), id, page); err != nil {
		return err
	}
	if p.Broadcast.Version > 0 {
		if err := h.compareVersions(c, &p); err != nil {
			return err
		}
	}
	return h.render(c, broadcasts.Versions(p))
}

// compareVersions defaults to the newest version, and to the one before it.
func (h *Handler) compareVersions(c echo.Context, p *broadcasts.VersionsProps) error {
	from, fromErr := route.Int(c, "from")
	to, err := route.Int(c, "to")
	if err := cmp.Or(fromErr, err); err != nil {
		return err
	}
	if p.To, err = h.versionOrNone(c, p.Broadcast.ID, cmp.Or(int(to), p.Broadcast.Version)); err != nil {
		return err
	}
	p.From = cmp.Or(int(from), p.To.Number-1, 1)
	older, err := h.Broadcasts.Version(ctx(c), actor(c), p.Broadcast.ID, p.From)
	if err != nil {
		return err
	}
	p.Changes, err = h.Contents.Compare(ctx(c), actor(c), older.Content, p.To.Content)
	return err
}

func (h *Handler) restoreVersion(c echo.Context, id int64) error {
	number, err := route.ID(c, "version")
	if err != nil {
		return err
	}
	b, err := h.Broadcasts.Restore(ctx(c), actor(c), id, int(number))
	if err != nil {
		return h.refuse(c, err, route.WithID("id", h.showVersions))
	}
	return h.redirect(c, parts.BroadcastVersionsPage.URL(id), i18n.T("Restored version %d as version %d.", number, b.Version))
}
