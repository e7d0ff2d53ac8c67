package importer

import (
	"cmp"
	"slices"
	"time"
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
}

func (r *dryRunMemory) find(chatID int64) (bucket *[]outcome, at int, found bool) {
	bucket = &r.buckets[max(chatID, -chatID)%int64(len(r.buckets))]
	at, found = slices.BinarySearchFunc(*bucket, chatID, func(o outcome, id int64) int { return cmp.Compare(o.chatID(), id) })
	return bucket, at, found
}

func (r *dryRunMemory) remember(outcomes []outcome) {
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

func outcomesOf(chats []*importedChat) (outcomes []outcome) {
	for _, chat := range chats {
		if chat.effect != 0 {
			outcomes = append(outcomes, newOutcome(chat.ChatID(), chat.effect))
		}
	}
	return outcomes
}
