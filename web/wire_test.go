package web

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/pool"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

// An admin's change calls Telegram while it holds the bot's row, for which other requests and intake may wait.
func TestACallToTelegramNeedsNoConnectionOfRequestsOrIntake(t *testing.T) {
	db := dbtest.Open(t, dbtest.URL(t)+"&pool_max_conns=10")
	telegram := simulator.Start(t)
	token, err := bot.ParseToken(telegram.AddBot(simulator.BotConfig{}).Token())
	require.NoError(t, err)

	ctx, release := context.WithTimeout(t.Context(), 20*time.Second)
	var holders sync.WaitGroup
	defer holders.Wait()
	defer release()
	// The third request takes the only spare connection.
	for _, share := range []pool.Share{pool.Requests, pool.Requests, pool.Requests, pool.Intake} {
		held := make(chan struct{})
		holders.Go(func() {
			assert.NoError(t, db.Tx(pool.For(t.Context(), share), func(*gorm.DB) error {
				close(held)
				<-ctx.Done()
				return nil
			}))
		})
		<-held
	}

	client := newClient(db, Config{TelegramAPIURL: telegram.URL, SendTimeout: time.Minute}, nil)
	_, err = client.Identify(pool.For(ctx, pool.Requests), bot.Credentials{Token: token})
	require.NoError(t, err)
}
