package audience

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Standing says whether a chat was in an audience and, if not, why.
type Standing struct {
	Included bool `json:"included"`
	Exclusion
	// Since is when the chat unsubscribed or went out of reach, for those causes.
	Since *time.Time `json:"since"`
	// Language is the one that the chat had at the time.
	Language string `json:"language"`
	// Partial says that a rule was not tried, since retention has removed the deliveries that it asks about.
	Partial bool `json:"-"`
}

// Explain gives a chat's standing in a resolved definition at a past moment. It
// reads the history, so the answer stays the same whatever the chat does later.
func Explain(tx *gorm.DB, botID int64, d Definition, chatID int64, asOf time.Time) (Standing, error) {
	q, err := newQuery(tx, botID, d, &asOf)
	if err != nil {
		return Standing{}, err
	}
	if chatID, err = subscriber.CurrentChatID(tx, botID, chatID); err != nil {
		return Standing{}, err
	}
	q.definition.Include = slices.DeleteFunc(slices.Clone(d.Include), q.isForgotten)
	q.definition.Exclude = slices.DeleteFunc(slices.Clone(d.Exclude), q.isForgotten)
	chat := gorm.Expr(`? AND chat_id = ?`, q.subscribers(), chatID)
	type result struct {
		FailedCheck       int
		Language          string
		Since, ReachSince *time.Time
	}
	row, found, err := models.ReadOne[result](tx.Raw(`SELECT ? AS failed_check, s.language, m.since, s.reach_since FROM ?`,
		q.failedCheck(), q.withSubscriptionThen(q.from(chat, fewChats), fewChats)))
	if err != nil {
		return Standing{}, fmt.Errorf("explain the audience: %w", err)
	}
	if !found {
		return Standing{Exclusion: stranger}, nil
	}
	standing := Standing{Included: row.FailedCheck == included, Language: row.Language, Partial: len(q.definition.rules()) < len(d.rules())}
	if !standing.Included {
		standing.Exclusion = q.checks(q.meets)[row.FailedCheck].Exclusion
	}
	switch standing.Cause {
	case CauseUnsubscribed:
		standing.Since = row.Since
	case CauseBlocked, CauseUnreachable:
		standing.Since = row.ReachSince
	case CauseNotInSheet:
		standing.Exclusion, err = whyNotInSheet(tx, d.SheetID, chatID, standing.Exclusion)
	default:
	}
	return standing, err
}

func (q query) isForgotten(group Rule) bool {
	return slices.ContainsFunc(group.Alternatives(), func(r Rule) bool { return q.earlier[r.BroadcastID].forgets(r) })
}

var stranger = Exclusion{CauseStranger, i18n.T("Not known to this bot"), i18n.T("not known to this bot")}

// subscribers is a query of the bot's subscribers, as they were at asOf if that is set.
func (q query) subscribers() sql {
	if q.asOf == nil {
		return gorm.Expr(`SELECT * FROM subscribers WHERE bot_id = ?`, q.botID)
	}
	return gorm.Expr(`SELECT *, ARRAY(SELECT topic_id FROM ? m WHERE active) AS topic_ids, ? AS wrote_at FROM ? s WHERE bot_id = ?`,
		subscriptionsAt(*q.asOf), subscriber.WroteAsOf(*q.asOf), subscriber.TableAt(*q.asOf), q.botID)
}

// withSubscriptionThen is withSubscription for those of subscribers.
func (q query) withSubscriptionThen(from sql, size reading) sql {
	if q.asOf == nil {
		return q.withSubscription(from, size)
	}
	return gorm.Expr(`? LEFT JOIN LATERAL ? m ON m.topic_id = ?`, from, subscriptionsAt(*q.asOf), q.topicID)
}

// subscriptionsAt rebuilds the subscriptions of the subscriber s.
func subscriptionsAt(moment time.Time) sql {
	return gorm.Expr(`(
		SELECT DISTINCT ON (topic_id) topic_id, subscriber_id, kind = 'subscribed' AS active, at AS since
		FROM subscriber_events WHERE subscriber_id = s.id AND topic_id IS NOT NULL AND at <= ? ORDER BY topic_id, id DESC)`, moment)
}
