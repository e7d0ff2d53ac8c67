package audience

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models"
)

type tally struct {
	imported, subscribed, optedOut, removed int64
	rejections                              []Rejection
}

func (t *tally) add(other tally) {
	t.imported, t.subscribed = t.imported+other.imported, t.subscribed+other.subscribed
	t.optedOut, t.removed = t.optedOut+other.optedOut, t.removed+other.removed
	t.rejections = append(t.rejections, other.rejections...)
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
	total, err := s.withoutErased(tx, imp.BotID, ch.rejections)
	if err != nil {
		return total, err
	}
	total.add(tally{imported: ch.erased, optedOut: ch.erased})
	for _, t := range tallies {
		total.add(t)
	}
	return total, saveRejections(tx, imp, total.rejections)
}

// withoutErased counts an erased person's bad row as one that stays out, since a rejection would store their id.
func (s *Store) withoutErased(tx *gorm.DB, botID int64, rejections []Rejection) (tally, error) {
	if len(rejections) == 0 {
		return tally{}, nil
	}
	chatIDs := make([]int64, len(rejections))
	for i, rejection := range rejections {
		chatIDs[i], _ = strconv.ParseInt(leadingNumber.FindString(rejection.Value), 10, 64) // Zero is nobody's.
	}
	erased, err := s.erasedAmong(tx, botID, chatIDs)
	var t tally
	for i, rejection := range rejections {
		if slices.Contains(erased, chatIDs[i]) {
			t.imported, t.optedOut = t.imported+1, t.optedOut+1
		} else {
			t.rejections = append(t.rejections, rejection)
		}
	}
	return t, err
}

var leadingNumber = regexp.MustCompile(`-?\d+`)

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
	if err := cmp.Or(HoldErasures(tx, imp.BotID), planByIndex(tx)); err != nil {
		return tally{}, err
	}
	chats, byChatID, err := s.readChats(tx, imp, entries)
	if err != nil {
		return tally{}, err
	}
	t := decide(imp, entries, byChatID)
	if imp.Status != ImportRunning {
		return t, nil
	}
	return t, saveChats(tx, imp, chats)
}

// decide changes the chats as the entries say. Leavers come first, so that of
// two rows for one chat, the one that says they left wins.
func decide(imp Import, entries []entry, chats map[int64]*importedChat) (t tally) {
	for _, e := range entries {
		if !e.listing.keepsOut() {
			continue
		}
		chat := chats[e.chatID]
		received, topics := chat.receives(everyTopic), len(chat.joinedTopics())
		chat.hear(e.listing, imp)
		if received && (chat.row.Reach != Reachable || len(chat.joinedTopics()) < topics) {
			t.removed++
		}
	}
	for _, e := range entries {
		chat := chats[e.chatID]
		if e.listing.says(MeansStays) && !chat.listedOut {
			chat.row.Choices.listAsStaying(imp.TopicID)
		}
		switch {
		case chat.staysOut(imp.TopicID):
			t.optedOut++
		case imp.Mode == ModeAdd && !chat.listedOut:
			if err := chat.absorb(e); err != nil {
				t.rejections = append(t.rejections, Rejection{Line: e.line, Value: strconv.FormatInt(e.chatID, 10), Reason: err.Error()})
				continue
			}
			if !chat.Subscribed(imp.TopicID) {
				chat.give(imp.TopicID)
				t.subscribed++
			}
		}
		t.imported++
	}
	return t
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

// readChats returns every chat of the entries, in their order and by id.
func (s *Store) readChats(tx *gorm.DB, imp Import, entries []entry) (inOrder []*importedChat, chats map[int64]*importedChat, err error) {
	chats = make(map[int64]*importedChat, len(entries))
	for _, e := range entries {
		if chats[e.chatID] == nil {
			row := record{BotID: imp.BotID, ChatID: e.chatID, Reach: Reachable, Choices: choices{}}
			chats[e.chatID] = &importedChat{Editor: Editor{row: row, topics: map[int64]bool{}}}
			inOrder = append(inOrder, chats[e.chatID])
		}
	}
	// In order, the lookups walk the index instead of jumping about in it.
	chatIDs, lock := chatIDsOf(entries), ""
	slices.Sort(chatIDs)
	if imp.Status == ImportRunning {
		lock = "FOR UPDATE"
	}
	var stored []record
	err = tx.Raw(`
		SELECT * FROM subscribers WHERE id = ANY(ARRAY(
			SELECT (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = wanted) FROM unnest(?::bigint[]) wanted))
		ORDER BY id `+lock, imp.BotID, models.Array(chatIDs)).Scan(&stored).Error
	if err != nil {
		return nil, nil, fmt.Errorf("lock subscribers: %w", err)
	}
	ids, byID := make([]int64, len(stored)), make(map[int64]*importedChat, len(stored))
	for i, row := range stored {
		chat, ok := chats[row.ChatID]
		if !ok {
			return nil, nil, fmt.Errorf("chat %d moved while it was being imported", row.ChatID)
		}
		chat.was, chat.row, ids[i], byID[row.ID] = &row, row.clone(), row.ID, chat
	}

	// These come after the lock, so they see an opt-out or an erasure that it waited for.
	var subscriptions []struct {
		SubscriberID, TopicID int64
		Active                bool
	}
	// Only a row that says someone left can touch another topic than the import's.
	allTopics := imp.TopicID == everyTopic || slices.ContainsFunc(entries, func(e entry) bool { return e.listing.keepsOut() })
	err = tx.Raw(`
		SELECT subscriber_id, topic_id, active FROM subscriptions
		WHERE topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = ? AND (id = ? OR ?))) AND subscriber_id = ANY(?::bigint[])`,
		imp.BotID, imp.TopicID, allTopics, models.Array(ids)).Scan(&subscriptions).Error
	if err != nil {
		return nil, nil, fmt.Errorf("read subscriptions: %w", err)
	}
	for _, m := range subscriptions {
		byID[m.SubscriberID].topics[m.TopicID] = m.Active
	}
	erased, err := s.erasedAmong(tx, imp.BotID, chatIDs)
	for _, chatID := range erased {
		chats[chatID].erased = true
	}
	return inOrder, chats, err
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
