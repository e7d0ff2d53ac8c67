package broadcast_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// secondBot adds a bot with the topics "news" and "offers", and returns the world as that bot's.
func secondBot(w *sendtest.World, subscribers ...int64) *sendtest.World {
	w.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (2, 'second_made_up_bot', '', 'off')`)
	w.Exec(`INSERT INTO topics (bot_id, key, name) VALUES (2, 'news', 'News'), (2, 'offers', 'Offers')`)
	w.Exec(`INSERT INTO test_accounts SELECT 2, chat_id FROM test_accounts`)
	w.Exec(`
		WITH added AS (INSERT INTO subscribers (bot_id, chat_id) SELECT 2, unnest(?::bigint[]) RETURNING id)
		INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 2, id, true FROM added`, models.Array(subscribers))
	w.Exec(`INSERT INTO subscriber_events (subscriber_id, topic_id, kind, source) SELECT id, 2, 'subscribed', 'import' FROM subscribers WHERE bot_id = 2`)
	second := *w
	second.BotID = 2
	return &second
}

var toTheRest = broadcast.Destination{BotID: 2, LeaveOutReceived: true}

func TestAnotherBotsRecipientsAreLeftOut(t *testing.T) {
	const sent, blocked, inDoubt, waiting, stranger = 1, 2, 3, 4, 5
	w := sendtest.New(t, sent, blocked, inDoubt, waiting, -10, -1000000000021, -30)
	// Only the first bot knows of the first two moves, and only the second of the third.
	second := secondBot(w, sent, blocked, inDoubt, waiting, stranger, -1000000000011, -20, -1000000000031, -40)
	original := w.Launch(broadcast.DefaultOptions())
	w.Exec(`INSERT INTO chat_moves VALUES (1, -10, -1000000000011), (1, -20, -1000000000021), (2, -30, -1000000000031)`)
	w.Exec(`UPDATE deliveries SET status = 'sent', version = 1, message_ids = '[7]' WHERE kind = 'copy' AND chat_id <= ?`, sent)
	w.Exec(`UPDATE deliveries SET status = 'failed', reason = 'blocked' WHERE kind = 'copy' AND chat_id = ?`, blocked)
	w.Exec(`UPDATE deliveries SET status = 'unknown', reason = 'timeout', version = 1 WHERE kind = 'copy' AND chat_id = ?`, inDoubt)

	b := w.Must(w.Broadcasts.Duplicate(t.Context(), operator, "", original, toTheRest))
	require.False(t, b.Previewed)
	second.Preview(b.ID)
	b = second.Must(second.Confirm(b.ID))
	second.Get(b.ID)
	require.ElementsMatch(t, []int64{blocked, stranger, -40}, sendtest.ChatsOf(second.Drain()))
	require.EqualValues(t, 3, b.ConfirmedRecipients)

	standing, err := audience.Explain(w.DB.With(t.Context()), 2, b.Audience, sent, *b.LaunchedAt)
	require.NoError(t, err)
	require.Contains(t, standing.Reason.String(), "received another bot's broadcast #1")

	w.Exec(`UPDATE bots SET sandbox = true, updates = 'poll' WHERE id = 1`)
	_, err = w.Broadcasts.Duplicate(t.Context(), operator, "", original, toTheRest)
	requireRefusal(t, err, models.CodeInvalid, "made-up people")
}

func TestTwoBotsLaunchedAMomentApartReachEveryoneOnce(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3, 4)
	second := secondBot(w, 5, 4, 3, 2, 1)
	w.Exec(`UPDATE subscribers SET language = 'de' WHERE bot_id = 1 AND chat_id <= 2`)
	original := w.Draft(broadcast.DefaultOptions()).ID
	w.Must(w.Broadcasts.Revise(t.Context(), operator, original, func(plan *broadcast.Plan) error {
		plan.Audience.Languages = []string{"de"}
		return nil
	}))
	w.Preview(original)
	w.Must(w.Confirm(original))

	b := w.Must(w.Broadcasts.Duplicate(t.Context(), operator, "", original, toTheRest))
	w.Must(w.Broadcasts.Revise(t.Context(), operator, b.ID, func(plan *broadcast.Plan) error {
		plan.Audience.Languages = nil
		return nil
	}))
	second.Preview(b.ID)
	require.EqualValues(t, 3, second.Must(second.Confirm(b.ID)).ConfirmedRecipients, "the original has no copy yet, and will have two")

	// Another process is at work on the original, and meanwhile one more chat comes into its audience.
	busy := w.DB.With(t.Context()).Begin()
	require.NoError(t, busy.Exec(`SELECT pg_advisory_xact_lock(hashtextextended('advance broadcast', ?))`, original).Error)
	second.Get(b.ID)
	w.Exec(`UPDATE subscribers SET language = 'de' WHERE bot_id = 1 AND chat_id = 3`)
	require.NoError(t, busy.Rollback().Error)

	second.Get(b.ID)
	require.ElementsMatch(t, []int64{1, 2, 3}, sendtest.ChatsOf(w.Drain()))
	require.ElementsMatch(t, []int64{4, 5}, sendtest.ChatsOf(second.Drain()))
}

func TestGoingLiveQueuesAnAudienceThatWaitsForAnotherBots(t *testing.T) {
	w := sendtest.New(t, 1)
	second := secondBot(w, 1, 2)
	later, earlier := second.Draft(broadcast.DefaultOptions()).ID, w.Draft(broadcast.DefaultOptions()).ID
	w.Preview(earlier)
	second.Preview(later)
	w.Must(w.Confirm(earlier))
	w.Must(w.Broadcasts.Revise(t.Context(), operator, later, func(plan *broadcast.Plan) error {
		plan.Audience.Exclude = []audience.Rule{{Kind: audience.RuleReceived, BroadcastID: earlier}}
		return nil
	}))
	second.Must(second.Confirm(later))
	// A row that was written last is read last, unless the query has an order.
	w.Exec(`UPDATE broadcasts SET name = name WHERE id = ?`, earlier)

	require.NoError(t, w.DB.Tx(t.Context(), broadcast.QueueAllOwed))
	queued := w.Must(w.Broadcasts.Get(t.Context(), operator, later))
	require.Nil(t, queued.CopyCursor, "a copy that is queued after going live is not held back as one that may have been sent")
	require.EqualValues(t, 1, queued.Counts.Total)
}

func TestAConfinedActorLearnsNothingOfAnotherBotsBroadcast(t *testing.T) {
	w := sendtest.New(t, 1)
	secondBot(w, 1)
	launched, draft := w.Launch(broadcast.DefaultOptions()), w.Draft(broadcast.DefaultOptions()).ID
	confined := operator
	confined.Bots = account.OnlyBots(2)
	audiences := audience.NewStore(w.DB)

	for _, id := range []int64{launched, draft, 99} {
		d := audience.Definition{Topic: "news", Include: []audience.Rule{{Kind: audience.RuleReceived, BroadcastID: id}}}
		_, err := audiences.Estimate(t.Context(), confined, 2, d)
		requireRefusal(t, err, models.CodeInvalid, "There is no broadcast")
		_, err = audiences.SaveSegment(t.Context(), confined, 2, 0, "Theirs", d)
		requireRefusal(t, err, models.CodeInvalid, "There is no broadcast")
		_, err = w.Broadcasts.Create(t.Context(), confined, "", broadcast.NewDraft{BotID: 2, Plan: broadcast.Plan{Name: "Theirs", Audience: d}})
		requireRefusal(t, err, models.CodeInvalid, "There is no broadcast")
	}
	offered, err := audiences.EarlierBroadcasts(t.Context(), confined, 2)
	require.NoError(t, err)
	require.Empty(t, offered)
	offered, err = audiences.EarlierBroadcasts(t.Context(), operator, 2)
	require.NoError(t, err)
	require.Equal(t, []audience.EarlierBroadcast{{ID: launched, Name: "A made-up notice", OtherBot: "made_up_bot"}}, offered)

	// It may work on a draft to which someone else gave such a rule, but not turn the rule round.
	theirs := w.Must(w.Broadcasts.Duplicate(t.Context(), operator, "", launched, toTheRest)).ID
	w.Must(w.Broadcasts.Revise(t.Context(), confined, theirs, func(plan *broadcast.Plan) error { plan.Name = "Renamed"; return nil }))
	_, err = w.Broadcasts.Revise(t.Context(), confined, theirs, func(plan *broadcast.Plan) error {
		plan.Audience.Include, plan.Audience.Exclude = plan.Audience.Exclude, nil
		return nil
	})
	requireRefusal(t, err, models.CodeInvalid, "There is no broadcast")
	_, err = w.Broadcasts.Duplicate(t.Context(), confined, "", theirs, broadcast.Destination{BotID: 1})
	require.Equal(t, models.CodeForbidden, models.CodeOf(err))
}

func TestDuplicateToAnotherBot(t *testing.T) {
	w := sendtest.New(t, 1)
	second := secondBot(w, 1)
	w.Exec(`UPDATE bots SET paid = true WHERE id = 1`)
	w.Exec(`INSERT INTO topics (bot_id, key, name) VALUES (1, 'staff', 'Staff')`)
	original := w.Draft(broadcast.Options{Paid: true, StarsCap: 5}).ID
	w.Must(w.Broadcasts.Save(t.Context(), operator, original, w.Photo("A made-up photo"), nil))
	duplicate := func(key broadcast.Key, to broadcast.Destination) (broadcast.Broadcast, error) {
		return w.Broadcasts.Duplicate(t.Context(), operator, key, original, to)
	}

	b := w.Must(duplicate("once", broadcast.Destination{BotID: 2, Topic: "offers"}))
	require.Equal(t, []any{int64(2), "offers", broadcast.DefaultOptions()}, []any{b.BotID, b.Audience.Topic, b.Options})
	w.Must(w.Broadcasts.Preview(t.Context(), operator, b.ID, 0))
	job := second.Next()
	require.Equal(t, outbox.KindPreview, job.Call.Kind)
	require.Len(t, job.Call.Files, 1)

	require.Equal(t, b.ID, w.Must(duplicate("once", broadcast.Destination{BotID: 2, Topic: "offers"})).ID)
	for _, other := range []broadcast.Destination{{}, {BotID: 2}} {
		_, err := duplicate("once", other)
		requireRefusal(t, err, models.CodeConflict, "from another request")
	}

	_, err := duplicate("", broadcast.Destination{BotID: 2, Topic: "staff"})
	requireRefusal(t, err, models.CodeInvalid, `@second_made_up_bot has no topic "staff"`)
	_, err = duplicate("", toTheRest)
	requireRefusal(t, err, models.CodeInvalid, "has not started")
	w.Must(w.Broadcasts.Revise(t.Context(), operator, original, func(plan *broadcast.Plan) error {
		plan.Audience.Exclude = []audience.Rule{{Kind: audience.RuleTopic, Values: []string{"staff"}}}
		return nil
	}))
	_, err = duplicate("", broadcast.Destination{BotID: 2})
	requireRefusal(t, err, models.CodeInvalid, `no topic "staff"`)

	original = w.Draft(broadcast.DefaultOptions()).ID
	w.Must(w.Broadcasts.Save(t.Context(), operator, original, withCallback("cart:42"), nil))
	w.Exec(`UPDATE bots SET updates = 'poll' WHERE id = 2`)
	_, err = duplicate("", broadcast.Destination{BotID: 2})
	requireRefusal(t, err, models.CodeInvalid, nobodyAnswers)
	w.Exec(`UPDATE bots SET updates = 'off', disconnected_at = now() WHERE id = 2`)
	_, err = duplicate("", broadcast.Destination{BotID: 2})
	requireRefusal(t, err, models.CodeConflict, "@second_made_up_bot is disconnected")
}
