package audience

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models"
)

type tally struct {
	imported, subscribed, optedOut int
	rejections                     []Rejection
}

// importedChat is a chat of a chunk: as it is stored, and as the file leaves it.
type importedChat struct {
	// was is nil for a new chat.
	was *record
	is  record
	// subscribed is nil if the chat has no row for the topic.
	subscribed *bool
	erased     bool
}

func (c *importedChat) optedOut() bool {
	if c.subscribed != nil {
		return !*c.subscribed
	}
	return c.erased || c.is.Choices.has(subjectNoTopics)
}

// absorb takes a row's details, except those that the chat has given itself.
func (c *importedChat) absorb(e entry) error {
	next := &c.is
	if len(e.attributes) > 0 {
		merged := Attributes{}
		maps.Copy(merged, next.Attributes)
		if err := merged.absorb(e.attributes); err != nil {
			return err
		}
		next.Attributes = merged
	}
	if !next.Choices.has(subjectProfile) {
		next.FirstName, next.LastName, next.Username = cmp.Or(e.firstName, next.FirstName), cmp.Or(e.lastName, next.LastName), cmp.Or(e.username, next.Username)
	}
	if e.language != "" && !next.Choices.has(subjectLanguage) {
		next.Language, next.LanguageInferred = e.language, false
	}
	if !next.Choices.has(subjectTimezone) {
		next.Timezone = cmp.Or(e.timezone, next.Timezone)
	}
	if !next.Choices.has(subjectQuietHours) {
		next.QuietHours = cmp.Or(e.quietHours, next.QuietHours)
	}
	return nil
}

// applyChunk imports a chunk while tx holds the import's row. For a dry run it
// decides the same, and writes only the rejections.
//
// One connection keeps only one core busy, so the halves of a chunk go in
// side by side, each in its own transaction. If tx then fails they are done
// again, which changes no subscriber.
func (s *Store) applyChunk(ctx context.Context, tx *gorm.DB, imp Import, ch chunk) (tally, error) {
	if err := followMoves(tx, imp.BotID, ch.entries); err != nil {
		return tally{}, err
	}
	parts := halves(ch.entries)
	tallies := make([]tally, len(parts))
	var writers errgroup.Group
	for i, entries := range parts {
		writers.Go(func() error {
			return s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
				tallies[i], err = s.applyEntries(tx, imp, entries)
				return err
			})
		})
	}
	if err := writers.Wait(); err != nil {
		return tally{}, err
	}
	total := tally{rejections: ch.rejections}
	for _, t := range tallies {
		total.imported, total.subscribed, total.optedOut = total.imported+t.imported, total.subscribed+t.subscribed, total.optedOut+t.optedOut
		total.rejections = append(total.rejections, t.rejections...)
	}
	return total, saveRejections(tx, imp, total.rejections)
}

// halves splits many entries by chat id, so that no chat is in both parts.
func halves(entries []entry) [][]entry {
	if len(entries) < chunkRows/2 {
		return [][]entry{entries}
	}
	ids := chatIDsOf(entries)
	slices.Sort(ids)
	middle := ids[len(ids)/2]
	return [][]entry{
		slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.chatID >= middle }),
		slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.chatID < middle }),
	}
}

func (s *Store) applyEntries(tx *gorm.DB, imp Import, entries []entry) (tally, error) {
	var t tally
	if err := planByIndex(tx); err != nil {
		return t, err
	}
	known, err := s.readChats(tx, imp, entries)
	if err != nil {
		return t, err
	}
	var touched []*importedChat
	seen := make(map[int64]bool, len(entries))
	for _, e := range entries {
		chat := known[e.chatID]
		if err := chat.absorb(e); err != nil {
			t.rejections = append(t.rejections, Rejection{Line: e.line, Value: strconv.FormatInt(e.chatID, 10), Reason: err.Error()})
			continue
		}
		t.imported++
		if chat.optedOut() || chat.is.Reach != Reachable {
			t.optedOut++
		} else if chat.subscribed == nil && !seen[e.chatID] {
			t.subscribed++
		}
		if !chat.erased && !seen[e.chatID] {
			touched = append(touched, chat)
		}
		seen[e.chatID] = true
	}
	if imp.Status != ImportRunning {
		return t, nil
	}
	return t, saveChats(tx, imp, touched)
}

func chatIDsOf(entries []entry) []int64 {
	ids := make([]int64, len(entries))
	for i, e := range entries {
		ids[i] = e.chatID
	}
	return ids
}

// followMoves keeps an old list from bringing back a group under its former id.
func followMoves(tx *gorm.DB, botID int64, entries []entry) error {
	var moves []struct{ OldChatID, NewChatID int64 }
	err := tx.Raw(`SELECT old_chat_id, new_chat_id FROM chat_moves WHERE bot_id = ? AND old_chat_id = ANY(?::bigint[])`,
		botID, models.Array(chatIDsOf(entries))).Scan(&moves).Error
	if err != nil {
		return fmt.Errorf("read chat moves: %w", err)
	}
	for _, move := range moves {
		for i := range entries {
			if entries[i].chatID == move.OldChatID {
				entries[i].chatID = move.NewChatID
			}
		}
	}
	return nil
}

// readChats returns every chat of the entries.
func (s *Store) readChats(tx *gorm.DB, imp Import, entries []entry) (map[int64]*importedChat, error) {
	chats := make(map[int64]*importedChat, len(entries))
	for _, e := range entries {
		chats[e.chatID] = &importedChat{is: record{ChatID: e.chatID, Reach: Reachable}}
	}
	// In order, the lookups walk the index instead of jumping about in it.
	chatIDs, lock := chatIDsOf(entries), ""
	slices.Sort(chatIDs)
	if imp.Status == ImportRunning {
		lock = "FOR UPDATE"
	}
	var stored []record
	err := tx.Raw(`
		SELECT * FROM subscribers WHERE id = ANY(ARRAY(
			SELECT (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = wanted) FROM unnest(?::bigint[]) wanted))
		ORDER BY id `+lock, imp.BotID, models.Array(chatIDs)).Scan(&stored).Error
	if err != nil {
		return nil, fmt.Errorf("lock subscribers: %w", err)
	}
	ids, byID := make([]int64, len(stored)), make(map[int64]*importedChat, len(stored))
	for i, row := range stored {
		chat, ok := chats[row.ChatID]
		if !ok {
			return nil, fmt.Errorf("chat %d moved while it was being imported", row.ChatID)
		}
		chat.was, chat.is, ids[i], byID[row.ID] = &row, row, row.ID, chat
	}

	// These come after the lock, so they see an opt-out or an erasure that it waited for.
	var subscriptions []struct {
		SubscriberID int64
		Active       bool
	}
	err = tx.Raw(`SELECT subscriber_id, active FROM subscriptions WHERE topic_id = ? AND subscriber_id = ANY(?::bigint[])`,
		imp.TopicID, models.Array(ids)).Scan(&subscriptions).Error
	if err != nil {
		return nil, fmt.Errorf("read subscriptions: %w", err)
	}
	for _, m := range subscriptions {
		byID[m.SubscriberID].subscribed = &m.Active
	}
	erased, err := s.erasedAmong(tx, imp.BotID, chatIDs)
	for _, chatID := range erased {
		chats[chatID].erased = true
	}
	return chats, err
}

func saveChats(tx *gorm.DB, imp Import, chats []*importedChat) error {
	var (
		revisions []revision
		joining   []int64
		fresh     newChats
	)
	for _, chat := range chats {
		if chat.was == nil {
			fresh.add(chat.is)
			continue
		}
		if chat.subscribed == nil && !chat.optedOut() {
			joining = append(joining, chat.was.ID)
		}
		was, is := *chat.was, chat.is
		note := is.changesFrom(was)
		if note != "" || is.FirstName != was.FirstName || is.LastName != was.LastName || is.Username != was.Username || is.LanguageInferred != was.LanguageInferred {
			revisions = append(revisions, revision{is, note})
		}
	}
	if err := saveRevisions(tx, SourceImport, revisions); err != nil {
		return err
	}
	// There is no ON CONFLICT: a chat that appeared since readChats is not
	// locked, and may have opted out. The chunk then fails, and is done again.
	err := tx.Exec(`
		WITH added AS (
			INSERT INTO subscribers (bot_id, chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes)
			SELECT ?, chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes::jsonb
			FROM unnest(?::bigint[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[])
				given (chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes)
			RETURNING id
		), joined AS (
			INSERT INTO subscriptions (topic_id, subscriber_id, active, since)
			SELECT ?, id, true, statement_timestamp() FROM (SELECT unnest(?::bigint[]) AS id UNION ALL SELECT id FROM added) joining
			RETURNING topic_id, subscriber_id, since
		)
		INSERT INTO subscriber_events (subscriber_id, topic_id, at, import_id, kind, source)
		SELECT subscriber_id, topic_id, since, ?, 'subscribed', 'import' FROM joined`,
		imp.BotID, models.Array(fresh.chatIDs), models.Array(fresh.firstNames), models.Array(fresh.lastNames), models.Array(fresh.usernames),
		models.Array(fresh.languages), models.Array(fresh.timezones), models.Array(fresh.quietHours), models.Array(fresh.attributes),
		imp.TopicID, models.Array(joining), imp.ID).Error
	if err != nil {
		return fmt.Errorf("add subscribers: %w", err)
	}
	return nil
}

// newChats holds rows to insert, by column.
type newChats struct {
	chatIDs                                                                        []int64
	firstNames, lastNames, usernames, languages, timezones, quietHours, attributes []string
}

func (n *newChats) add(r record) {
	attributes := []byte("{}")
	if len(r.Attributes) > 0 {
		attributes, _ = json.Marshal(r.Attributes) // Strings always encode.
	}
	n.chatIDs, n.attributes = append(n.chatIDs, r.ChatID), append(n.attributes, string(attributes))
	n.firstNames, n.lastNames, n.usernames = append(n.firstNames, r.FirstName), append(n.lastNames, r.LastName), append(n.usernames, r.Username)
	n.languages, n.timezones, n.quietHours = append(n.languages, r.Language), append(n.timezones, r.Timezone), append(n.quietHours, r.QuietHours)
}

func saveRejections(tx *gorm.DB, imp Import, rejections []Rejection) error {
	if len(rejections) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(rejections) // Strings and numbers always encode.
	err := tx.Exec(`
		INSERT INTO import_rejections (import_id, pass, line, value, reason)
		SELECT ?, ?, line, value, reason FROM jsonb_to_recordset(?::jsonb) given (line bigint, value text, reason text)`,
		imp.ID, imp.Pass, string(encoded)).Error
	if err != nil {
		return fmt.Errorf("record rejected rows: %w", err)
	}
	return nil
}
