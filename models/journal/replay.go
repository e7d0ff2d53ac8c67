package journal

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/subscriber"
)

// Lost is the changes that journals hold and the database does not, oldest first.
type Lost []change

// change is an entry, and the row of this database that it is about.
type change struct {
	entry
	rowID int64
	// keyCheck is that of the key that made the digest.
	keyCheck []byte
}

// FindLost leaves out entries about rows that the database never had, and so all those of another installation.
func FindLost(tx *gorm.DB, journals []Journal) (Lost, error) {
	if len(journals) == 0 {
		return nil, nil
	}
	rowIDs, err := readMarks(tx)
	if err != nil {
		return nil, err
	}
	changes := map[string]change{}
	for _, j := range journals {
		for _, e := range j.entries {
			if id, known := rowIDs[string(e.Subject)]; known {
				changes[e.ID] = change{entry: e, rowID: id, keyCheck: j.header.KeyCheck}
			}
		}
	}
	var lostIDs []string
	err = tx.Raw(`SELECT given FROM unnest(?::text[]) given WHERE NOT EXISTS (SELECT FROM journal_entries WHERE id = given::uuid)`,
		models.Array(slices.Collect(maps.Keys(changes)))).Scan(&lostIDs).Error
	if err != nil {
		return nil, fmt.Errorf("compare the journals with the database: %w", err)
	}
	lost := make(Lost, len(lostIDs))
	for i, id := range lostIDs {
		lost[i] = changes[id]
	}
	slices.SortFunc(lost, func(a, b change) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Position, b.Position)) })
	return lost, nil
}

func readMarks(tx *gorm.DB) (map[string]int64, error) {
	var rows []struct {
		Mark []byte
		ID   int64
	}
	err := tx.Raw(`
		SELECT row_mark(id, created_at) AS mark, id FROM (
			SELECT id, created_at FROM bots UNION ALL SELECT id, created_at FROM users
			UNION ALL SELECT id, created_at FROM api_tokens UNION ALL SELECT id, created_at FROM broadcasts) marked`).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read what the journals may name: %w", err)
	}
	ids := make(map[string]int64, len(rows))
	for _, row := range rows {
		ids[string(row.Mark)] = row.ID
	}
	return ids, nil
}

// EndAccess repeats the changes that ended or lowered someone's access. It needs no key, and can be repeated.
func (lost Lost) EndAccess(tx *gorm.DB) error {
	for _, c := range lost {
		var err error
		switch c.Kind {
		case tokenRevoked:
			err = account.EndToken(tx, c.rowID)
		case tokenRole:
			err = account.CapToken(tx, c.rowID, account.Role(c.Detail))
		case userRemoved:
			err = account.DropUser(tx, c.rowID)
		case userRole:
			err = account.LowerRole(tx, c.rowID, account.Role(c.Detail))
		case passwordChanged:
			err = c.forgetPassword(tx)
		default:
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// forgetPassword spares a password that was set on standby. The journal has no hash to put in its place.
func (c change) forgetPassword(tx *gorm.DB) error {
	var setSince bool
	err := tx.Raw(`SELECT EXISTS (SELECT FROM journal_entries WHERE position IS NULL AND kind = ? AND subject = (?::bytea[])[1] AND at > ?)`,
		passwordChanged, models.Array([][]byte{c.Subject}), c.At).Scan(&setSince).Error
	if err != nil || setSince {
		return err
	}
	return account.ForgetPassword(tx, c.rowID)
}

// Replay repeats every change, and takes its entry into the database. Once tx
// has committed, the erased must be handed to people.ForgetInImports.
func (lost Lost) Replay(tx *gorm.DB, people *subscriber.Store, chatKey installation.ChatKey) (gone []subscriber.Erasure, err error) {
	if err := lost.EndAccess(tx); err != nil {
		return nil, err
	}
	if err := lost.disconnectBots(tx); err != nil {
		return nil, err
	}
	choices, ourKey := map[int64][]subscriber.PastChoice{}, keyCheck(chatKey)
	for _, c := range lost.withoutTakenBack() {
		if c.Kind == broadcastLaunched {
			if err := broadcast.CancelLostLaunch(tx, c.rowID); err != nil {
				return nil, err
			}
		}
		if kind, isChoice := choiceKinds[c.Kind]; isChoice && len(c.Digest) > 0 && bytes.Equal(c.keyCheck, ourKey) {
			choices[c.rowID] = append(choices[c.rowID], subscriber.PastChoice{Kind: kind, Digest: c.Digest, TopicKey: c.Detail, At: c.At, Stamp: c.Stamp})
		}
	}
	for _, botID := range slices.Sorted(maps.Keys(choices)) {
		erasedHere, err := people.Replay(tx, botID, choices[botID])
		if err != nil {
			return nil, err
		}
		gone = append(gone, erasedHere...)
	}
	return gone, lost.store(tx)
}

// disconnectBots repeats disconnections, so that a token from the backup does not reconnect a bot.
func (lost Lost) disconnectBots(tx *gorm.DB) error {
	disconnected := map[int64]bool{}
	for _, c := range lost {
		if c.Kind == botConnection {
			disconnected[c.rowID] = c.Detail != ""
		}
	}
	for _, botID := range slices.Sorted(maps.Keys(disconnected)) {
		if !disconnected[botID] {
			continue
		}
		if err := bot.ForgetToken(tx, botID); err != nil {
			return err
		}
		if err := connection.WindUp(tx, account.Sluice(), botID); err != nil {
			return err
		}
	}
	return nil
}

var choiceKinds = map[Kind]subscriber.ChoiceKind{left: subscriber.ChoiceLeft, returned: subscriber.ChoiceReturned, erased: subscriber.ChoiceErased}

// store keeps the entries from being replayed again, and carries them into the next journal.
func (lost Lost) store(tx *gorm.DB) error {
	var ids, kinds, details, stamps []string
	var times []time.Time
	var subjects, digests [][]byte
	for _, c := range lost {
		ids, kinds, details = append(ids, c.ID), append(kinds, string(c.Kind)), append(details, c.Detail)
		times, subjects, digests = append(times, c.At), append(subjects, c.Subject), append(digests, c.Digest)
		stamps = append(stamps, c.Stamp)
	}
	err := tx.Exec(`
		INSERT INTO journal_entries (id, at, kind, subject, digest, detail, stamp)
		SELECT * FROM unnest(?::text[]::uuid[], ?::timestamptz[], ?::text[], ?::bytea[], ?::bytea[], ?::text[], ?::text[])`,
		models.Array(ids), models.Array(times), models.Array(kinds), models.Array(subjects), models.Array(digests), models.Array(details), models.Array(stamps)).Error
	if err != nil {
		return fmt.Errorf("store the replayed entries: %w", err)
	}
	return nil
}
