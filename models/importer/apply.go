package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// chunkResult is what a chunk, or a part of one, came to.
type chunkResult struct {
	imported, optedOut, unknown int64
	did                         partCounts
	remarks                     []Remark
	mentions                    subscriber.Mentions
	// outcomes, gains and returns are only those of a dry run.
	outcomes []outcome
	gains    []chatGains
	returns  []chatReturn
}

func (r *chunkResult) add(other chunkResult) {
	r.imported, r.optedOut, r.unknown = r.imported+other.imported, r.optedOut+other.optedOut, r.unknown+other.unknown
	r.did.add(other.did)
	r.mentions.Add(other.mentions)
	r.remarks, r.outcomes = append(r.remarks, other.remarks...), append(r.outcomes, other.outcomes...)
	r.gains, r.returns = append(r.gains, other.gains...), append(r.returns, other.returns...)
}

func (r *chunkResult) count(kind RemarkKind) (rows int64) {
	for _, remark := range r.remarks {
		if remark.Kind == kind {
			rows++
		}
	}
	return rows
}

// applyChunk imports a chunk while tx holds the import's row. For a dry run it
// decides the same, and writes only the remarks.
func (s *Store) applyChunk(ctx context.Context, tx *gorm.DB, imp Import, ch chunk) (chunkResult, error) {
	total, err := s.applyEntries(ctx, tx, imp, ch.entries)
	if err != nil {
		return total, err
	}
	if imp.Status == StatusRunning {
		// An earlier try of this chunk may have committed some of its parts.
		if total.did, err = collectPartCounts(tx, imp.ID); err != nil {
			return total, err
		}
		// A chunk's mentions take far fewer rows than those of its parts would.
		if err := total.mentions.Save(tx, imp.BotID, imp.ID); err != nil {
			return total, err
		}
	}
	others, err := s.withoutErased(tx, imp.BotID, ch.remarks)
	if err != nil {
		return total, err
	}
	total.add(others)
	total.add(chunkResult{imported: ch.erased, optedOut: ch.erased})
	// Only the first changes are listed, and the parts are in order of chat id.
	slices.SortStableFunc(total.remarks, func(a, b Remark) int { return cmp.Compare(a.Line, b.Line) })
	return total, saveRemarks(tx, imp, total.remarks)
}

const (
	// A part locks its subscribers, and the sender or a /stop may have to wait for them: keep it under 100 ms.
	partRows = 1000
	// One connection keeps only one core busy. More than two would starve a broadcast.
	partWriters = 2
	// Fewer entries than this make one part.
	splitRows = partRows * partWriters
)

// applyEntries does the parts of a chunk side by side, each in its own transaction.
// If tx then fails they are done again, which changes no subscriber.
func (s *Store) applyEntries(ctx context.Context, tx *gorm.DB, imp Import, entries []entry) (total chunkResult, err error) {
	if err := followMoves(tx, imp.BotID, entries); err != nil {
		return total, err
	}
	parts := partsOf(entries)
	results := make([]chunkResult, len(parts))
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(partWriters)
	for i, part := range parts {
		writers.Go(func() error {
			return survive(func() (err error) {
				results[i], err = s.commitPart(ctx, imp, part)
				return err
			})
		})
	}
	if err := writers.Wait(); err != nil {
		return total, err
	}
	for _, r := range results {
		total.add(r)
	}
	s.worker.dryRun.remember(total)
	return total, nil
}

// partsOf splits many entries by chat id, so that no chat is in two parts, and
// each part touches few pages of the index. A chat's rows stay in their order.
func partsOf(entries []entry) (parts [][]entry) {
	if len(entries) < splitRows {
		return [][]entry{entries}
	}
	// They were sorted when they were read, but a group that has moved has another id by now.
	sortForParts(entries)
	rounds := (len(entries)-1)/splitRows + 1
	size := (len(entries)-1)/(rounds*partWriters) + 1
	for len(entries) > 0 {
		end := min(size, len(entries))
		for end < len(entries) && entries[end].chatID == entries[end-1].chatID {
			end++
		}
		parts, entries = append(parts, entries[:end]), entries[end:]
	}
	return parts
}

// sortForParts leaves entries that make only one part in the order of the file.
func sortForParts(entries []entry) {
	if len(entries) >= splitRows {
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.chatID, b.chatID), cmp.Compare(a.line, b.line)) })
	}
}

func (s *Store) commitPart(ctx context.Context, imp Import, entries []entry) (result chunkResult, err error) {
	for {
		err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			// The chunk's own commit comes later and waits for the disk, which covers this one.
			if err := tx.Exec(`SET LOCAL synchronous_commit = off`).Error; err != nil {
				return err
			}
			result, err = s.applyPart(tx, imp, entries)
			return err
		})
		// Some of the chats wrote to the bot just then. The next try finds them there.
		if !models.Violates(err, "subscribers_chat_unique") && !models.Deadlocked(err) {
			return result, err
		}
	}
}

func (s *Store) applyPart(tx *gorm.DB, imp Import, entries []entry) (chunkResult, error) {
	target := imp.target()
	// Only a row that says someone left, or names topics, can touch another topic than the import's.
	allTopics := imp.TopicID == subscriber.EveryTopic || imp.Layout.Has(FieldSubscribeTo) ||
		slices.ContainsFunc(entries, func(e entry) bool { return e.listing.keepsOut() })
	read, err := subscriber.ReadImported(tx, s.chatKey, target, chatIDsOf(entries), allTopics)
	if err != nil {
		return chunkResult{}, err
	}
	chats, byChatID := make([]*importedChat, len(read)), make(map[int64]*importedChat, len(read))
	for i, chat := range read {
		chats[i] = &importedChat{ImportedChat: chat}
		byChatID[chat.ChatID()] = chats[i]
	}
	if !target.DryRun {
		r := decide(imp, entries, byChatID)
		if err := subscriber.SaveImported(tx, target, read); err != nil {
			return r, err
		}
		// An opt-out must count even if the import stops before the chunk's end.
		var optOuts subscriber.Mentions
		optOuts, r.mentions = subscriber.MentionsOf(read)
		if err := optOuts.Save(tx, imp.BotID, imp.ID); err != nil {
			return r, err
		}
		return r, r.did.save(tx, imp.ID)
	}
	for _, chat := range chats {
		s.worker.dryRun.recall(chat, imp)
	}
	r := decide(imp, entries, byChatID)
	r.keepOutcomes(chats)
	return r, nil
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
	groups := slices.DeleteFunc(chatIDsOf(entries), func(id int64) bool { return id > 0 })
	if len(groups) == 0 {
		return nil
	}
	var moves []struct{ OldChatID, NewChatID int64 }
	err := tx.Raw(`SELECT old_chat_id, new_chat_id FROM chat_moves WHERE bot_id = ? AND old_chat_id = ANY(?::bigint[])`,
		botID, models.Array(groups)).Scan(&moves).Error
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
