// Package datasheet keeps the sheets that are attached to broadcasts: a row of
// values for each chat. The importer reads the files.
package datasheet

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Sheet is a file as it was read. Only an erasure, a group's move and retention change its rows.
type Sheet struct {
	ID       int64  `json:"id"`
	BotID    int64  `json:"-"`
	FileName string `json:"file_name"`
	// Digest is the same for the same file, read in the same way.
	Digest  string   `json:"-"`
	Reading Reading  `json:"reading" gorm:"serializer:json"`
	Columns []Column `json:"column_details" gorm:"serializer:json"`
	// Rows counts the file's data rows, with those that are omitted.
	Rows       int64     `json:"rows"`
	AttachedBy string    `json:"attached_by"`
	AttachedAt time.Time `json:"attached_at"`
	// Pruned says that retention has removed the rows.
	Pruned bool `json:"pruned"`
}

// Reading says how a file was read.
type Reading struct {
	// ChatColumn is the number of the column of chat ids, from one. ChatHeading is empty if it has none.
	ChatColumn  int    `json:"chat_column"`
	ChatHeading string `json:"chat_heading"`
	// Worksheet is the name of a workbook's sheet.
	Worksheet string `json:"sheet"`
	Encoding  string `json:"encoding"`
	// IncludesHidden says that a workbook's hidden rows were read too.
	IncludesHidden bool      `json:"includes_hidden"`
	Repeats        Repeats   `json:"repeats"`
	NullWords      NullWords `json:"null_words"`
}

// Repeats says which row counts where a chat has several with different values. If it is empty, such a file is refused.
type Repeats string

// The choices.
const (
	RepeatsFirst    Repeats = "first"
	RepeatsLast     Repeats = "last"
	RepeatsLeaveOut Repeats = "leave_out"
)

// NullWords says what a cell such as NULL or #N/A is. It is empty unless someone chooses, so that nobody gets "Your code is NULL".
type NullWords string

// The choices.
const (
	NullWordsEmpty NullWords = "empty"
	NullWordsText  NullWords = "text"
)

// Column is a column that a placeholder can name. Empty and Longest are upper
// bounds for the good rows: where they show no trouble, no row need be read.
type Column struct {
	Name    string `json:"name"`
	Heading string `json:"heading"`
	// Empty counts the cells without a value. NullWords are those of them that had a word for none, such as NULL or #N/A.
	Empty     int64 `json:"empty"`
	NullWords int64 `json:"null_words"`
	// Longest is the length of the longest value, in characters.
	Longest int `json:"longest"`
}

// Names returns the names of the columns, in the file's order.
func (s Sheet) Names() []string {
	names := make([]string, len(s.Columns))
	for i, column := range s.Columns {
		names[i] = column.Name
	}
	return names
}

// Column returns the column of a name, if there is one.
func (s Sheet) Column(name string) (Column, bool) {
	i := slices.IndexFunc(s.Columns, func(c Column) bool { return c.Name == name })
	if i < 0 {
		return Column{}, false
	}
	return s.Columns[i], true
}

// Find returns a sheet, or CodeNotFound.
func Find(tx *gorm.DB, id int64) (Sheet, error) {
	sheets, err := FindAll(tx, id)
	if err != nil {
		return Sheet{}, err
	}
	if sheets[id] == nil {
		return Sheet{}, models.NotFound("There is no such sheet.")
	}
	return *sheets[id], nil
}

// FindAll returns sheets by their ids.
func FindAll(tx *gorm.DB, ids ...int64) (map[int64]*Sheet, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	var sheets []*Sheet
	if err := tx.Table("sheets").Where("id IN ?", ids).Find(&sheets).Error; err != nil {
		return nil, fmt.Errorf("read sheets: %w", err)
	}
	byID := make(map[int64]*Sheet, len(sheets))
	for _, sheet := range sheets {
		byID[sheet.ID] = sheet
	}
	return byID, nil
}
