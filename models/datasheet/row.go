package datasheet

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/i18n"
)

// Row is a data row of a sheet's file. A chat has one good row at most.
type Row struct {
	Line int64
	// ChatID is the chat's present id: a row follows a group to its supergroup.
	// It is zero for OmittedBadID, OmittedHidden and OmittedErased.
	ChatID   int64
	Omission Omission
	// Cells has a value for each column, which is "" where the file has none. Only a good row has cells.
	Cells map[string]string `gorm:"serializer:json"`
	// Detail says what is wrong with a bad id.
	Detail i18n.Stored
}

// Omission is why a row is not used, whoever is subscribed.
type Omission string

// The omissions.
const (
	Good          Omission = ""
	OmittedBadID  Omission = "bad_id"
	OmittedHidden Omission = "hidden"
	// OmittedErased rows are counted, and never listed: the line would name the person.
	OmittedErased Omission = "erased"
	// OmittedLeft is a chat of which the file says that it left, in this row or another.
	OmittedLeft Omission = "left"
	// OmittedRepeated has the same chat and values as an earlier row.
	OmittedRepeated Omission = "repeated"
	// OmittedConflicting has a chat with other values in another row, and lost by the choice of Repeats.
	OmittedConflicting Omission = "conflicting"
)

// Omissions lists all but Good.
func Omissions() []Omission {
	return []Omission{OmittedBadID, OmittedHidden, OmittedErased, OmittedLeft, OmittedRepeated, OmittedConflicting}
}

var omissionLabels = map[Omission]i18n.Text{
	OmittedBadID:       i18n.T("No usable chat id"),
	OmittedHidden:      i18n.T("Hidden in the workbook"),
	OmittedErased:      i18n.T("Erased"),
	OmittedLeft:        i18n.T("The sheet says that they left"),
	OmittedRepeated:    i18n.T("Repeats an earlier row"),
	OmittedConflicting: i18n.T("The chat has other values in another row"),
}

// Label words the omission for a list of rows.
func (o Omission) Label() i18n.Text { return omissionLabels[o] }

// Omitted counts the rows that are not good.
func (s Sheet) Omitted(tx *gorm.DB) (map[Omission]int64, error) {
	var groups []struct {
		Omission Omission
		Count    int64
	}
	if err := tx.Raw(`SELECT omission, count(*) FROM sheet_rows WHERE sheet_id = ? AND omission <> '' GROUP BY 1`, s.ID).Scan(&groups).Error; err != nil {
		return nil, fmt.Errorf("count the omitted rows of sheet %d: %w", s.ID, err)
	}
	counts := map[Omission]int64{}
	for _, group := range groups {
		counts[group.Omission] = group.Count
	}
	return counts, nil
}
