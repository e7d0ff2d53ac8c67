package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/subscriber"
)

// unfoundVersion is the version of a message that d's chat may hold and that
// Sluice cannot find, or NULL. The function has the one definition, which the
// tallies and the index deliveries_unfound share.
const unfoundVersion = `unfound_version(d.kind, d.status, d.reason, d.may_have_arrived, d.doubted_version, d.version)`

// findable is the condition of a copy, d, that has a message id. A sent copy without one has a reason.
const findable = `d.status = 'sent' AND d.reason = ''`

// Findable reports whether the copies have message ids.
func (t Tally) Findable() bool { return t.Status == Sent && t.Reason == "" }

// CanChange reports whether the amendment applies to copies that have a message id, or are about to get one.
func (a Amendment) CanChange(t Tally) bool {
	return t.Kind == KindCopy && (t.Findable() || t.Status == Sending) && a.Covers(t.Version)
}

// CannotChange reports whether the chats may hold copies that the amendment applies
// to and cannot find. A chat that was sent two can count both here and for CanChange.
func (a Amendment) CannotChange(t Tally) bool {
	return t.Kind == KindCopy && t.UnfoundVersion != nil && a.Covers(*t.UnfoundVersion)
}

// ErasedCopies counts the copies that an amendment would change, had their people not been
// erased. otherwiseFound leaves out those whose chat CannotChange counts already, for a second copy.
func ErasedCopies(tx *gorm.DB, broadcastID int64, amendment Amendment) (all, otherwiseFound int64, err error) {
	var count struct{ Erased, OtherwiseFound int64 }
	err = tx.Raw(`
		SELECT count(*) AS erased, count(*) FILTER (WHERE COALESCE(`+unfoundVersion+` >= ?, true)) AS otherwise_found
		FROM deliveries d
		WHERE d.kind = 'copy' AND d.broadcast_id = ? AND d.chat_id >= ? AND `+findable+` AND d.version < ?`,
		amendment.coversBelow(), broadcastID, subscriber.ErasedChatBase, amendment.coversBelow()).Scan(&count).Error
	if err != nil {
		return 0, 0, fmt.Errorf("count the erased copies of broadcast %d: %w", broadcastID, err)
	}
	return count.Erased, count.OtherwiseFound, nil
}
