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

// checkRights settles the rights of each update's speaker. It asks Telegram about
// a member of a group, but only if the update would change something.
func (r *Receiver) checkRights(ctx context.Context, b bot.Bot, batch ...*conversation) {
	var toAsk []*conversation
	for _, c := range batch {
		if c.rights = evidentRights(b, c.update); c.rights == rightsUnknown {
			toAsk = append(toAsk, c)
		}
	}
	r.callEach(ctx, b, toAsk, "could not check a group's administrator", func(ctx context.Context, api *gotgbot.Bot, c *conversation) (err error) {
		c.rights, err = askRights(ctx, api, c.update)
		return err
	})
}

func evidentRights(b bot.Bot, u update) rights {
	switch {
	case u.profile.Type == subscriber.Private, u.asChat:
		return rightsGranted
	case !u.request.changes(), u.speaker.Id == 0:
		return rightsDenied
	case b.Disconnected() && u.request.leaves():
		// Telegram cannot be asked, and a stop must not go unheard.
		return rightsGranted
	case b.Disconnected():
		return rightsDenied
	}
	return rightsUnknown
}

func askRights(ctx context.Context, api *gotgbot.Bot, u update) (rights, error) {
	member, err := api.GetChatMemberWithContext(ctx, u.ChatID, u.speaker.Id, nil)
	if refusal, ok := errors.AsType[*gotgbot.TelegramError](err); ok && (refusal.Code == http.StatusBadRequest || refusal.Code == http.StatusForbidden) {
		return rightsDenied, nil
	}
	if err != nil {
		return rightsUnknown, err
	}
	if member != nil && (member.GetStatus() == "creator" || member.GetStatus() == "administrator") {
		return rightsGranted, nil
	}
	return rightsDenied, nil
}

// putOff reports whether the program that forwarded the update must do so again.
// Sluice sends no reply that could ask the person to.
func (c *conversation) putOff() bool { return c.replyMode == silent && c.rights == rightsUnknown }
