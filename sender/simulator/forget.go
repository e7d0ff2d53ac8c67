package simulator

import (
	"maps"
	"slices"
)

// keptPages is how much of its ledger an embedded simulator keeps: 65,536 messages.
const keptPages = 64

// forgetOld bounds the memory of a bot that lives as long as a server does. A message
// that it has forgotten can no longer be edited or deleted. The caller holds b.mu.
func (b *Bot) forgetOld() {
	l := &b.ledger
	extra := len(l.pages) - keptPages
	if !l.bounded || extra <= 0 {
		return
	}
	l.pages, l.forgotten = slices.Delete(l.pages, 0, extra), l.forgotten+int64(extra)*pageSize
	maps.DeleteFunc(l.latest, func(_, id int64) bool { return id <= l.forgotten })
	maps.DeleteFunc(l.revisions, func(id int64, _ []revision) bool { return id <= l.forgotten })
	clear(b.presses)
	clear(b.limiter.chats)
	b.limiter.waits, b.limiter.early = nil, nil
}
