package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/connection"
	"example.com/sluice/sender/simulator"
)

// One settle serves every bot, so a lane that stays locked while Telegram is slow can stall them all.
func TestConnectingAgainHoldsNoLaneWhileTelegramAnswers(t *testing.T) {
	f := setup(t)
	b := f.connect(bot.UpdatesPoll)
	_, _, err := connection.NewStore(f.db, f.Store).Disconnect(t.Context(), admin, b.ID)
	require.NoError(t, err)

	lockAttempts := make(chan error, 1)
	f.telegram.SetHook(func(call simulator.Call) simulator.Fault {
		if call.Method == "setWebhook" {
			lockAttempts <- f.db.With(t.Context()).Exec(`SELECT FROM lanes FOR NO KEY UPDATE NOWAIT`).Error
		}
		return simulator.Fault{}
	})
	assert.Equal(t, b.ID, f.connect(bot.UpdatesWebhook).ID)
	require.Len(t, lockAttempts, 1)
	assert.NoError(t, <-lockAttempts)
}
