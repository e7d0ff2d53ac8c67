package subscriber

import (
	"fmt"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const (
	// MaxSourceLength is twice what a link can carry. Only a typed parameter is longer, and is cut.
	MaxSourceLength = 128
	// startsKept is how many of a chat's latest starts stay in its history, beside the one that gave it its source.
	startsKept = 50
)

// These say when the chat sent the parameters that are its source and its last source. One from a file has no such time.
const (
	subjectSource     subject = "source"
	subjectLastSource subject = "last_source"
)

// ParseSource reads a source that the team names. Its case is kept, since Telegram's parameters differ by it.
func ParseSource(field, typed string) (string, error) {
	return models.OptionalText(field, i18n.T("source"), typed, MaxSourceLength)
}

// Started records the parameter of a /start. The earliest is the chat's source and the
// latest its last source, in whatever order they arrive. A source from a file is earlier than all.
func (e *Editor) Started(parameter string) {
	if e.start = strings.TrimSpace(models.Storable(parameter, MaxSourceLength)); e.start == "" {
		return
	}
	if e.row.Source == "" || e.row.Choices.newerThan(subjectSource, e.at) {
		e.row.Source, e.row.Choices[subjectSource] = e.start, e.at
	}
	if e.choose(subjectLastSource) {
		e.row.LastSource = e.start
	}
}

// keepStart adds an edit's start to the history. That entry tells of the change
// of sources, so it returns the former row with that change made.
func (chat *lockedChat) keepStart(e *Editor) row {
	was := chat.row
	if e.start == "" {
		return was
	}
	entry := newEntry{SubscriberID: was.ID, At: e.now, Kind: HistoryStarted, Source: e.origin.Source, Note: e.start}
	if was.Source != e.row.Source {
		entry.Before = was.pastDetails()
	}
	chat.history = append(chat.history, entry)
	chat.startedAgain = chat.startedAgain || !chat.placeholder
	was.Source, was.LastSource = e.row.Source, e.row.LastSource
	return was
}

// pruneStarts keeps a chat from growing its history without bound. Look up needs the entries that changed a source.
func pruneStarts(tx *gorm.DB, subscriberIDs []int64) error {
	if len(subscriberIDs) == 0 {
		return nil
	}
	return models.ExecLater(tx, "forget old starts", `
		DELETE FROM subscriber_events e WHERE subscriber_id = ANY(?::bigint[]) AND kind = 'started' AND before IS NULL AND id < (
			SELECT id FROM subscriber_events WHERE subscriber_id = e.subscriber_id AND kind = 'started' ORDER BY id DESC OFFSET ? LIMIT 1)`,
		models.Array(subscriberIDs), startsKept-1)
}

// mergeSources gives a group that is merged with its supergroup the earlier source of the two, and the later last source.
func (r *row) mergeSources(group, supergroup row) {
	first, last := group, supergroup
	if group.Source == "" || supergroup.Source != "" && group.Choices.newerThan(subjectSource, supergroup.Choices[subjectSource]) {
		first = supergroup
	}
	if supergroup.LastSource == "" || group.Choices.newerThan(subjectLastSource, supergroup.Choices[subjectLastSource]) {
		last = group
	}
	r.Source, r.LastSource = first.Source, last.LastSource
	if delete(r.Choices, subjectSource); first.Choices.has(subjectSource) {
		r.Choices[subjectSource] = first.Choices[subjectSource]
	}
}

// inheritStay keeps a merge from counting a chat as if it had subscribed only now.
func inheritStay(tx *gorm.DB, earlierID, laterID int64) error {
	err := tx.Exec(`
		UPDATE subscribers s SET (source_joined_at, active_on_day_7, active_on_day_30) = (e.source_joined_at, e.active_on_day_7, e.active_on_day_30)
		FROM subscribers e WHERE s.id = ? AND e.id = ? AND e.source_joined_at < COALESCE(s.source_joined_at, 'infinity')`, laterID, earlierID).Error
	if err != nil {
		return fmt.Errorf("keep when a merged group subscribed: %w", err)
	}
	return nil
}
