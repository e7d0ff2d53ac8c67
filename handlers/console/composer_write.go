package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/views"
)

// savedVersion is a version to start from. Number 0 is the blank page of a new draft.
func (h *Handler) savedVersion(c echo.Context, id int64, number int) (broadcast.Version, error) {
	if number == 0 {
		blank := content.Content{DefaultLanguage: "en", Variants: map[string]content.Variant{"en": {}}}
		return broadcast.Version{Version: content.Version{Content: blank}}, nil
	}
	return h.Broadcasts.Version(ctx(c), actor(c), id, number)
}

// composerProps describes work, or the newest version if that is nil.
func (h *Handler) composerProps(c echo.Context, id int64, work *composerWork) (p views.ComposerProps, err error) {
	if p.Broadcast, err = h.Broadcasts.Get(ctx(c), actor(c), id); err != nil {
		return p, err
	}
	if p.Newest, err = h.savedVersion(c, id, p.Broadcast.Version); err != nil {
		return p, err
	}
	if work == nil {
		work = &composerWork{Content: p.Newest.Content, Base: p.Newest.Number, Showing: p.Newest.Content.DefaultLanguage}
	}
	p.Work, p.Unsaved = views.ComposerWork(*work), !work.equals(p.Newest.Content)
	if p.Files, err = h.Contents.Describe(ctx(c), actor(c), work.Media); err != nil {
		return p, err
	}
	return p, h.fillIn(c, &p)
}

func (h *Handler) showComposer(c echo.Context, id int64) error {
	p, err := h.composerProps(c, id, nil)
	if err != nil {
		return err
	}
	return h.render(c, views.Composer(p))
}

func (h *Handler) postComposer(c echo.Context, id int64) error {
	work, err := readWork(c)
	if err != nil {
		return err
	}
	var change views.ComposerChange
	if (&echo.DefaultBinder{}).BindBody(c, &change) != nil {
		return errDamagedWork
	}
	if change.Verb == "" {
		return h.saveWork(c, id, work)
	}
	if change.Verb == views.ComposerRecover {
		return h.recoverWork(c, id, work)
	}
	refusal := work.apply(change)
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	if refusal != nil {
		p.AddingLanguage = change.Verb == views.ComposerAddLanguage
		return h.refuseWork(c, refusal, p)
	}
	return h.render(c, views.Composer(p))
}

func (h *Handler) refuseWork(c echo.Context, refusal error, p views.ComposerProps) error {
	return h.refuse(c, refusal, func(c echo.Context) error { return h.render(c, views.Composer(p)) })
}

func (h *Handler) saveWork(c echo.Context, id int64, work composerWork) error {
	saved, refusal := h.Broadcasts.Save(ctx(c), actor(c), id, work.Content, &work.Base)
	if refusal == nil {
		next := views.BroadcastWritePage
		if c.FormValue("then") == "continue" {
			next = views.BroadcastAudiencePage
		}
		if saved.Status != broadcast.Draft && c.FormValue("then") == "continue" {
			next = views.BroadcastPreviewPage
		}
		if saved.Version == work.Base {
			return h.redirect(c, next.URL(id), fmt.Sprintf("Nothing has changed since version %d.", saved.Version))
		}
		return h.redirect(c, next.URL(id), fmt.Sprintf("Saved as version %d.", saved.Version))
	}
	work.turnTo(refusal)
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	if models.CodeOf(refusal) == models.CodeConflict && p.Newest.Number != work.Base {
		if p.Conflict, err = h.Contents.Compare(ctx(c), actor(c), p.Newest.Content, work.Content); err != nil {
			return err
		}
	}
	return h.refuseWork(c, refusal, p)
}

// recoverWork draws what the browser kept of an earlier visit, unless nothing in it is new.
func (h *Handler) recoverWork(c echo.Context, id int64, work composerWork) error {
	base, err := h.savedVersion(c, id, work.Base)
	if err != nil {
		return err
	}
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	if p.Recovered = p.Unsaved && !work.equals(base.Content); !p.Recovered {
		return h.showComposer(c, id)
	}
	return h.render(c, views.Composer(p))
}
