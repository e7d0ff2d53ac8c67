package outbox_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

func TestTheSameKeyGivesTheSameDirectMessage(t *testing.T) {
	w := sendtest.New(t)
	direct := outbox.Direct{ChatID: 5, Single: content.Single{Text: "Your <b>code</b>"}, ExpiresAt: new(time.Now().Add(time.Hour))}
	first, err := w.Outbox.SendDirect(t.Context(), sendtest.Operator, w.BotID, "key", direct)
	require.NoError(t, err)
	require.Len(t, w.Drain(), 1)

	again, err := w.Outbox.SendDirect(t.Context(), sendtest.Operator, w.BotID, "key", direct)
	require.NoError(t, err)
	require.Equal(t, first.ID, again.ID)
	require.Equal(t, outbox.Sent, again.Status)

	for _, other := range []outbox.Direct{{ChatID: 6, Single: content.Single{Text: direct.Text}, ExpiresAt: direct.ExpiresAt}, {ChatID: 5, Single: content.Single{Text: "other"}, ExpiresAt: direct.ExpiresAt}, {ChatID: 5, Single: content.Single{Text: direct.Text}}} {
		_, err = w.Outbox.SendDirect(t.Context(), sendtest.Operator, w.BotID, "key", other)
		require.Equal(t, models.CodeConflict, models.CodeOf(err))
	}
}

func TestADirectMessageCanBeCancelledOnlyWhileItWaits(t *testing.T) {
	w := sendtest.New(t)
	send := func(key string, expiresAt *time.Time) outbox.Delivery {
		message, err := w.Outbox.SendDirect(t.Context(), sendtest.Operator, w.BotID, key, outbox.Direct{ChatID: 5, Single: content.Single{Text: key}, ExpiresAt: expiresAt})
		require.NoError(t, err)
		return message.Delivery
	}
	require.Equal(t, outbox.Expired, send("late", new(time.Now().Add(-time.Second))).Status)

	waiting, leaving := send("waiting", nil), send("leaving", nil)
	cancelled, err := w.Outbox.CancelDirect(t.Context(), sendtest.Operator, w.BotID, waiting.ID)
	require.NoError(t, err)
	require.Equal(t, outbox.Cancelled, cancelled.Status)

	require.Equal(t, "leaving", w.Next().Call.Message.Text)
	_, err = w.Outbox.CancelDirect(t.Context(), sendtest.Operator, w.BotID, leaving.ID)
	require.Equal(t, models.CodeConflict, models.CodeOf(err))
}
