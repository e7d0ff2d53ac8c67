package importer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

type tally struct {
	imported, subscribed, optedOut, removed, changed int64
	remarks                                          []Remark
	// outcomes are only those of a dry run.
	outcomes []outcome
}

func (t *tally) add(other tally) {
	t.imported, t.subscribed, t.changed = t.imported+other.imported, t.subscribed+other.subscribed, t.changed+other.changed
	t.optedOut, t.removed = t.optedOut+other.optedOut, t.removed+other.removed
	t.remarks, t.outcomes = append(t.remarks, other.remarks...), append(t.outcomes, other.outcomes...)
}

func (t *tally) count(kind RemarkKind) (rows int64) {
	for _, remark := range t.remarks {
		if remark.Kind == kind {
			rows++
		}
	}
	return rows
}

// applyChunk imports a chunk while tx holds the import's row. For a dry run it
// decides the same, and writes only the remarks.
func (s *Store) applyChunk(ctx context.Context, tx *gorm.DB, imp Import, ch chunk) (tally, error) {
	total, err := s.applyEntries(ctx, tx, imp, ch.entries)
	if err != nil {
		return total, err
	}
	others, err := s.withoutErased(tx, imp.BotID, ch.remarks)
	if err != nil {
		return total, err
	}
	total.add(others)
	total.add(tally{imported: ch.erased, optedOut: ch.erased})
	return total, saveRemarks(tx, imp, total.remarks)
}

// applyEntries does the halves of a chunk side by side, each in its own transaction, since one
// connection keeps only one core busy. If tx then fails they are done again, which changes no subscriber.
func (s *Store) applyEntries(ctx context.Context, tx *gorm.DB, imp Import, entries []entry) (total tally, err error) {
	if err := followMoves(tx, imp.BotID, entries); err != nil {
		return total, err
	}
	parts := halves(entries)
	tallies := make([]tally, len(parts))
	var writers errgroup.Group
	for i, part := range parts {
		writers.Go(func() error {
			return s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
				tallies[i], err = s.applyPart(tx, imp, part)
				return err
			})
		})
	}
	if err := writers.Wait(); err != nil {
		return total, err
	}
	for _, t := range tallies {
		total.add(t)
	}
	s.worker.rehearsal.remember(total.outcomes)
	return total, nil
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

func (s *Store) applyPart(tx *gorm.DB, imp Import, entries []entry) (tally, error) {
	target := subscriber.Import{ID: imp.ID, BotID: imp.BotID, TopicID: imp.TopicID, DryRun: imp.Status != StatusRunning}
	// Only a row that says someone left can touch another topic than the import's.
	allTopics := imp.TopicID == subscriber.EveryTopic || slices.ContainsFunc(entries, func(e entry) bool { return e.listing.keepsOut() })
	read, err := subscriber.ReadImported(tx, s.chatKey, target, chatIDsOf(entries), allTopics)
	if err != nil {
		return tally{}, err
	}
	chats, byChatID := make([]*importedChat, len(read)), make(map[int64]*importedChat, len(read))
	for i, chat := range read {
		chats[i] = &importedChat{ImportedChat: chat}
		byChatID[chat.ChatID()] = chats[i]
	}
	if !target.DryRun {
		return decide(imp, entries, byChatID), subscriber.SaveImported(tx, target, read)
	}
	for _, chat := range chats {
		s.worker.rehearsal.recall(chat, imp)
	}
	t := decide(imp, entries, byChatID)
	t.outcomes = outcomesOf(chats)
	return t, nil
}

// decide changes the chats as the entries say. Leavers come first, so that of
// two rows for one chat, the one that says they left wins.
func decide(imp Import, entries []entry, chats map[int64]*importedChat) (t tally) {
	for _, e := range entries {
		if e.listing.keepsOut() && chats[e.chatID].takeOut(e.listing, imp) {
			t.removed++
		}
		if e.listing.keepsOut() && len(e.notes) > 0 && !chats[e.chatID].Erased() {
			t.remarks = append(t.remarks, e.remark(RowNoted, strings.Join(e.notes, " ")))
		}
	}
	for _, e := range entries {
		chat := chats[e.chatID]
		if e.listing.says(MeansStays) && !chat.listedOut {
			chat.ListAsStaying(imp.TopicID)
		}
		t.imported++
		switch {
		case chat.staysOut(imp.TopicID):
			t.optedOut++
		case imp.Mode == ModeAdd && !chat.listedOut:
			t.admit(chat, e, imp.TopicID)
		}
	}
	// Only now, since a later row may have changed a detail back.
	for _, e := range entries {
		if chat := chats[e.chatID]; chat.effect&effectChanged == 0 && chat.DetailsChanged() {
			t.changed, chat.effect = t.changed+1, chat.effect|effectChanged
			if imp.Changed < ChangesListed {
				t.remarks = append(t.remarks, e.remark(RowChanged, "Changes "+chat.DetailChanges().String()+"."))
			}
		}
	}
	return t
}

// admit stores a row's details, and gives the chat the topic.
func (t *tally) admit(chat *importedChat, e entry, topicID int64) {
	if err := chat.Absorb(e.details()); err != nil {
		e.notes = append(e.notes, "Left out the attributes: "+err.Error())
	}
	if len(e.notes) > 0 {
		t.remarks = append(t.remarks, e.remark(RowNoted, strings.Join(e.notes, " ")))
	}
	if !chat.Subscribed(topicID) {
		chat.Give(topicID)
		t.subscribed, chat.effect = t.subscribed+1, chat.effect|effectJoined
	}
}

func (e entry) details() subscriber.Details {
	return subscriber.Details{
		FirstName: e.firstName, LastName: e.lastName, Username: e.username,
		Language: e.language, Timezone: e.timezone, QuietHours: e.quietHours,
		Channel: e.channel, Attributes: e.attributes,
	}
}

func (e entry) remark(kind RemarkKind, reason string) Remark {
	return newRemark(kind, e.line, strconv.FormatInt(e.chatID, 10), reason)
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
