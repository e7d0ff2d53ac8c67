package alert_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWaitingConversationsAreToldAsACountAndAgainOnlyForNewOnes(t *testing.T) {
	w := newWatch(t)
	begins := func(chatID int64) {
		w.Exec(`INSERT INTO conversations (bot_id, chat_id, waiting_since) VALUES (1, ?, clock_timestamp())`, chatID)
	}
	rested := func() { w.Exec(`UPDATE alerts_raised SET cause = regexp_replace(cause, ':1:\d+:', ':1:0:')`) }
	begins(reader)
	w.expectOnce(`wait for an answer: 1\.\nhttps://sluice.example/inbox\?bot_id=1$`)
	begins(reader + 1)
	assert.Empty(t, w.told(team), "too soon after the last")
	rested()
	w.expectOnce(`wait for an answer: 2\.`)

	rested()
	w.Exec(`UPDATE conversations SET waiting_since = NULL WHERE chat_id = ?`, reader+1)
	assert.Empty(t, w.told(team), "the one that is left has been told")
}
