package subscriber_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func TestAMoveMergesWithASupergroupThatIsBeingAdded(t *testing.T) {
	f := peopletest.New(t)
	f.Load("-11\n")
	adding := f.Tx.Begin()
	defer adding.Rollback()
	require.NoError(t, f.Subscribers.Edit(adding, peopletest.BotID, -10011, subscriber.Origin{Source: subscriber.SourceCommand}, func(e *subscriber.Editor) error {
		e.Join(peopletest.Offers)
		return nil
	}))

	moved := make(chan error, 1)
	go func() {
		moved <- f.DB.Tx(t.Context(), func(tx *gorm.DB) error { return subscriber.MoveChat(tx, peopletest.BotID, -11, -10011) })
	}()
	require.Eventually(t, func() bool {
		return f.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
	}, time.Minute, 5*time.Millisecond)
	require.NoError(t, adding.Commit().Error)

	require.NoError(t, <-moved)
	assert.Equal(t, []string{"news", "offers"}, f.Chat(-10011).Topics)
	assert.Equal(t, subscriber.Totals{Active: 1}, readTotals(f))
}
