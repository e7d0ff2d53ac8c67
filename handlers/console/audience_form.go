package console

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/views/parts"
)

// audienceFields fills parts.AudienceFields: with stored, and with what was changed in a refused form.
func (h *Handler) audienceFields(c echo.Context, botID int64, stored audience.Definition) (props parts.AudienceFieldsProps, err error) {
	props.Definition = stored
	if form := c.Request().PostForm; form.Has("audience.topic") {
		props.Definition, props.CopiedSegmentID = stored.WithEdits(typedAudience(form), actor(c).Seen), audienceio.ChosenID(form.Get("audience.copied_segment_id"))
	}
	if props.RuleEditorProps, err = h.ruleEditor(c, botID); err != nil {
		return props, err
	}
	props.Topics, err = h.Bots.Topics(ctx(c), actor(c), botID)
	return props, err
}

func (h *Handler) ruleEditor(c echo.Context, botID int64) (props parts.RuleEditorProps, err error) {
	props.BotID = botID
	if props.Attributes, err = h.Audience.AttributeNames(ctx(c), actor(c), botID); err != nil {
		return props, err
	}
	props.Earlier, err = h.Audience.EarlierBroadcasts(ctx(c), actor(c), botID)
	return props, err
}

// savedSegments returns the segments to offer in parts.AudienceFields.
func (h *Handler) savedSegments(c echo.Context, botID int64) ([]audience.Segment, error) {
	page, err := h.Audience.Segments(ctx(c), actor(c), botID, models.PageRequest{Limit: 1000})
	return page.Items, err
}

// audienceFromForm reads parts.AudienceFields. It checks nothing: the use case does.
func audienceFromForm(c echo.Context) audience.Definition {
	form := c.Request().PostForm
	// Until the page has copied a chosen segment in, the fields hold what that replaces.
	if chosen := audienceio.ChosenID(form.Get("audience.segment_id")); chosen != 0 && chosen != audienceio.ChosenID(form.Get("audience.copied_segment_id")) {
		return audience.Definition{SegmentID: chosen}
	}
	return typedAudience(form)
}

func typedAudience(form url.Values) audience.Definition {
	return audience.Definition{
		Topic:     form.Get("audience.topic"),
		Languages: audienceio.TypedValues(form.Get("audience.languages")),
		Include:   audienceio.Rules(form, "include"),
		Exclude:   audienceio.Rules(form, "exclude"),
	}
}

func (h *Handler) estimateAudience(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	definition := audienceFromForm(c)
	// A draft's form names the draft, whose sheet narrows whatever is typed.
	if id := audienceio.ChosenID(c.FormValue("narrowed_by")); id != 0 {
		b, err := h.Broadcasts.Get(ctx(c), actor(c), id)
		if err != nil {
			return err
		}
		definition.SheetID = b.Audience.SheetID
	}
	estimate, err := h.Audience.Estimate(ctx(c), actor(c), botID, definition)
	if models.CodeOf(err) == models.CodeInvalid {
		return h.render(c, parts.AudienceProblem(models.MessageOf(err)))
	}
	if err != nil {
		return err
	}
	return h.render(c, parts.AudienceEstimate(estimate, definition.SheetID != 0))
}
