package outbox_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

var support = account.Actor{Name: "support", Role: account.Support, Via: account.ViaAPI, Bots: account.AllBots()}

func TestDirectMessagesAreListedByChatOrKey(t *testing.T) {
	w := sendtest.New(t, 1)
	sendAll(t, w, direct(1, "a"), direct(-2, "b"), direct(1, "c"), direct(-1002, "d"))
	require.NoError(t, subscriber.MoveChat(w.DB.With(t.Context()), w.BotID, -2, -1002))
	keys := func(actor account.Actor, filter outbox.DirectFilter) (keys string) {
		for request := (models.PageRequest{Limit: 1}); ; {
			page, err := w.Outbox.ListDirect(t.Context(), actor, w.BotID, filter, request)
			require.NoError(t, err)
			for _, message := range page.Items {
				keys += message.Key
				assert.Equal(t, actor.Role == account.Support, message.Message == nil, "only support reads no text")
			}
			if request.After = page.Next; page.Next == "" {
				return keys
			}
		}
	}
	assert.Equal(t, "dcba", keys(sendtest.Operator, outbox.DirectFilter{}))
	assert.Equal(t, "db", keys(sendtest.Operator, outbox.DirectFilter{ChatID: new(int64(-2))}))
	assert.Empty(t, keys(sendtest.Operator, outbox.DirectFilter{ChatID: new(int64(1)), Key: new("b")}))
	assert.Equal(t, "ca", keys(support, outbox.DirectFilter{ChatID: new(int64(1))}))
	assert.Equal(t, "a", keys(support, outbox.DirectFilter{Key: new("a")}))

	var audited int64
	require.NoError(t, w.DB.With(t.Context()).Table("audit_entries").Where("chat_id = 1").Count(&audited).Error)
	assert.EqualValues(t, 3, audited)
	for _, filter := range []outbox.DirectFilter{{}, {Key: new("")}, {ChatID: new(int64(0))}} {
		_, err := w.Outbox.ListDirect(t.Context(), support, w.BotID, filter, models.PageRequest{})
		assert.NotEmpty(t, models.CodeOf(err), "support gets no list of people")
	}
}

func TestTheFileOfADirectMessageIsKeptFromSupportAndFromOtherBotsTokens(t *testing.T) {
	w := sendtest.New(t)
	receipt := direct(1, "Receipt")
	receipt.Media = w.Photo("").Media
	confined := sendtest.Operator
	confined.Bots = account.OnlyBots(w.BotID)
	_, err := w.Outbox.SendDirect(t.Context(), confined, w.BotID, "", receipt)
	require.ErrorContains(t, err, "No photo is stored with id 1")

	// No message has it yet, as none has after an erasure.
	_, err = content.NewStore(w.DB).File(t.Context(), support, 1)
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
	_, err = content.NewStore(w.DB).File(t.Context(), sendtest.Operator, 1)
	assert.NoError(t, err)
}
