package console

import (
	"context"
	"strconv"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/models/tagging"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/subscribers"
)

// taggingsShown is how many changes in bulk a page has, so that the tags stay in sight below them.
const taggingsShown = 5

func (h *Handler) listTags(c echo.Context) (err error) {
	props := subscribers.TagsProps{Search: c.QueryParam("search"), After: c.QueryParam("after")}
	if props.Scope, err = h.audienceScope(c); err != nil {
		return err
	}
	botID := props.Scope.Bot.ID
	if props.Taggings, err = h.Taggings.List(ctx(c), actor(c), botID, models.PageRequest{After: props.After, Limit: taggingsShown}); err != nil {
		return err
	}
	page := func(c echo.Context) error { return h.render(c, subscribers.Tags(props)) }
	if props.Tags, err = h.Subscribers.Tags(ctx(c), actor(c), botID, props.Search); err != nil {
		return h.refuse(c, err, page)
	}
	return page(c)
}

func (h *Handler) showBulkTags(c echo.Context) (err error) {
	props := subscribers.BulkTagsProps{Asked: audienceio.Selection(c), Remove: c.QueryParam("remove_tags")}
	if props.Scope, err = h.audienceScope(c); err != nil {
		return err
	}
	botID := props.Scope.Bot.ID
	if props.Selection, err = h.Audience.Select(ctx(c), actor(c), botID, props.Asked); err != nil {
		return err
	}
	// Counting may read every subscriber, so the page comes first and then asks for it.
	if fromHTMX(c) || wasRefused(c) {
		count, err := h.Audience.CountSelection(ctx(c), actor(c), botID, props.Selection)
		if err != nil {
			return err
		}
		props.Count = &count
	}
	if props.Known, err = h.Subscribers.Tags(ctx(c), actor(c), botID, ""); err != nil {
		return err
	}
	return h.render(c, subscribers.BulkTags(props))
}

func (h *Handler) startTagging(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	count, _ := strconv.ParseInt(c.FormValue("subscribers"), 10, 64) // Zero is refused, with the real count.
	_, err = h.Taggings.Start(ctx(c), actor(c), botID, tagging.Request{
		Selection: audienceio.Selection(c), Subscribers: count, Key: string(formKey(c)),
		Add: subscriber.TypedTags(c.FormValue("add_tags")), Remove: subscriber.TypedTags(c.FormValue("remove_tags")),
	})
	if err != nil {
		return h.refuse(c, err, h.showBulkTags)
	}
	return h.redirect(c, parts.AudienceURL(botID, "tags"), i18n.Text{})
}

func (h *Handler) cancelTagging(c echo.Context) error { return h.steerTagging(c, h.Taggings.Cancel) }

func (h *Handler) undoTagging(c echo.Context) error { return h.steerTagging(c, h.Taggings.Undo) }

func (h *Handler) steerTagging(c echo.Context, useCase func(ctx context.Context, actor account.Actor, botID, id int64) (tagging.Tagging, error)) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	if _, err := useCase(ctx(c), actor(c), botID, id); err != nil {
		return h.refuse(c, err, h.listTags)
	}
	return h.redirect(c, parts.AudienceURL(botID, "tags"), i18n.Text{})
}
