package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// AmendmentResult is what the correction or the recall in force has made of a chat's copy.
// It is empty where neither applies.
type AmendmentResult string

// The results. "Partly" is for a chat that may hold a second copy, which Sluice cannot find,
// or that keeps some items of an album.
const (
	CorrectionWaiting AmendmentResult = "correction_waiting"
	Corrected         AmendmentResult = "corrected"
	PartlyCorrected   AmendmentResult = "partly_corrected"
	NotCorrected      AmendmentResult = "not_corrected"
	RecallWaiting     AmendmentResult = "recall_waiting"
	Recalled          AmendmentResult = "recalled"
	PartlyRecalled    AmendmentResult = "partly_recalled"
	NotRecalled       AmendmentResult = "not_recalled"
)

// resultOf is the result for one copy. It takes the status of the copy's edit or deletion,
// which is empty until that is queued, and whether that has deleted any item of an album.
func (a Amendment) resultOf(d Delivery, status Status, someDeleted bool) AmendmentResult {
	waiting, done, partly, missed := CorrectionWaiting, Corrected, PartlyCorrected, NotCorrected
	if a.Kind == KindDelete {
		waiting, done, partly, missed = RecallWaiting, Recalled, PartlyRecalled, NotRecalled
	}
	alike := Tally{Kind: d.Kind, Status: d.Status, Reason: d.Reason, Version: d.Version, UnfoundVersion: d.UnfoundVersion}
	switch canChange, cannotChange := a.CanChange(alike), a.CannotChange(alike); {
	case !canChange && !cannotChange:
		return ""
	case canChange && (status == "" || status == Sending || status.waiting()):
		return waiting
	case status == Sent && !cannotChange:
		return done
	case status == Sent, someDeleted, !canChange && alike.Findable():
		return partly
	}
	return missed
}

// addAmendmentResults fills in what corrections and recalls have made of copies.
func addAmendmentResults(tx *gorm.DB, copies []*Delivery) error {
	byID, ids := make(map[int64]*Delivery, len(copies)), make([]int64, len(copies))
	for i, d := range copies {
		byID[d.ID], ids[i] = d, d.ID
	}
	var rows []struct {
		ID                         int64
		Recalled                   bool
		CorrectedVersion, EditedTo int
		Status                     Status
		SomeDeleted                bool
	}
	err := tx.Raw(`
		SELECT d.id, b.recalled, b.corrected_version,
		       (SELECT status FROM deliveries WHERE copy_id = d.id AND version = CASE WHEN b.recalled THEN 0 ELSE b.corrected_version END) AS status,
		       EXISTS (SELECT FROM deliveries WHERE copy_id = d.id AND version = 0 AND `+someDeletedSQL+`) AS some_deleted,
		       `+editedTo+` AS edited_to
		FROM deliveries d JOIN broadcasts b ON b.id = d.broadcast_id
		WHERE d.id = ANY (?) AND (b.recalled OR b.corrected_version > 0)`, models.Array(ids)).Scan(&rows).Error
	if err != nil {
		return fmt.Errorf("read what became of copies: %w", err)
	}
	for _, row := range rows {
		d := byID[row.ID]
		d.AmendmentResult, d.CorrectedVersion = InForce(row.Recalled, row.CorrectedVersion).resultOf(*d, row.Status, row.SomeDeleted), row.EditedTo
	}
	return nil
}

// readCopies is readDeliveries with each AmendmentResult filled in.
func readCopies(tx, query *gorm.DB) ([]Delivery, error) {
	copies, err := readDeliveries(query)
	if err != nil || len(copies) == 0 {
		return copies, err
	}
	pointers := make([]*Delivery, len(copies))
	for i := range copies {
		pointers[i] = &copies[i]
	}
	return copies, addAmendmentResults(tx, pointers)
}

// editedTo selects the last version that a copy, d, was edited to, or NULL.
const editedTo = `(SELECT max(version) FROM deliveries WHERE copy_id = d.id AND kind = 'edit' AND status = 'sent')`

// ShownVersion is a version that chats of one language show.
type ShownVersion struct {
	Version  int
	Language string
}

// ShownVersions lists what the copies that an edit can change show today, given their
// broadcast's tallies. Until an edit has worked, it reads no delivery.
func ShownVersions(tx *gorm.DB, broadcastID int64, tallies Tallies) (shown []ShownVersion, err error) {
	if tallies.Of(KindEdit).Counts().Sent == 0 {
		for _, t := range tallies.Where(Amendment{Kind: KindDelete}.CanChange) {
			shown = append(shown, ShownVersion{t.Version, t.Language})
		}
		return shown, nil
	}
	err = tx.Raw(`
		SELECT DISTINCT COALESCE(`+editedTo+`, d.version) AS version, d.language FROM deliveries d
		WHERE d.kind = 'copy' AND d.broadcast_id = ? AND (`+findable+` OR d.status = 'sending')`, broadcastID).Scan(&shown).Error
	if err != nil {
		return nil, fmt.Errorf("read the versions that chats hold of broadcast %d: %w", broadcastID, err)
	}
	return shown, nil
}
