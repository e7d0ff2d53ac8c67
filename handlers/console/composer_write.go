package console

import (
	"errors"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/composer"
	"example.com/sluice/views/parts"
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
func (h *Handler) composerProps(c echo.Context, id int64, work *composerWork) (p composer.Props, err error) {
	if p.Broadcast, err = h.Broadcasts.Get(ctx(c), actor(c), id); err != nil {
		return p, err
	}
	if p.Newest, err = h.savedVersion(c, id, p.Broadcast.Version); err != nil {
		return p, err
	}
	if work == nil {
		work = &composerWork{Content: p.Newest.Content, Base: p.Newest.Number}
		work.Showing, _ = work.Variant(c.QueryParam("language"))
	}
	if work.produced(p.Newest.Version, c.FormValue("unanswered")) {
		work.Base = p.Newest.Number
	}
	base := p.Newest
	if work.Base != base.Number {
		if base, err = h.savedVersion(c, id, work.Base); err != nil {
			return p, err
		}
	}
	p.Work, p.Unsaved = composer.Work(*work), !work.equals(base.Content)
	if p.Slips, err = h.Broadcasts.Slips(ctx(c), actor(c), id, work.Content); err != nil {
		return p, err
	}
	if p.Files, err = h.Contents.Describe(ctx(c), actor(c), work.Media); err != nil {
		return p, err
	}
	return p, h.fillIn(c, &p)
}

func (h *Handler) showComposer(c echo.Context, id int64) error {
	p, err := h.composerProps(c, id, nil)
	if err == nil {
		err = h.fillInFromRow(c, &p)
	}
	if err != nil {
		return err
	}
	return h.render(c, composer.Page(p))
}

func (h *Handler) postComposer(c echo.Context, id int64) error {
	work, err := readWork(c.Request().PostForm)
	if err != nil {
		return err
	}
	var change composer.Change
	if (&echo.DefaultBinder{}).BindBody(c, &change) != nil {
		return errDamagedWork
	}
	if change.Verb == "" {
		return h.saveWork(c, id, work)
	}
	if change.Verb == composer.Recover {
		return h.recoverWork(c, id, work)
	}
	refusal := work.apply(change)
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	if refusal != nil {
		p.AddingLanguage = change.Verb == composer.AddLanguage
		return h.refuseWork(c, refusal, p)
	}
	return h.render(c, composer.Page(p))
}

func (h *Handler) refuseWork(c echo.Context, refusal error, p composer.Props) error {
	return h.refuse(c, refusal, func(c echo.Context) error { return h.render(c, composer.Page(p)) })
}

func (h *Handler) saveWork(c echo.Context, id int64, work composerWork) error {
	author, postedBase := actor(c), work.Base
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	if work.Base != postedBase {
		// The newest version is this author's own earlier save, so it is no conflict.
		author.Seen = p.Work.Facts().Seen()
	}
	saved, refusal := h.Broadcasts.Save(ctx(c), author, id, work.Content, &work.Base)
	if refusal != nil {
		return h.refuseSave(c, id, work, refusal)
	}
	outcome := i18n.T("Saved as version %d.", saved.Version)
	if saved.Version == work.Base {
		outcome = i18n.T("Nothing has changed since version %d.", saved.Version)
	}
	switch goOn := c.FormValue("then") == "continue"; {
	case goOn && saved.Status == outbox.BroadcastDraft:
		return h.redirect(c, parts.BroadcastAudiencePage.URL(id), outcome)
	case goOn:
		return h.redirect(c, parts.BroadcastPreviewPage.URL(id), outcome)
	}
	work.Base = saved.Version
	if p, err = h.composerProps(c, id, &work); err != nil {
		return err
	}
	p.Saved = outcome
	return h.render(c, composer.Page(p))
}

func (h *Handler) refuseSave(c echo.Context, id int64, work composerWork, refusal error) error {
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	if models.CodeOf(refusal) == models.CodeConflict && p.Newest.Number != work.Base {
		refusal = models.Conflict("%s saved version %d while you were editing.", p.Newest.Author, p.Newest.Number)
		if p.Newest.Author == actor(c).Name {
			refusal = models.Conflict("You saved version %d elsewhere while this was open.", p.Newest.Number)
		}
		if p.Conflict, err = h.Contents.Compare(ctx(c), actor(c), p.Newest.Content, work.Content); err != nil {
			return err
		}
	}
	p.Refusal, _ = errors.AsType[*models.Error](refusal)
	return h.refuseWork(c, refusal, p)
}

// recoverWork draws what the browser kept of an earlier visit, unless nothing in it is new.
func (h *Handler) recoverWork(c echo.Context, id int64, work composerWork) error {
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	if p.Recovered = p.Unsaved; !p.Recovered {
		return h.showComposer(c, id)
	}
	return h.render(c, composer.Page(p))
}
