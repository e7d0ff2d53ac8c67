package broadcast_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
)

var ofFirstAndThirdBot = account.Actor{Name: "confined", Role: account.Operator, Via: account.ViaAPI, Bots: account.OnlyBots(1, 3)}

// threeBots gives each of three bots a launched broadcast with one failed copy, and a file. All three have the bot's id.
func threeBots(t *testing.T) *sendtest.World {
	t.Helper()
	w := sendtest.New(t, 1)
	w.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) SELECT n, 'made_up_bot_' || n, '', 'off' FROM generate_series(2, 3) n`)
	w.Exec(`INSERT INTO topics (bot_id, key, name) VALUES (2, 'news', 'News'), (3, 'news', 'News')`)
	w.Exec(`INSERT INTO test_accounts SELECT n, chat_id FROM test_accounts, generate_series(2, 3) n`)
	w.Exec(`
		WITH added AS (INSERT INTO subscribers (bot_id, chat_id) VALUES (2, 1), (3, 1) RETURNING id, bot_id)
		INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT bot_id, id, true FROM added`)
	for _, w.BotID = range []int64{1, 2, 3} {
		w.Launch(plain)
		w.EndSpacing()
		w.Settle(w.Next(), unrecognised("Bad Request: made up"))
		w.Exec(`INSERT INTO blobs DEFAULT VALUES`)
		w.Exec(`INSERT INTO media_files (blob_id, token_bot_id, kind, name, content_type, size) VALUES (?, ?, 'photo', 'a.png', 'image/png', 1)`, w.BotID, w.BotID)
	}
	return w
}

func TestActorOfTwoBotsReachesBothAndNoOther(t *testing.T) {
	w, ctx, actor := threeBots(t), t.Context(), ofFirstAndThirdBot
	files := content.NewStore(w.DB)

	page, err := w.Broadcasts.List(ctx, actor, broadcast.Filter{}, models.PageRequest{})
	require.NoError(t, err)
	require.Len(t, page.Items, 2)
	assert.Equal(t, []int64{3, 1}, []int64{page.Items[0].BotID, page.Items[1].BotID})

	failures, err := w.Broadcasts.Failures(ctx, actor, broadcast.FailureFilter{})
	require.NoError(t, err)
	assert.EqualValues(t, 2, failures.Count)

	lookup, err := w.Broadcasts.LookUp(ctx, actor, broadcast.Question{Chat: "1"})
	require.NoError(t, err)
	require.Len(t, lookup.OtherBots, 1)
	assert.ElementsMatch(t, []int64{1, 3}, []int64{lookup.Bot.ID, lookup.OtherBots[0].ID})

	for id, reached := range map[int64]bool{1: true, 2: false, 3: true} {
		_, err = w.Broadcasts.Get(ctx, actor, id)
		assert.Equal(t, reached, err == nil, "broadcast %d: %v", id, err)
		_, err = w.Broadcasts.Failures(ctx, actor, broadcast.FailureFilter{BotID: id})
		assert.Equal(t, reached, err == nil, "failures of bot %d: %v", id, err)
		_, err = files.File(ctx, actor, id)
		assert.Equal(t, reached, err == nil, "file %d: %v", id, err)
	}

	_, err = files.Upload(ctx, actor, content.Upload{Name: "notes.txt", Data: strings.NewReader("made up")})
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err), "a file belongs to one bot, and nothing says which")
}
