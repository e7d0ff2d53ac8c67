package intake

import (
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

const (
	// maxOffers is how often an update may meet an error that should pass, before that counts as lasting.
	maxOffers = 4
	// maxOffersRemembered bounds the counts. To forget one only gives its update more tries.
	maxOffersRemembered = 10_000
)

// The beginnings of PostgreSQL's error codes that say nothing against an update.
var (
	// serverTrouble is a lack of resources, a shutdown or a failing disk, and is waited out for ever.
	// models.OutageOf will not do: it lacks some of these, and has class 08, which one update can cause.
	serverTrouble = []string{"53", "57P", "58"}
	// mishaps often pass, but can also be an update's own fault.
	mishaps = []string{
		// A deadlock, a lock that was not to be had, or a statement that was cancelled.
		"40", "55", "57",
		// A prepared statement that a migration or a pooler has outdated.
		"0A", "26", "42P05",
		// An error of a pooler, or within the server.
		"08", "XX",
	}
)

func hasCode(err error, beginnings []string) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.ContainsFunc(beginnings, func(beginning string) bool { return strings.HasPrefix(pgErr.Code, beginning) })
}

// isStatementError reports whether the database answered, and refused a statement.
func isStatementError(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.SeverityUnlocalized == "ERROR"
}

type updateOfBot struct{ botID, updateID int64 }

// mayPass reports whether an update that failed should be offered again. A lost
// connection needs no mention, since nothing can be stored over it.
func (r *Receiver) mayPass(x *exchange, failure error) bool {
	if hasCode(failure, serverTrouble) {
		return true
	}
	if !hasCode(failure, mishaps) {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.offers) >= maxOffersRemembered {
		clear(r.offers)
	}
	update := updateOfBot{x.bot.ID, x.update.ID}
	r.offers[update]++
	return r.offers[update] < maxOffers
}

// keepFailure stores why an update failed. If it was an opt-out, it records that
// alone, without a reply or a profile. Should even that fail, the bot's broadcasts wait for an admin.
func (r *Receiver) keepFailure(tx *gorm.DB, x *exchange) error {
	// A panic's stack is left to the log.
	reason, _, _ := strings.Cut(x.outcome.failure.Error(), "\n")
	if x.optsOut() {
		err := attempt(tx, func(tx *gorm.DB) error {
			_, err := r.applyToChats(tx, []*exchange{x}, (*exchange).applyOptOut)
			return err
		})
		if hasCode(err, serverTrouble) {
			return err
		}
		if err == nil {
			reason = "The opt-out was recorded, but not answered: " + reason
		} else {
			reason = "The opt-out was not recorded: " + reason
			if err := bot.HoldForFailedOptOut(tx, x.bot.ID); err != nil {
				return err
			}
		}
	}
	return subscriber.KeepFailure(tx, x.key, x.update.Update, reason)
}

// optsOut reports whether the update asks to leave, from someone who may.
func (x *exchange) optsOut() bool {
	return x.update.request.leaves() && x.mayChange() && models.PossibleChatID(x.update.ChatID)
}

// applyOptOut is the least that an opt-out needs.
func (x *exchange) applyOptOut(chats *subscriber.LockedChats) ([]outbox.SingleMessage, error) {
	return nil, chats.Edit(x.update.ChatID, x.origin(), func(chat *subscriber.Editor) error {
		x.chat = chat
		var topics []bot.Topic
		if x.update.request.command == commandUnsubscribe {
			var understood bool
			if topics, understood = x.topicsToLeave(); !understood {
				return nil
			}
		}
		if len(topics) == 0 {
			chat.LeaveAll()
		}
		for _, topic := range topics {
			chat.Leave(topic.ID)
		}
		return nil
	})
}
