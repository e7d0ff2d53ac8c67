// Package journal keeps, outside the database, the changes that a restore must
// not undo: opt-outs, erasures, ended access, disconnections and launches. Triggers write them
// to a table, a Writer copies that to a file, and a Replay brings them back.
package journal

import "time"

// Kind says what happened.
type Kind string

const (
	left     Kind = "left"
	returned Kind = "returned"
	// takenBack repeats a left that a file recorded by mistake.
	takenBack         Kind = "taken_back"
	erased            Kind = "erased"
	tokenRevoked      Kind = "token_revoked"
	tokenRole         Kind = "token_role"
	userRemoved       Kind = "user_removed"
	userRole          Kind = "user_role"
	passwordChanged   Kind = "password_changed"
	broadcastLaunched Kind = "broadcast_launched"
	// botConnection has a detail if the bot was disconnected, and none if it was connected again.
	botConnection Kind = "bot_connection"
)

// entry is a row of journal_entries, and a line of a journal.
type entry struct {
	ID       string    `json:"id"`
	Position int64     `json:"position"`
	At       time.Time `json:"at"`
	Kind     Kind      `json:"kind"`
	Subject  []byte    `json:"subject"`
	// Digest is that of a chat, whose bot is the Subject.
	Digest []byte `json:"digest,omitempty"`
	Detail string `json:"detail,omitempty"`
	Stamp  string `json:"stamp,omitempty"`
}

const formatVersion = 1

// header is a journal's first line. It is rewritten in place.
type header struct {
	Format int `json:"sluice_journal"`
	// Term tells which installation wrote the journal, since it last went live.
	Term string `json:"term"`
	// KeyCheck tells whether the digests were made with a given key.
	KeyCheck []byte `json:"key_check"`
	// File tells the file from its copies.
	File string `json:"file"`
	// Last is the position of the last entry, and Until when the writer last saw that there was no other.
	Last  int64     `json:"last"`
	Until time.Time `json:"until"`
}

// Journal is a file that has been read.
type Journal struct {
	header  header
	entries []entry
	// copied marks one that came along with a copy of the data directory, and so ends where that does.
	copied bool
}

// whole reports whether no entry is missing or damaged.
func (j Journal) whole() bool {
	next := int64(1)
	for _, e := range j.entries {
		// A writer that was killed leaves some entries to be written twice.
		if e.Position == next {
			next++
		}
	}
	return next > j.header.Last
}
