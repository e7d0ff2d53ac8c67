package subscriber

import (
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// erasureMark is what erased_chats holds beside a digest. It is zero for a chat that is not erased.
type erasureMark struct {
	At time.Time `json:"erased_at"`
	// LastUpdateID is the bot's highest update id that is known to have come before the erasure.
	LastUpdateID int64 `json:"last_update_id"`
	// OptOut is when the person last opted out since, if they had no row to record that in.
	OptOut stamp `json:"opt_out" gorm:"serializer:json"`
}

func (m erasureMark) stands() bool { return !m.At.IsZero() }

// erasure places the erasure among the person's choices.
func (m erasureMark) erasure() stamp {
	at := stampAt(m.At)
	at.After = m.LastUpdateID
	return at
}

// latest is the later of the erasure and the opt-out.
func (m erasureMark) latest() stamp {
	if m.OptOut.Left && m.erasure().olderThan(m.OptOut) {
		return m.OptOut
	}
	return m.erasure()
}

// knowing returns the mark, given that an update came before the erasure or, failing that, before the opt-out.
func (m erasureMark) knowing(earlier stamp) erasureMark {
	if erasure := m.erasure(); !erasure.olderThan(earlier) {
		m.LastUpdateID = erasure.knowing(earlier).After
	} else {
		m.OptOut = m.OptOut.knowing(earlier)
	}
	return m
}

// markErased marks digests, unless they have a later erasure.
func markErased(tx *gorm.DB, botID int64, digests [][]byte, mark erasureMark) error {
	return models.ExecLater(tx, "mark a chat as erased", `
		INSERT INTO erased_chats AS e (bot_id, digest, erased_at, last_update_id, opt_out)
		SELECT ?, unnest(?::bytea[]), ?, ?, CASE WHEN ? THEN ?::jsonb END
		ON CONFLICT (bot_id, digest) DO UPDATE
		SET erased_at = excluded.erased_at, last_update_id = excluded.last_update_id, opt_out = COALESCE(excluded.opt_out, e.opt_out)
		WHERE (excluded.erased_at, excluded.last_update_id) >= (e.erased_at, e.last_update_id)`,
		botID, models.Array(digests), mark.At, mark.LastUpdateID, mark.OptOut.Left, models.JSON(mark.OptOut))
}

func liftErasure(tx *gorm.DB, botID int64, digests [][]byte) error {
	return models.ExecLater(tx, "take an erased chat back", `DELETE FROM erased_chats WHERE bot_id = ? AND digest = ANY(?::bytea[])`, botID, models.Array(digests))
}
