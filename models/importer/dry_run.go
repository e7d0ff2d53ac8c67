package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	"gorm.io/gorm"
)

// effect is what a dry run would have done to a chat, as bits.
type effect uint8

const (
	effectJoined effect = 1 << iota
	effectChanged
	effectLeft
	effectLeftTopic
	effectOutOfReach
	effectDropped
)

var effectsOfLeaving = map[Meaning]effect{MeansLeft: effectLeft, MeansLeftTopic: effectLeftTopic, MeansBlocked: effectOutOfReach, MeansUnreachable: effectOutOfReach}

// outcome packs a chat id above its effect, so a million take 8 MB.
type outcome int64

func newOutcome(chatID int64, e effect) outcome { return outcome(chatID<<8 | int64(e)) }

func (o outcome) chatID() int64 { return int64(o >> 8) }

func (o outcome) effect() effect { return effect(o & 0xff) }

// dryRunMemory stands in for the writes that a dry run does not make. A chat that
// a later chunk lists again is then found as the import would find it.
type dryRunMemory struct {
	// buckets are sorted, and so many that an insertion moves little.
	buckets [4093][]outcome
	// gains has each chat's, a line each. Most chats get the same few, which are kept once.
	gains map[int64]unique.Handle[string]
	// returned has that of the few chats that have any.
	returned map[int64][]listing
}

// newDryRunMemory begins with those whom a mirror would have removed. Only a row that names other topics can list one of them.
func newDryRunMemory(tx *gorm.DB, imp Import) (*dryRunMemory, error) {
	r := &dryRunMemory{gains: map[int64]unique.Handle[string]{}, returned: map[int64][]listing{}}
	if imp.Status != StatusChecking || imp.Stage != StageRows || imp.Dropped == 0 || !imp.Layout.Has(FieldTopics) {
		return r, nil
	}
	var dropped []int64
	err := tx.Raw(`SELECT value::bigint FROM import_rejections WHERE import_id = ? AND pass = ? AND kind = ?`,
		imp.ID, imp.Pass, RowDropped).Scan(&dropped).Error
	if err != nil {
		return nil, fmt.Errorf("read whom a mirror would remove: %w", err)
	}
	for _, chatID := range dropped {
		r.add(newOutcome(chatID, effectDropped))
	}
	return r, nil
}

func (r *dryRunMemory) find(chatID int64) (bucket *[]outcome, at int, found bool) {
	bucket = &r.buckets[max(chatID, -chatID)%int64(len(r.buckets))]
	at, found = slices.BinarySearchFunc(*bucket, chatID, func(o outcome, id int64) int { return cmp.Compare(o.chatID(), id) })
	return bucket, at, found
}

func (r *dryRunMemory) remember(did chunkResult) {
	for _, g := range did.gains {
		r.gains[g.chatID] = g.lines
	}
	for _, c := range did.returns {
		r.returned[c.chatID] = c.said
	}
	for _, o := range did.outcomes {
		r.add(o)
	}
}

func (r *dryRunMemory) add(o outcome) {
	if bucket, at, found := r.find(o.chatID()); found {
		(*bucket)[at] |= o
	} else {
		*bucket = slices.Insert(*bucket, at, o)
	}
}

// recall applies to a chat what earlier chunks would have done.
func (r *dryRunMemory) recall(chat *importedChat, imp Import) {
	if lines, gained := r.gains[chat.ChatID()]; gained {
		for line := range strings.SplitSeq(lines.Value(), "\n") {
			chat.gains = append(chat.gains, gain(line))
			if topicID, ok := gain(line).topicID(); ok {
				chat.Give(topicID)
			}
		}
	}
	if bucket, at, found := r.find(chat.ChatID()); found {
		chat.effect = (*bucket)[at].effect()
	}
	if chat.effect&effectDropped != 0 {
		chat.Drop(imp.TopicID)
	}
	if chat.effect&effectJoined != 0 {
		chat.Give(imp.TopicID)
	}
	chat.returned = r.returned[chat.ChatID()]
	for _, said := range chat.returned {
		if said.says(MeansStays) {
			chat.ListAsStaying(imp.TopicID)
		} else {
			chat.markOut(said, imp)
		}
	}
	for meaning, e := range effectsOfLeaving {
		if chat.effect&e != 0 {
			// It held in full, so the latest date that a row can give will do.
			chat.markOut(listing{meaning: imp.CreatedAt.Add(-time.Microsecond)}, imp)
		}
	}
	chat.listedOut = false
}

// chatReturn is all that rows have said so far of a chat that has come back.
type chatReturn struct {
	chatID int64
	said   []listing
}

// chatGains are all the gains of a chat so far.
type chatGains struct {
	chatID int64
	lines  unique.Handle[string]
}

// keepOutcomes notes what a dry run must remember of the chats.
func (r *chunkResult) keepOutcomes(chats []*importedChat) {
	for _, chat := range chats {
		if chat.effect != 0 {
			r.outcomes = append(r.outcomes, newOutcome(chat.ChatID(), chat.effect))
		}
		if len(chat.returned) > 0 {
			r.returns = append(r.returns, chatReturn{chat.ChatID(), chat.returned})
		}
		if len(chat.gains) > 0 {
			lines := make([]string, len(chat.gains))
			for i, g := range chat.gains {
				lines[i] = string(g)
			}
			r.gains = append(r.gains, chatGains{chat.ChatID(), unique.Make(strings.Join(lines, "\n"))})
		}
	}
}
