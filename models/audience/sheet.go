package audience

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
)

// A sheet narrows an audience to the chats of its good rows. A small sheet leads the statement, so that the size
// of the topic does not matter. Its rows are looked up one by one, since the planner knows nothing yet of a new sheet.

// goodRows is a query of the chats that the sheet has a usable row for.
func (q query) goodRows() sql {
	return gorm.Expr(fmt.Sprintf(`SELECT chat_id FROM sheet_rows WHERE sheet_id = %d AND omission = ''`, q.definition.SheetID))
}

// inSheet is true for a subscriber, s, whom the sheet has, and for everyone if there is no sheet.
func (q query) inSheet(size reading) sql {
	switch {
	case q.definition.SheetID == 0:
		return gorm.Expr(`true`)
	case size == manyChats:
		return gorm.Expr(`s.chat_id IN (?)`, q.goodRows())
	}
	return gorm.Expr(`EXISTS (? AND chat_id = s.chat_id `+fence+`)`, q.goodRows())
}

func (q query) hasSmallSheet() bool { return q.definition.SheetID != 0 && q.sheetRows <= smallTopic }

// sheetSubscribers is a query of the ids of the subscribers whom a small sheet has.
func (q query) sheetSubscribers() sql {
	return gorm.Expr(`SELECT s.id FROM (?) r, LATERAL (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = r.chat_id `+fence+`) s`, q.goodRows(), q.botID)
}

// subscriptions is a query of the topic's subscriptions, ended ones too. It leaves out those whom a small sheet lacks.
func (q query) subscriptions() sql {
	if !q.hasSmallSheet() {
		return gorm.Expr(`SELECT * FROM subscriptions WHERE topic_id = ?`, q.topicID)
	}
	return gorm.Expr(`SELECT m.* FROM (?) s, LATERAL (SELECT * FROM subscriptions WHERE topic_id = ? AND subscriber_id = s.id `+fence+`) m`, q.sheetSubscribers(), q.topicID)
}

// subscriptionInSheet is inSheet for one of subscriptions, m.
func (q query) subscriptionInSheet() sql {
	if q.definition.SheetID == 0 || q.hasSmallSheet() {
		return gorm.Expr(`true`)
	}
	return gorm.Expr(`(SELECT ? FROM subscribers s WHERE id = m.subscriber_id)`, q.inSheet(fewChats))
}

// omitted is the exclusion of a row that the file itself rules out.
func omitted(omission datasheet.Omission) Exclusion {
	return Exclusion{Cause: Cause(omission), Reason: omission.Label()}
}

// whyNotInSheet tells a chat that the file does not have from one whose rows it rules out.
func whyNotInSheet(tx *gorm.DB, sheetID, chatID int64, absent Exclusion) (Exclusion, error) {
	row, found, err := models.ReadOne[datasheet.Row](tx.Table("sheet_rows").Select("omission").
		Where("sheet_id = ? AND chat_id = ? AND omission <> '' AND omission <> ?", sheetID, chatID, datasheet.OmittedRepeated))
	switch {
	case err != nil:
		return absent, fmt.Errorf("read a chat's rows in sheet %d: %w", sheetID, err)
	case !found:
		return absent, nil
	case row.Omission == datasheet.OmittedLeft:
		return Exclusion{CauseNotInSheet, row.Omission.Label(), i18n.T("marked in the sheet as having left")}, nil
	}
	return Exclusion{CauseNotInSheet, row.Omission.Label(), i18n.T("in the sheet more than once, with different values")}, nil
}
