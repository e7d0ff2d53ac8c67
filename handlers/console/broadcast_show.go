package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

// broadcastPage shows a broadcast's progress, or leads an operator to a draft's next step.
func (h *Handler) broadcastPage(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	progress, err := h.Broadcasts.Progress(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	b, canDraft := progress.Broadcast, actor(c).Can(account.DraftBroadcasts)
	if b.Status == outbox.BroadcastDraft && canDraft {
		if wasRefused(c) {
			return h.confirmPage(c)
		}
		return h.redirect(c, broadcasts.NextStep(b).URL(id), i18n.Text{})
	}
	p := broadcasts.ProgressProps{Progress: progress}
	if p.Shown, err = h.versionOrNone(c, id, b.CurrentVersion()); err != nil {
		return err
	}
	if b.WentOut() {
		if p.Results, err = h.Broadcasts.Results(ctx(c), actor(c), id); err != nil {
			return err
		}
	}
	if canDraft && b.Version > b.SendingVersion && !b.Recalled && !b.AwaitsConfirmation() {
		if p.Newer, err = h.newerVersion(c, b); err != nil {
			return err
		}
	}
	return h.render(c, broadcasts.Progress(p))
}

func (h *Handler) newerVersion(c echo.Context, b broadcast.Broadcast) (*broadcasts.NewerVersion, error) {
	sender, err := h.Bots.Get(ctx(c), actor(c), b.BotID)
	if err != nil {
		return nil, err
	}
	newer := broadcasts.NewerVersion{NeedsApproval: broadcast.NeedsApproval(sender, b.ConfirmedRecipients)}
	if newer.ShownVersion, err = h.versionOrNone(c, b.ID, b.Version); err != nil {
		return nil, err
	}
	newer.Approval, err = h.Broadcasts.Approval(ctx(c), actor(c), b.ID)
	return &newer, err
}

func (h *Handler) broadcastWaves(c echo.Context) error {
	b, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	forecast, err := h.Broadcasts.Forecast(ctx(c), actor(c), b.ID)
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.Waves(b, b.WavesOf(forecast.Forecast), forecast.Audience))
}

// pathBroadcast reads the broadcast that the address names.
func (h *Handler) pathBroadcast(c echo.Context) (broadcast.Broadcast, error) {
	id, err := route.ID(c, "id")
	if err != nil {
		return broadcast.Broadcast{}, err
	}
	return h.Broadcasts.Get(ctx(c), actor(c), id)
}

// versionOrNone reads a version. Number zero, that of an unwritten draft, has no content.
func (h *Handler) versionOrNone(c echo.Context, id int64, number int) (broadcasts.ShownVersion, error) {
	if number == 0 {
		return broadcasts.ShownVersion{}, nil
	}
	version, err := h.Broadcasts.Version(ctx(c), actor(c), id, number)
	if err != nil {
		return broadcasts.ShownVersion{}, err
	}
	files, err := h.Contents.Describe(ctx(c), actor(c), version.Content.Media)
	if err != nil {
		return broadcasts.ShownVersion{}, err
	}
	madeUp, err := h.Broadcasts.ValuesFor(ctx(c), actor(c), id, broadcasts.MadeUpReader)
	return broadcasts.ShownVersion{Version: version.Version, FileNames: content.FileNames(files), MadeUp: madeUp}, err
}

// leaveDraft answers a request for a draft's page once the broadcast is launched.
func (h *Handler) leaveDraft(c echo.Context, b broadcast.Broadcast) error {
	if wasRefused(c) {
		return h.broadcastPage(c)
	}
	return h.redirect(c, parts.BroadcastHomePage.URL(b.ID), i18n.Text{})
}

// wasRefused reports whether the page is drawn to show a refusal, which a redirect would lose.
func wasRefused(c echo.Context) bool { return c.Get(refusedKey) != nil }
