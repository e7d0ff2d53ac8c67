package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/source"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/subscribers"
)

func linkChanges(c echo.Context) source.LinkChanges {
	return source.LinkChanges{Name: new(c.FormValue("name")), Topic: new(c.FormValue("topic")), Tags: new(subscriber.TypedTags(c.FormValue("tags")))}
}

func (h *Handler) showNewLink(c echo.Context) error {
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.NewLink(scope, c.QueryParam("parameter")))
}

func (h *Handler) addLink(c echo.Context, botID int64) error {
	link, err := h.Sources.AddLink(ctx(c), actor(c), botID, source.NewLink{Parameter: c.FormValue("parameter"), LinkChanges: linkChanges(c)})
	if err != nil {
		return h.refuse(c, err, h.showNewLink)
	}
	return h.redirect(c, subscribers.LinkURL(link), i18n.T("The link is ready to share."))
}

func (h *Handler) pathLink(c echo.Context) (source.Link, error) {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return source.Link{}, err
	}
	id, err := route.ID(c, "id")
	if err != nil {
		return source.Link{}, err
	}
	return h.Sources.Link(ctx(c), actor(c), botID, id)
}

func (h *Handler) showLink(c echo.Context) error {
	link, err := h.pathLink(c)
	if err != nil {
		return err
	}
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.Link(scope, link))
}

func (h *Handler) countLink(c echo.Context) error {
	link, err := h.pathLink(c)
	if err != nil {
		return err
	}
	page, err := h.Sources.List(ctx(c), actor(c), link.BotID, source.Filter{Parameter: link.Parameter}, models.PageRequest{})
	if err != nil {
		return err
	}
	// A link is a source even before anyone has followed it.
	return h.render(c, subscribers.LinkFigures(page.Items[0]))
}

func (h *Handler) editLink(c echo.Context) error {
	link, err := h.pathLink(c)
	if err != nil {
		return err
	}
	if _, err := h.Sources.EditLink(ctx(c), actor(c), link.BotID, link.ID, linkChanges(c)); err != nil {
		return h.refuse(c, err, h.showLink)
	}
	return h.redirect(c, subscribers.LinkURL(link), i18n.T("The link is saved."))
}

func (h *Handler) archiveLink(archived bool) echo.HandlerFunc {
	flash := i18n.T("The link is back.")
	if archived {
		flash = i18n.T("The link is archived.")
	}
	return func(c echo.Context) error {
		link, err := h.pathLink(c)
		if err != nil {
			return err
		}
		if _, err := h.Sources.ArchiveLink(ctx(c), actor(c), link.BotID, link.ID, archived); err != nil {
			return h.refuse(c, err, h.showLink)
		}
		return h.redirect(c, subscribers.LinkURL(link), flash)
	}
}
