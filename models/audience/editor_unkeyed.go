package audience

import "gorm.io/gorm"

// Edit is Store.Edit without the key, for callers that have not moved yet.
func Edit(tx *gorm.DB, botID, chatID int64, origin Origin, change func(*Editor) error) error {
	return new(Store).Edit(tx, botID, chatID, origin, change)
}
