package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/views"
)

func (h *Handler) composerBroadcast(c echo.Context) (broadcast.Broadcast, error) {
	id, err := route.ID(c, "id")
	if err != nil {
		return broadcast.Broadcast{}, err
	}
	return h.Broadcasts.Get(ctx(c), actor(c), id)
}

func (h *Handler) showComposer(c echo.Context) error {
	b, err := h.composerBroadcast(c)
	if err != nil {
		return err
	}
	work := composerWork{Base: b.Version, Content: content.Content{DefaultLanguage: "en", Variants: map[string]content.Variant{"en": {}}}}
	if b.Version > 0 {
		newest, err := h.Broadcasts.Version(ctx(c), actor(c), b.ID, b.Version)
		if err != nil {
			return err
		}
		work.Content = newest.Content
	}
	work.Showing = work.DefaultLanguage
	return h.render(c, views.Composer(views.ComposerProps{Broadcast: b, Work: views.ComposerWork(work)}))
}

func (h *Handler) postComposer(c echo.Context) error {
	b, err := h.composerBroadcast(c)
	if err != nil {
		return err
	}
	work, err := readWork(c)
	if err != nil {
		return err
	}
	if verb := c.FormValue("change"); verb != "" {
		err = work.apply(views.ComposerChange{Verb: views.ComposerVerb(verb)})
	} else if b, err = h.Broadcasts.Save(ctx(c), actor(c), b.ID, work.Content, &work.Base); err == nil {
		next := "write"
		if c.FormValue("then") == "continue" {
			next = "audience"
		}
		return h.redirect(c, fmt.Sprintf("/broadcasts/%d/%s", b.ID, next), fmt.Sprintf("Saved as version %d.", b.Version))
	}
	return h.refuse(c, err, func(c echo.Context) error {
		b, err := h.composerBroadcast(c)
		if err != nil {
			return err
		}
		return h.render(c, views.Composer(views.ComposerProps{Broadcast: b, Work: views.ComposerWork(work)}))
	})
}
