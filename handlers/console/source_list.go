package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/source"
	"example.com/sluice/views/subscribers"
)

func (h *Handler) showSources(c echo.Context) error {
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.Sources(subscribers.SourcesProps{Scope: scope, Query: c.QueryParams()}))
}

func (h *Handler) countSources(c echo.Context) error {
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	filter, request, err := filteredTablePage[source.Filter](c)
	if err != nil {
		return err
	}
	page, err := h.Sources.List(ctx(c), actor(c), scope.Bot.ID, filter, request)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.SourceList(subscribers.SourcesProps{Scope: scope, Query: c.QueryParams()}, page))
}
