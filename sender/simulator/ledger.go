package simulator

import (
	"time"
)

// content is a message apart from its place and time.
type content struct {
	body
	form
}

// form is what the copies of a broadcast share even when their texts differ.
type form struct {
	method                                  string
	media                                   Media
	keyboard                                keyboard
	silent, protected, linkPreviewOff, paid bool
	thread                                  int64
	fromPerson                              bool
}

// entry is a message as stored. Its id is its position, from 1, so ids are
// unique across a bot's chats and one used in the wrong chat is not found.
type entry struct {
	chatID int64
	at     time.Duration
	body   body
	form   *form
	// previous is the id of the chat's message before this one.
	previous int64
	album    int64
	deleted  bool
}

type revision struct {
	replacedAt time.Duration
	body       body
}

const (
	// Pages spare a large ledger the copying, and the pause, of growing one slice.
	pageSize = 1024
	// sharedValues bounds the tables that let entries share equal texts and forms.
	sharedValues = 1024
)

type ledger struct {
	pages []*[pageSize]entry
	count int64
	// bounded lets it forget old messages; those up to the id forgotten are gone.
	bounded   bool
	forgotten int64
	latest    map[int64]int64
	revisions map[int64][]revision
	texts     map[string]*string
	forms     map[form]*form
	calls     map[string]int
	totals    Totals
}

func newLedger() ledger {
	return ledger{
		latest: map[int64]int64{}, revisions: map[int64][]revision{},
		texts: map[string]*string{}, forms: map[form]*form{}, calls: map[string]int{},
	}
}

func share[T comparable](table map[T]*T, value T) *T {
	if shared := table[value]; shared != nil {
		return shared
	}
	if len(table) >= sharedValues {
		clear(table)
	}
	table[value] = new(value)
	return table[value]
}

func (l *ledger) nextID() int64 { return l.count + 1 }

func (l *ledger) entry(id int64) *entry {
	return &l.pages[(id-1-l.forgotten)/pageSize][(id-1)%pageSize]
}

// find returns a message that is still in the chat, or nil.
func (l *ledger) find(chatID, id int64) *entry {
	if id <= l.forgotten || id > l.count {
		return nil
	}
	if e := l.entry(id); e.chatID == chatID && !e.deleted {
		return e
	}
	return nil
}

func (l *ledger) add(chatID int64, now time.Duration, c content, album int64) int64 {
	if l.count%pageSize == 0 {
		l.pages = append(l.pages, new([pageSize]entry))
	}
	l.count++
	e := l.entry(l.count)
	*e = entry{chatID: chatID, at: now, previous: l.latest[chatID], album: album}
	l.fill(e, c)
	l.latest[chatID] = l.count
	if !c.fromPerson {
		l.totals.Messages++
	}
	if c.paid {
		l.totals.Paid++
	}
	if c.media.Uploaded {
		l.totals.Uploads++
	}
	return l.count
}

func (l *ledger) edit(id int64, now time.Duration, c content, uploaded bool) {
	e := l.entry(id)
	l.revisions[id] = append(l.revisions[id], revision{replacedAt: now, body: e.body})
	l.fill(e, c)
	l.totals.Edits++
	if uploaded {
		l.totals.Uploads++
	}
}

func (l *ledger) fill(e *entry, c content) {
	e.body = body{source: *share(l.texts, c.source), html: c.html}
	e.form = share(l.forms, c.form)
}
