// Package sendtest lets tests play the sender's part, one claim at a time,
// against a real database.
package sendtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/web/localdb/dbtest" //nolint:depguard // Only tests import this package.
)

// tester is the chat id of the bot's test account.
const tester int64 = 999_999

// Operator is who acts, unless a test says otherwise.
var Operator = account.Actor{Name: "operator", Role: account.Operator, Via: account.ViaAPI, UserID: 1, Bots: account.AllBots()}

// Delivered is the outcome of a call that worked.
var Delivered = outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{7}}

// World is a database with one bot, which has the topic "news" and a test account.
type World struct {
	DB         *models.DB
	URL        string
	Outbox     *outbox.Store
	Lanes      *lane.Store
	Broadcasts *broadcast.Store
	BotID      int64
	t          *testing.T
}

// New returns a World whose subscribers are the given chats.
func New(t *testing.T, chatIDs ...int64) *World {
	t.Helper()
	t.Parallel()
	url := dbtest.URL(t)
	db := dbtest.Open(t, url)
	limits := outbox.Limits{SendTimeout: time.Minute, MaxAttempts: 8, MaxRetryAge: 24 * time.Hour}
	w := &World{DB: db, URL: url, Outbox: outbox.NewStore(db, installation.ChatKey{}, limits), Lanes: lane.NewStore(db), Broadcasts: broadcast.NewStore(db, installation.ChatKey{}), BotID: 1, t: t}
	w.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off')`)
	w.Exec(`INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News')`)
	w.Exec(`INSERT INTO test_accounts VALUES (1, ?)`, tester)
	w.Subscribe(chatIDs...)
	return w
}

// Chats returns the chat ids from 1 to n.
func Chats(n int) []int64 {
	ids := make([]int64, n)
	for i := range ids {
		ids[i] = int64(i + 1)
	}
	return ids
}

// Exec runs a statement, to arrange a state or to move a stored time.
func (w *World) Exec(statement string, args ...any) {
	w.t.Helper()
	require.NoError(w.t, w.DB.With(w.t.Context()).Exec(statement, args...).Error)
}

// Subscribe adds subscribers of "news".
func (w *World) Subscribe(chatIDs ...int64) {
	w.t.Helper()
	w.Exec(`
		WITH added AS (INSERT INTO subscribers (bot_id, chat_id) SELECT 1, unnest(?::bigint[]) RETURNING id)
		INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 1, id, true FROM added`, models.Array(chatIDs))
}

// Text is content in English alone.
func Text(text string) content.Content {
	return content.Content{DefaultLanguage: "en", Variants: map[string]content.Variant{"en": {Text: text}}}
}

// Photo stores a made-up photo, and returns content that shows it.
func (w *World) Photo(caption string) content.Content {
	w.t.Helper()
	w.Exec(`INSERT INTO blobs DEFAULT VALUES`)
	w.Exec(`INSERT INTO media_files (blob_id, kind, name, content_type, size) VALUES (1, 'photo', 'a.png', 'image/png', 1)`)
	photo := Text(caption)
	photo.Media = []content.Media{{ID: 1, Kind: content.MediaPhoto}}
	return photo
}

// Must returns a use case's broadcast, and fails the test on its error.
func (w *World) Must(b broadcast.Broadcast, err error) broadcast.Broadcast {
	w.t.Helper()
	require.NoError(w.t, err)
	return b
}

// Draft makes a draft that says "first", and has not been previewed.
func (w *World) Draft(options broadcast.Options) broadcast.Broadcast {
	w.t.Helper()
	plan := broadcast.Plan{Name: "A made-up notice", Audience: audience.Definition{Topic: "news"}, Options: options}
	return w.Must(w.Broadcasts.Create(w.t.Context(), Operator, "", broadcast.NewDraft{BotID: w.BotID, Plan: plan, Content: new(Text("first"))}))
}

// Preview delivers the newest version, in each language, to the test account.
func (w *World) Preview(id int64) {
	w.t.Helper()
	for range w.Must(w.Broadcasts.Preview(w.t.Context(), Operator, id, 0)).Languages {
		w.EndSpacing()
		job := w.Next()
		require.Equal(w.t, outbox.KindPreview, job.Call.Kind)
		w.Settle(job, Delivered)
	}
}

// Revise saves and previews a new version.
func (w *World) Revise(id int64, next content.Content) {
	w.t.Helper()
	w.Must(w.Broadcasts.Save(w.t.Context(), Operator, id, next, nil))
	w.Preview(id)
}

// Confirm launches a broadcast on its present count, and runs no chore.
func (w *World) Confirm(id int64) (broadcast.Broadcast, error) {
	w.t.Helper()
	estimate, err := w.Broadcasts.Estimate(w.t.Context(), Operator, id)
	require.NoError(w.t, err)
	return w.Broadcasts.Launch(w.t.Context(), Operator, id, broadcast.Confirmation{Version: estimate.Version, Recipients: estimate.Recipients})
}

// Launch drafts, previews and launches a broadcast, and enqueues its audience.
func (w *World) Launch(options broadcast.Options) int64 {
	w.t.Helper()
	id := w.Draft(options).ID
	w.Preview(id)
	w.Must(w.Confirm(id))
	return w.Get(id).ID
}

// Get runs the chores until they have nothing to do, and returns the broadcast.
func (w *World) Get(id int64) broadcast.Broadcast {
	w.t.Helper()
	for worked := true; worked; {
		var err error
		worked, err = w.Broadcasts.Advance(w.t.Context())
		require.NoError(w.t, err)
	}
	return w.Must(w.Broadcasts.Get(w.t.Context(), Operator, id))
}

// Copy returns a broadcast's copy to one chat.
func (w *World) Copy(id, chatID int64) outbox.Delivery {
	w.t.Helper()
	found, err := outbox.CopyTo(w.DB.With(w.t.Context()), id, chatID)
	require.NoError(w.t, err)
	require.NotNil(w.t, found, "chat %d has no copy", chatID)
	return *found
}

// Claim claims as an idle lane does, with one permit, and goes on while rows
// are only passed over.
func (w *World) Claim() outbox.Grant {
	w.t.Helper()
	claimer := w.Outbox.NewClaimer()
	for {
		w.Exec(`UPDATE lanes SET next_slot = 'epoch', next_free_slot = 'epoch'`)
		grants, err := claimer.Claim(w.t.Context(), []outbox.WorkRequest{{BotID: w.BotID}})
		require.NoError(w.t, err)
		require.Len(w.t, grants, 1)
		require.NoError(w.t, grants[0].Fault)
		if grant := grants[0]; len(grant.Jobs) > 0 || grant.Probe || grant.Next.IsZero() || grant.Next.After(time.Now()) {
			return grant
		}
	}
}

// Next claims the next job, which there must be.
func (w *World) Next() outbox.Job {
	w.t.Helper()
	jobs := w.Claim().Jobs
	require.Len(w.t, jobs, 1)
	return jobs[0]
}

// Settle gives a job its outcome, as a worker does.
func (w *World) Settle(job outbox.Job, outcome outbox.Outcome) {
	w.t.Helper()
	if wait, flooded := outcome.Answer(job.TokenRevision).FloodWait(); flooded {
		require.NoError(w.t, w.Lanes.StoreFloodWait(w.t.Context(), job.Permit, wait))
	}
	require.NoError(w.t, w.Outbox.Settle(w.t.Context(), []outbox.Result{{Job: job, Outcome: outcome, TokenRevision: job.TokenRevision}}))
}

// Drain delivers whatever can be claimed now, and returns the calls.
func (w *World) Drain() []outbox.Call {
	w.t.Helper()
	var calls []outbox.Call
	for jobs := w.Claim().Jobs; len(jobs) > 0; jobs = w.Claim().Jobs {
		calls = append(calls, jobs[0].Call)
		w.Settle(jobs[0], Delivered)
	}
	return calls
}

// EndSpacing lets every chat be written to again at once.
func (w *World) EndSpacing() {
	w.t.Helper()
	w.Exec(`DELETE FROM chat_rests`)
}

// SkipWaits ends every chat's spacing, backoff, flood wait and pause of the breaker.
func (w *World) SkipWaits() {
	w.t.Helper()
	w.EndSpacing()
	w.Exec(`UPDATE lanes SET not_before = 'epoch', probe_at = 'epoch', trial_at = LEAST(trial_at, now())`)
	w.Exec(`UPDATE deliveries SET due_at = now() WHERE due_at > now()`)
}

// Reap lets every lease run out.
func (w *World) Reap() {
	w.t.Helper()
	w.Exec(`UPDATE deliveries SET lease_until = now() - interval '1 second' WHERE status = 'sending'`)
	_, err := w.Outbox.NewReaper().Reap(w.t.Context())
	require.NoError(w.t, err)
}

// ChatsOf returns the chat of each call.
func ChatsOf(calls []outbox.Call) []int64 {
	chatIDs := make([]int64, len(calls))
	for i, call := range calls {
		chatIDs[i] = call.ChatID
	}
	return chatIDs
}
