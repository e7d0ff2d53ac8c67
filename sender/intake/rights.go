package intake

import (
	"context"
	"errors"
	"slices"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/telegram"
)

// rights says whether the speaker may change the chat's subscription.
type rights int

const (
	// rightsUnknown means that Telegram did not answer, and may the next time.
	rightsUnknown rights = iota
	// rightsWithheld means that Telegram refused to say.
	rightsWithheld
	rightsDenied
	rightsGranted
)

var errRightsWithheld = errors.New("Telegram refused to say whether it comes from an administrator of its group")

// mayChange gives an opt-out the benefit of the doubt: a stop must not go unheard, and an administrator can undo it.
func (x *exchange) mayChange() bool {
	return x.rights == rightsGranted || x.rights != rightsDenied && x.update.request.leaves()
}

// isRefused reports whether the request needs a right that the speaker is not known to have.
func (x *exchange) isRefused() bool { return x.update.request.changes() && !x.mayChange() }

// putOff reports whether the program that forwarded the update must do so again.
// Sluice sends no reply that could ask the person to.
func (x *exchange) putOff() bool {
	return x.replyMode == silent && x.rights == rightsUnknown && x.isRefused()
}

// checkRights settles the rights of each update's speaker. It asks Telegram about
// a member of a group, but only if the update would change something. After an
// error Telegram was not asked, and the updates must be offered again.
func (r *Receiver) checkRights(ctx context.Context, b bot.Bot, batch ...*exchange) error {
	var toAsk []*exchange
	for _, x := range batch {
		if x.rights = evidentRights(b, x.update); x.rights == rightsUnknown {
			toAsk = append(toAsk, x)
		}
	}
	r.checkTappers(ctx, b, batch)
	err := r.callEach(ctx, b, toAsk, "could not check a group's administrator", func(api *gotgbot.Bot, x *exchange) error {
		err := telegram.Retry(ctx, func() (err error) {
			x.rights, err = askRights(ctx, api, x.update)
			return err
		})
		// To forward it again would not help, and no reply tells the person, so it is kept among the failed.
		if x.rights == rightsWithheld && x.replyMode == silent && x.isRefused() {
			x.update.unusable = errRightsWithheld
		}
		return err
	})
	// A token that this process cannot open will not open the next time either, and a stop must not wait for it.
	if models.CodeOf(err) != "" {
		return nil
	}
	return err
}

func evidentRights(b bot.Bot, u update) rights {
	switch {
	case u.profile.Type == subscriber.Private, u.asChat:
		return rightsGranted
	// Anyone may start the bot, but a link's tags change the chat.
	case !u.request.changes() && u.request.startParameter() == "", !u.concernsChat(), u.speaker.Id == 0:
		return rightsDenied
	case b.Disconnected():
		return rightsWithheld
	}
	return rightsUnknown
}

// askRights turns to the list of administrators if Telegram does not describe one
// member, which it must do only for a bot that is an administrator itself.
func askRights(ctx context.Context, api *gotgbot.Bot, u update) (rights, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	member, memberErr := api.GetChatMemberWithContext(ctx, u.ChatID, u.speaker.Id, nil)
	switch {
	case memberErr == nil && member != nil:
		return grantedIf(member.GetStatus() == "creator" || member.GetStatus() == "administrator"), nil
	case telegram.IsFlood(memberErr):
		return rightsUnknown, memberErr
	}
	admins, err := api.GetChatAdministratorsWithContext(ctx, u.ChatID, nil)
	switch {
	case telegram.IsRefusal(err) && telegram.IsRefusal(memberErr):
		return rightsWithheld, err
	case telegram.IsRefusal(err):
		return rightsUnknown, memberErr
	case err != nil:
		return rightsUnknown, err
	}
	return grantedIf(slices.ContainsFunc(admins, func(admin gotgbot.ChatMember) bool { return admin.GetUser().Id == u.speaker.Id })), nil
}

func grantedIf(isAdministrator bool) rights {
	if isAdministrator {
		return rightsGranted
	}
	return rightsDenied
}
