package sender

import (
	"testing"

	"example.com/sluice/models/outbox"
)

func TestAMessageBehindACrowdOfExpiredOnesIsSent(t *testing.T) {
	f := setup(t)
	f.exec(`
		INSERT INTO deliveries (bot_id, chat_id, kind, message, expires_at)
		SELECT bots.id, n, 'direct', '{"text": "Hello"}', CASE WHEN n < 2500 THEN now() END FROM bots, generate_series(1, 2500) n`)
	start(t, f.Run)
	f.eventually("the last is sent", func() bool { return f.status(2500) == outbox.Sent })
}
