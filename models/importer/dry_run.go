package importer

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unique"
)

// effect is what a dry run would have done to a chat, as bits.
type effect uint8

const (
	effectJoined effect = 1 << iota
	effectChanged
	effectLeft
	effectLeftTopic
	effectOutOfReach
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
}

func (r *dryRunMemory) find(chatID int64) (bucket *[]outcome, at int, found bool) {
	bucket = &r.buckets[max(chatID, -chatID)%int64(len(r.buckets))]
	at, found = slices.BinarySearchFunc(*bucket, chatID, func(o outcome, id int64) int { return cmp.Compare(o.chatID(), id) })
	return bucket, at, found
}

func (r *dryRunMemory) remember(outcomes []outcome, gains []chatGains) {
	if r.gains == nil {
		r.gains = map[int64]unique.Handle[string]{}
	}
	for _, g := range gains {
		r.gains[g.chatID] = g.lines
	}
	for _, o := range outcomes {
		if bucket, at, found := r.find(o.chatID()); found {
			(*bucket)[at] |= o
		} else {
			*bucket = slices.Insert(*bucket, at, o)
		}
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
	bucket, at, found := r.find(chat.ChatID())
	if !found {
		return
	}
	chat.effect = (*bucket)[at].effect()
	if chat.effect&effectJoined != 0 {
		chat.Give(imp.TopicID)
	}
	for meaning, e := range effectsOfLeaving {
		if chat.effect&e != 0 {
			chat.markOut(listing{meaning: time.Time{}}, imp)
		}
	}
	chat.listedOut = false
}

// chatGains are all the gains of a chat so far.
type chatGains struct {
	chatID int64
	lines  unique.Handle[string]
}

func outcomesOf(chats []*importedChat) (outcomes []outcome, gains []chatGains) {
	for _, chat := range chats {
		if chat.effect != 0 {
			outcomes = append(outcomes, newOutcome(chat.ChatID(), chat.effect))
		}
		if len(chat.gains) > 0 {
			lines := make([]string, len(chat.gains))
			for i, g := range chat.gains {
				lines[i] = string(g)
			}
			gains = append(gains, chatGains{chat.ChatID(), unique.Make(strings.Join(lines, "\n"))})
		}
	}
	return outcomes, gains
}
