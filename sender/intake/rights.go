package intake

import (
	"context"
	"errors"
	"net/http"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
)

// rights says whether the speaker may change the chat's subscription.
type rights int

const (
	rightsUnknown rights = iota
	rightsDenied
	rightsGranted
)

// checkRights asks Telegram about a member of a group, but only if the update would change something.
func (r *Receiver) checkRights(ctx context.Context, b bot.Bot, u update) (rights, error) {
	switch {
	case u.profile.Type == subscriber.Private, u.asChat:
		return rightsGranted, nil
	case !u.request.changes(), u.speaker.Id == 0:
		return rightsDenied, nil
	case b.Disconnected() && u.request.leaves():
		// Telegram cannot be asked, and a stop must not go unheard.
		return rightsGranted, nil
	case b.Disconnected():
		return rightsDenied, nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	credentials, err := r.config.Bots.Credentials(ctx, b.ID)
	if err != nil {
		return rightsUnknown, err
	}
	member, err := r.config.Client.API(credentials).GetChatMemberWithContext(ctx, u.ChatID, u.speaker.Id, nil)
	if refusal, ok := errors.AsType[*gotgbot.TelegramError](err); ok && (refusal.Code == http.StatusBadRequest || refusal.Code == http.StatusForbidden) {
		return rightsDenied, nil
	}
	if err != nil {
		r.config.Log.WarnContext(ctx, "could not check a group's administrator", "bot", b.ID, "error", err)
		return rightsUnknown, err
	}
	if member != nil && (member.GetStatus() == "creator" || member.GetStatus() == "administrator") {
		return rightsGranted, nil
	}
	return rightsDenied, nil
}
