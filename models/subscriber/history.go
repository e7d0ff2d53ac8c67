package subscriber

import (
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models/i18n"
)

// HistoryKind is what happened to a subscriber.
type HistoryKind string

// The kinds of entry.
const (
	HistorySubscribed   HistoryKind = "subscribed"
	HistoryUnsubscribed HistoryKind = "unsubscribed"
	HistoryOptedOut     HistoryKind = "opted_out"
	HistoryBlocked      HistoryKind = "blocked"
	HistoryUnreachable  HistoryKind = "unreachable"
	HistoryRestored     HistoryKind = "restored"
	HistoryChanged      HistoryKind = "changed"
	HistoryMoved        HistoryKind = "moved"
	HistoryStarted      HistoryKind = "started"
)

// historyKind is the kind of entry that leads to this reach.
func (r Reach) historyKind() HistoryKind {
	if r == Reachable {
		return HistoryRestored
	}
	return HistoryKind(r)
}

// Source is where a change came from.
type Source string

// The sources.
const (
	SourceCommand  Source = "command"
	SourceButton   Source = "button"
	SourceTelegram Source = "telegram"
	SourceDelivery Source = "delivery"
	SourceImport   Source = "import"
	SourceAPI      Source = "api"
	SourceSupport  Source = "support"
	// These two change only tags and attributes.
	SourceConsole Source = "console"
	SourceBulk    Source = "bulk"
)

// HistoryEntry is one line of a subscriber's history.
type HistoryEntry struct {
	At   time.Time   `json:"at"`
	Kind HistoryKind `json:"kind"`
	// Topic is a key, for subscribing and unsubscribing.
	Topic  string `json:"topic"`
	Source Source `json:"source"`
	// Note is the consent note, what changed, the cause, or a start's parameter, as it is stored. People read Detail.
	Note string `json:"note"`
	// Undo marks an entry that undoes an import.
	Undo bool `json:"-"`
	// TakenByImport marks one that meets TakenByImportSQL.
	TakenByImport bool `json:"-"`
}

// Summary tells the entry in a few words.
func (e HistoryEntry) Summary() i18n.Text {
	switch e.Kind {
	case HistorySubscribed:
		return i18n.T("Subscribed to %s", e.Topic)
	case HistoryUnsubscribed:
		if e.TakenByImport {
			return i18n.T("Removed from %s", e.Topic)
		}
		return i18n.T("Unsubscribed from %s", e.Topic)
	case HistoryOptedOut:
		if e.Topic == "" {
			return i18n.T("Opted out of every topic")
		}
		return i18n.T("Opted out of %s", e.Topic)
	case HistoryBlocked:
		return i18n.T("Blocked or removed the bot")
	case HistoryUnreachable:
		return i18n.T("Became unreachable")
	case HistoryRestored:
		return i18n.T("Can be reached again")
	case HistoryStarted:
		return i18n.T("Started the bot by a link")
	case HistoryMoved:
		return i18n.T("Became a supergroup")
	default:
		if e.Undo && takenBackForm.MatchString(e.Note) {
			return i18n.T("A file's word that they left was taken back")
		}
		return i18n.T("Details changed")
	}
}

// TakenByImportSQL is the condition for an entry, e, by which a mirror or an undo ended a subscription. Nobody chose to leave.
const TakenByImportSQL = `(e.kind = 'unsubscribed' AND e.import_id IS NOT NULL AND e.note <> replace('` + importNote + `', '%d', e.import_id::text))`

// History returns what happened to a chat, newest first; nothing for a stranger.
func History(tx *gorm.DB, botID, chatID int64) ([]HistoryEntry, error) {
	entries := []HistoryEntry{}
	err := tx.Raw(`
		SELECT e.at, e.kind, COALESCE(t.key, '') AS topic, e.source, e.undo, `+TakenByImportSQL+` AS taken_by_import,
			CASE WHEN e.kind = 'subscribed' AND e.import_id IS NOT NULL AND NOT e.undo THEN i.consent ELSE e.note END AS note
		FROM subscribers s JOIN subscriber_events e ON e.subscriber_id = s.id
		LEFT JOIN topics t ON t.id = e.topic_id LEFT JOIN imports i ON i.id = e.import_id
		WHERE s.bot_id = ? AND s.chat_id = ? ORDER BY e.id DESC`, botID, chatID).Scan(&entries).Error
	if err != nil {
		return nil, fmt.Errorf("read the history of a chat: %w", err)
	}
	return entries, nil
}

// TableAt rebuilds, from the history, the columns of subscribers that an audience reads.
// The details at a moment are those that the first change after it replaced.
// Names have no history.
func TableAt(moment time.Time) clause.Expr {
	return gorm.Expr(`(
		SELECT now.id, now.bot_id, now.chat_id, now.first_name, now.last_name, now.username, now.created_at, NULL::timestamptz AS restored_at,
			COALESCE(next.before ->> 'language', now.language) AS language,
			COALESCE(next.before ->> 'chat_type', now.chat_type) AS chat_type,
			COALESCE(next.before -> 'attributes', now.attributes) AS attributes,
			CASE WHEN next.before IS NULL THEN now.tags ELSE ARRAY(SELECT jsonb_array_elements_text(next.before -> 'tags')) END AS tags,
			CASE WHEN next.before IS NULL THEN now.source ELSE COALESCE(next.before ->> 'source', '') END AS source,
			COALESCE(NULLIF(last.kind, 'restored'), 'ok') AS reach, last.at AS reach_since
		FROM subscribers now
		LEFT JOIN LATERAL (
			SELECT before FROM subscriber_events
			WHERE subscriber_id = now.id AND before IS NOT NULL AND at > ? ORDER BY id LIMIT 1) next ON true
		LEFT JOIN LATERAL (
			SELECT kind, at FROM subscriber_events
			WHERE subscriber_id = now.id AND kind IN ('blocked', 'unreachable', 'restored') AND at <= ? ORDER BY id DESC LIMIT 1) last ON true)`,
		moment, moment)
}
