package subscriber

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// row is a row of the subscribers table, as those who change it see it.
type row struct {
	ID               int64      `json:"id"`
	BotID            int64      `json:"bot_id"`
	ChatID           int64      `json:"chat_id"`
	ChatType         ChatType   `json:"chat_type"`
	FirstName        string     `json:"first_name"`
	LastName         string     `json:"last_name"`
	Username         string     `json:"username"`
	Language         string     `json:"language"`
	LanguageInferred bool       `json:"language_inferred"`
	Timezone         string     `json:"timezone"`
	QuietHours       string     `json:"quiet_hours"`
	Attributes       Attributes `json:"attributes" gorm:"serializer:json"`
	Tags             Tags       `json:"tags,omitempty" gorm:"column:tags_json;serializer:json"`
	Source           string     `json:"source,omitempty"`
	LastSource       string     `json:"last_source,omitempty"`
	Choices          choices    `json:"choices" gorm:"serializer:json"`
	Reach            Reach      `json:"reach"`
	RestoredAt       *time.Time `json:"restored_at"`
	WroteAt          *time.Time `json:"wrote_at"`
}

// wholeRowSQL selects what GORM fills a row from. It cannot read an array.
const wholeRowSQL = `*, to_jsonb(tags) AS tags_json`

// lockRow reads a chat's row, and locks it until tx ends.
func lockRow(tx *gorm.DB, botID, chatID int64) (r row, found bool, err error) {
	r, found, err = models.ReadOne[row](tx.Raw(`SELECT `+wholeRowSQL+` FROM subscribers WHERE bot_id = ? AND chat_id = ? FOR UPDATE`, botID, chatID))
	if err != nil {
		return r, false, fmt.Errorf("lock a subscriber: %w", err)
	}
	return r, found, nil
}

func (r row) clone() row {
	r.Attributes, r.Choices = maps.Clone(r.Attributes), maps.Clone(r.Choices)
	return r
}

// changeNote is the stored note of what differs from was, among the details that
// have a history. changeForms reads it back, to show it in other languages.
func (r row) changeNote(was row) string {
	var changes []string
	for _, detail := range []struct{ name, was, is string }{
		{"language", was.Language, r.Language},
		{"time zone", bot.ZoneLabel(was.Timezone), bot.ZoneLabel(r.Timezone)},
		{"quiet hours", was.QuietHours, r.QuietHours},
		{"source", was.Source, r.Source},
	} {
		if detail.is == "" && detail.was != "" {
			changes = append(changes, detail.name+" cleared")
		} else if detail.is != detail.was {
			changes = append(changes, detail.name+" "+detail.is)
		}
	}
	// A chat that is not known to be a channel counts as a group.
	if r.ChatType == Channel && was.ChatType != Channel {
		changes = append(changes, "known to be a channel")
	}
	if !maps.Equal(r.Attributes, was.Attributes) {
		changes = append(changes, "attributes")
	}
	if r.LastSource != was.LastSource && r.LastSource != "" && (r.LastSource != r.Source || r.Source == was.Source) {
		changes = append(changes, "latest source "+r.LastSource)
	}
	for _, tag := range r.Tags.Without(was.Tags) {
		changes = append(changes, tagAddedNote+tag)
	}
	for _, tag := range was.Tags.Without(r.Tags) {
		changes = append(changes, tagRemovedNote+tag)
	}
	return strings.Join(changes, ", ")
}

// revision is a row to write. A note puts the change in the history.
type revision struct {
	row
	Note string `json:"note"`
	// ImportID and Replaced go with the note, so that the import can be undone.
	ImportID int64     `json:"import_id,omitzero"`
	Replaced *replaced `json:"replaced,omitzero"`
	// TopicIDs, unless nil, are the active topics once the subscriptions are saved too.
	// The trigger on those then has no need to write the row again.
	TopicIDs []int64 `json:"topic_ids,omitzero"`
	// AddedTopicID, unless zero, does the same for a writer that has not read the chat's other topics.
	AddedTopicID int64 `json:"added_topic_id,omitzero"`
}

// saveRevisions writes rows that tx has locked.
func saveRevisions(tx *gorm.DB, source Source, revisions []revision) error {
	if len(revisions) == 0 {
		return nil
	}
	return models.ExecLater(tx, "save subscribers", `
		WITH revised AS (
			SELECT (jsonb_populate_record(NULL::subscribers, item)) AS r, item ->> 'note' AS note, (item -> 'added_topic_id')::bigint AS added_topic_id,
				(item -> 'import_id')::bigint AS import_id, item -> 'replaced' AS replaced
			FROM jsonb_array_elements(?::jsonb) item OFFSET 0
		), noted AS (
			INSERT INTO subscriber_events (subscriber_id, kind, source, note, import_id, replaced, before)
			SELECT (r).id, 'changed', ?, note, import_id, replaced, (SELECT `+pastDetailsSQL+` FROM subscribers WHERE id = (r).id)
			FROM revised WHERE note <> ''
		)
		UPDATE subscribers s
		SET (chat_id, chat_type, first_name, last_name, username, language, language_inferred, timezone, quiet_hours,
			attributes, choices, reach, restored_at, wrote_at, tags, source, last_source, topic_ids) =
			((r).chat_id, (r).chat_type, (r).first_name, (r).last_name, (r).username, (r).language, (r).language_inferred,
			(r).timezone, (r).quiet_hours, (r).attributes, (r).choices, (r).reach, (r).restored_at, (r).wrote_at,
			COALESCE((r).tags, '{}'), COALESCE((r).source, ''), COALESCE((r).last_source, ''),
			COALESCE((r).topic_ids, s.topic_ids || array_remove(ARRAY[added_topic_id], NULL)))
		FROM revised WHERE s.id = (r).id`, models.JSON(revisions), source)
}

func (r row) sameDetails(other row) bool {
	return r.FirstName == other.FirstName && r.LastName == other.LastName && r.Username == other.Username && r.Language == other.Language &&
		r.Timezone == other.Timezone && r.QuietHours == other.QuietHours && maps.Equal(r.Attributes, other.Attributes) &&
		slices.Equal(r.Tags, other.Tags) && r.Source == other.Source && r.LastSource == other.LastSource
}

func (r row) nameFacts() models.Facts {
	return models.Facts{{Name: i18n.T("first name"), Value: r.FirstName}, {Name: i18n.T("last name"), Value: r.LastName}, {Name: i18n.T("username"), Value: r.Username}}
}

// detailsChangedFrom words each change with its values.
func (r row) detailsChangedFrom(was row) i18n.Text {
	names := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(r.Attributes)), maps.Keys(was.Attributes)))))
	facts := func(of row) models.Facts {
		facts := append(of.nameFacts(), models.Facts{
			{Name: i18n.T("language"), Value: of.Language}, {Name: i18n.T("time zone"), Value: of.Timezone}, {Name: i18n.T("quiet hours"), Value: of.QuietHours},
			{Name: i18n.T("tags"), Value: of.Tags.String()}, {Name: i18n.T("source"), Value: of.Source}, {Name: i18n.T("latest source"), Value: of.LastSource},
		}...)
		for _, name := range names {
			facts = append(facts, models.Fact{Name: i18n.T("attribute %s", name), Value: of.Attributes[name]})
		}
		return facts
	}
	return facts(r).ChangesSince(facts(was))
}
