package outbox

import (
	"fmt"
	"math"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// LastChat is above every chat id: the end of a walk in order of chat.
const LastChat int64 = math.MaxInt64

// StoredValuesSQL selects the values that a copy, d, has shown. An edit stores the
// copy's along with any that it adds, so the latest has them all.
const StoredValuesSQL = `COALESCE((
	SELECT placeholder_values FROM deliveries
	WHERE copy_id = d.id AND placeholder_values IS NOT NULL AND (status <> 'failed' OR may_have_arrived)
	ORDER BY version DESC LIMIT 1), d.placeholder_values)`

// Amendment is what is to happen to the copies already sent: they are edited
// to Version, or deleted, and then Version is zero.
type Amendment struct {
	Kind    Kind
	Version int
}

// InForce is a broadcast's amendment: a recall outranks a correction. With neither, it covers nothing.
func InForce(recalled bool, correctedVersion int) Amendment {
	if recalled {
		return Amendment{Kind: KindDelete}
	}
	return Amendment{Kind: KindEdit, Version: correctedVersion}
}

// Selection selects one group of the amendment's edits or deletions.
func (a Amendment) Selection(broadcastID int64, g Group) Selection {
	return Selection{BroadcastID: broadcastID, Kind: a.Kind, Version: a.Version, Status: g.Status, Reason: g.Reason, Detail: g.Detail}
}

// Covers reports whether the amendment applies to a copy of this version.
func (a Amendment) Covers(version int) bool { return version < a.coversBelow() }

func (a Amendment) coversBelow() int {
	if a.Kind == KindDelete {
		return math.MaxInt32
	}
	return min(a.Version, math.MaxInt32)
}

// EnqueueAmendments looks at up to limit copies past a chat id, and queues the
// amendment for each that it covers and can find. It returns where to go on from.
func EnqueueAmendments(tx *gorm.DB, botID, broadcastID int64, amendment Amendment, after int64, limit int) (int64, error) {
	if err := pinQueryPlans(tx); err != nil {
		return 0, err
	}
	var last int64
	err := tx.Raw(`
		WITH seen AS (
			SELECT id, chat_id, status, reason, version, language FROM deliveries
			WHERE kind = 'copy' AND broadcast_id = ? AND chat_id > ?
			ORDER BY chat_id LIMIT ?
		), queued AS (
			INSERT INTO deliveries (bot_id, broadcast_id, kind, version, copy_id, chat_id, language)
			SELECT ?, ?, ?, ?, id, chat_id, language FROM seen d WHERE `+findable+` AND version < ?
			ON CONFLICT (copy_id, version) WHERE copy_id IS NOT NULL DO NOTHING
		)
		SELECT CASE WHEN count(*) = ? THEN max(chat_id) ELSE ? END FROM seen`,
		broadcastID, after, limit, botID, broadcastID, amendment.Kind, amendment.Version,
		amendment.coversBelow(), limit, LastChat).Scan(&last).Error
	if err != nil {
		return 0, fmt.Errorf("queue amendments of broadcast %d: %w", broadcastID, err)
	}
	return last, models.Notify(tx, models.LaneHasWork, botID)
}

// AmendmentsOf returns the edits and the deletion of one copy, oldest first.
func AmendmentsOf(tx *gorm.DB, copyID int64) ([]Delivery, error) {
	return readDeliveries(selectDeliveries(tx).Where("d.copy_id = ?", copyID).Order("d.id"))
}
