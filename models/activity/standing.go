package activity

import (
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/subscriber"
)

// standing is a row of answers that stood when its chat was locked, or that a tap has added since.
type standing struct {
	ChatID      int64      `json:"chat_id"`
	BroadcastID int64      `json:"broadcast_id"`
	Since       time.Time  `json:"since"`
	Until       *time.Time `json:"until"`
	UpdateID    int64      `json:"update_id"`
	TappedAt    time.Time  `json:"tapped_at"`
	Key         string     `json:"key"`
	Changed     changes    `json:"changed,omitzero" gorm:"serializer:json"`

	fresh, dirty bool
}

// standingLater reads the chats' answers to some broadcasts, and any others that have set something.
// The OFFSET hides answers_standing. A plan made while the table was small would go on reading all of that for each tap.
func standingLater(tx *gorm.DB, botID int64, chatIDs, broadcastIDs []int64) models.Later[[]standing] {
	return models.ReadLater[standing](tx, "read the answers of chats", `
		SELECT * FROM (SELECT * FROM answers WHERE chat_id = ANY(?::bigint[]) OFFSET 0) a
		WHERE bot_id = ? AND until IS NULL AND (broadcast_id = ANY(?::bigint[]) OR changed IS NOT NULL)`, models.Array(chatIDs), botID, models.Array(broadcastIDs))
}

// answersByChat are changed in memory, and saved together. The chats' locks guard them.
type answersByChat map[int64][]*standing

// to returns the answer to a broadcast that stands, or nil.
func (all answersByChat) to(broadcastID, chatID int64) *standing {
	if i := slices.IndexFunc(all[chatID], func(a *standing) bool { return a.BroadcastID == broadcastID && a.Until == nil }); i >= 0 {
		return all[chatID][i]
	}
	return nil
}

// outdates reports whether the answer came of a later tap than one that arrives now.
func (a *standing) outdates(updateID int64, now time.Time) bool {
	return a != nil && subscriber.PressedBefore(updateID, now, a.UpdateID, a.TappedAt)
}

// record makes a key the chat's answer, and returns its row.
func (all answersByChat) record(broadcastID, chatID int64, key string, updateID int64, now time.Time) *standing {
	answer := all.to(broadcastID, chatID)
	if answer == nil || answer.Key != key {
		since := now
		if answer != nil {
			since = times.Later(now, answer.Since.Add(time.Microsecond))
			answer.Until, answer.dirty = &since, true
		}
		answer = &standing{ChatID: chatID, BroadcastID: broadcastID, Since: since, Key: key, fresh: true}
		all[chatID] = append(all[chatID], answer)
	}
	answer.UpdateID, answer.TappedAt, answer.dirty = updateID, now, true
	return answer
}

func (all answersByChat) save(tx *gorm.DB, botID int64) error {
	var changed, added []*standing
	for _, answers := range all {
		for _, a := range answers {
			if a.fresh {
				added = append(added, a)
			} else if a.dirty {
				changed = append(changed, a)
			}
		}
	}
	const rows = `json_to_recordset(?) AS n(chat_id bigint, broadcast_id bigint, since timestamptz, until timestamptz,
		update_id bigint, tapped_at timestamptz, key text, changed jsonb)`
	// An answer must end before the next can stand.
	if len(changed) > 0 {
		err := models.ExecLater(tx, "change answers", `
			UPDATE answers a SET until = n.until, update_id = n.update_id, tapped_at = n.tapped_at, changed = n.changed FROM `+rows+`
			WHERE (a.chat_id, a.broadcast_id, a.since) = (n.chat_id, n.broadcast_id, n.since) AND a.chat_id = ANY(?::bigint[])`,
			models.JSON(changed), models.Array(slices.Collect(maps.Keys(all))))
		if err != nil {
			return err
		}
	}
	if len(added) == 0 {
		return nil
	}
	return models.ExecLater(tx, "add answers", `
		INSERT INTO answers (bot_id, chat_id, broadcast_id, since, until, update_id, tapped_at, key, changed) SELECT ?, * FROM `+rows,
		botID, models.JSON(added))
}
