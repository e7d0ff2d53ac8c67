package subscriber

import (
	"time"

	"gorm.io/gorm"
)

// EraseAsOf repeats an erasure of a past time.
func (s *Store) EraseAsOf(tx *gorm.DB, botID, chatID int64, at time.Time) (Erasure, error) {
	return s.eraseAsOf(tx, botID, chatID, erasureMark{At: at})
}

// ChatTable is what an entry in the list of tables that hold a chat says.
type ChatTable struct {
	Name, Part string
	// Complete says that each question has one answer.
	Complete                    bool
	Erased, FollowsChat, Pruned bool
}

// ChatTables returns that list.
func ChatTables() (tables []ChatTable) {
	for _, t := range chatTables {
		tables = append(tables, ChatTable{
			Name: t.name, Part: t.part, Erased: t.erase != "", FollowsChat: t.move == followsChat, Pruned: t.retention == pruned,
			Complete: (t.erase == "") != (t.whyNotErased == "") && (t.part == "") != (t.whyNotExported == "") && t.move != "" && t.retention != "",
		})
	}
	return tables
}
