package importer

import (
	"gorm.io/gorm"

	"example.com/sluice/models/i18n"
)

// EndForDisconnection stops a disconnected bot's imports of subscribers.
// Those of people who left go on: an opt-out is recorded whatever the bot's state.
func EndForDisconnection(tx *gorm.DB, botID int64) error {
	open, err := unfinishedImports(tx, botID)
	if err != nil {
		return err
	}
	for _, imp := range open {
		if imp.Mode == ModeOptOut {
			continue
		}
		if imp, err = lockImport(tx, imp.ID); err == nil && !imp.Ended() {
			err = endImport(tx, imp, i18n.T("The bot was disconnected."))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
