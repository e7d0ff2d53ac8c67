package retention_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/retention"
)

var (
	blocked    = outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked, HTTPStatus: 403}
	unanswered = outbox.Outcome{Kind: outbox.Unanswered, Reason: outbox.ReasonTimeout}
)

func pruner(w *sendtest.World) *retention.Pruner { return retention.NewPruner(w.DB, 30).InBatchesOf(2) }

// prune empties the audit log first, to show that retention decides nothing from it.
func prune(t *testing.T, w *sendtest.World) retention.Pruned {
	t.Helper()
	w.Exec(`DELETE FROM audit_entries WHERE action <> 'broadcast.prune'`)
	pruned, err := pruner(w).Prune(t.Context())
	require.NoError(t, err)
	return pruned
}

func passDays(w *sendtest.World, days int) {
	w.Exec(`UPDATE broadcasts SET finished_at = finished_at - make_interval(days => ?)`, days)
	w.Exec(`UPDATE broadcasts SET worked_on_at = worked_on_at - make_interval(days => ?)`, days)
	w.Exec(`UPDATE deliveries SET changed_at = changed_at - make_interval(days => ?)`, days)
}

func count(t *testing.T, w *sendtest.World, rows string) (n int64) {
	t.Helper()
	require.NoError(t, w.DB.With(t.Context()).Raw(`SELECT count(*) FROM `+rows).Scan(&n).Error)
	return n
}

// finished is a broadcast whose first copy met the outcome, and whose others were sent.
func finished(t *testing.T, w *sendtest.World, first outbox.Outcome) int64 {
	t.Helper()
	id := w.Launch(broadcast.Options{})
	w.Settle(w.Next(), first)
	w.Drain()
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)
	w.EndSpacing()
	return id
}

func recall(t *testing.T, w *sendtest.World, id int64) {
	t.Helper()
	w.Must(w.Broadcasts.Recall(t.Context(), sendtest.Operator, id))
}

func whoMissed(id int64) audience.Definition {
	return audience.Definition{Topic: "news", Include: []audience.Rule{{Kind: audience.RuleNotReceived, BroadcastID: id}}}
}

func schedule(t *testing.T, w *sendtest.World, plan broadcast.Plan) {
	t.Helper()
	plan.SendAt = time.Now().AddDate(0, 0, 2).Format("2006-01-02T15:04")
	id := w.Must(w.Broadcasts.Create(t.Context(), sendtest.Operator, "", broadcast.NewDraft{BotID: w.BotID, Plan: plan, Content: new(sendtest.Text("again"))})).ID
	w.Preview(id)
	w.Must(w.Confirm(id))
}

func TestOldBroadcastLosesItsRowsAndKeepsItsTotalsAndReasons(t *testing.T) {
	w := sendtest.New(t, -5, 1, 2, 3, 4)
	id := finished(t, w, blocked)
	recall(t, w, id)
	w.Get(id)
	require.Len(t, w.Drain(), 4)
	before := w.Get(id)
	require.EqualValues(t, 1, count(t, w, "attempts"))

	passDays(w, 29)
	require.Zero(t, prune(t, w))
	passDays(w, 2)
	recent := finished(t, w, sendtest.Delivered)
	require.Equal(t, retention.Pruned{Deliveries: 1 + 5 + 4}, prune(t, w))

	after := w.Get(id)
	require.True(t, after.Pruned)
	require.ElementsMatch(t, before.Tallies, after.Tallies)
	require.Zero(t, count(t, w, "attempts"))
	require.False(t, w.Get(recent).Pruned)
	require.EqualValues(t, 1+4, count(t, w, "deliveries"))
	require.EqualValues(t, 1, count(t, w, "audit_entries WHERE action = 'broadcast.prune'"))
	require.Zero(t, prune(t, w))
}

func TestAudienceThatDependsOnPrunedRowsIsRefused(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := finished(t, w, sendtest.Delivered)
	plan := broadcast.Plan{Name: "A made-up follow-up", Audience: whoMissed(id)}
	earlier := w.Must(w.Broadcasts.Create(t.Context(), sendtest.Operator, "", broadcast.NewDraft{BotID: w.BotID, Plan: plan, Content: new(sendtest.Text("again"))}))
	passDays(w, 31)
	prune(t, w)

	_, err := w.Broadcasts.Create(t.Context(), sendtest.Operator, "", broadcast.NewDraft{BotID: w.BotID, Plan: plan, Content: new(sendtest.Text("again"))})
	require.ErrorContains(t, err, "pruned")
	_, err = w.Broadcasts.Estimate(t.Context(), sendtest.Operator, earlier.ID)
	require.ErrorContains(t, err, "pruned", "a draft from before the pruning would reach everyone")
}

func TestBroadcastIsMarkedBeforeItsFirstRowGoesAndAnInterruptedPassIsFinished(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(5)...)
	id := finished(t, w, sendtest.Delivered)
	passDays(w, 31)
	w.Exec(`CREATE TRIGGER stuck BEFORE DELETE ON deliveries FOR EACH ROW WHEN (OLD.chat_id = 4) EXECUTE FUNCTION refuse_change()`)

	pruned, err := pruner(w).Prune(t.Context())
	require.ErrorContains(t, err, "immutable")
	require.EqualValues(t, 1+2, pruned.Deliveries)
	require.True(t, w.Get(id).Pruned)

	w.Exec(`DROP TRIGGER stuck ON deliveries`)
	require.EqualValues(t, 3, prune(t, w).Deliveries)
}

func TestBroadcastThatSomeoneStillNeedsIsSpared(t *testing.T) {
	t.Parallel()
	for name, arrange := range map[string]func(*testing.T, *sendtest.World){
		"Unfinished": func(t *testing.T, w *sendtest.World) {
			id := w.Launch(broadcast.Options{})
			w.Must(w.Broadcasts.Pause(t.Context(), sendtest.Operator, id))
		},
		"AwaitsReview":        func(t *testing.T, w *sendtest.World) { finished(t, w, unanswered) },
		"RecallYetToBeQueued": func(t *testing.T, w *sendtest.World) { recall(t, w, finished(t, w, sendtest.Delivered)) },
		"RecallYetToBeSent": func(t *testing.T, w *sendtest.World) {
			id := finished(t, w, sendtest.Delivered)
			recall(t, w, id)
			w.Get(id) // The first run queues the deletions, and the second finds none missing.
			require.Nil(t, w.Get(id).AmendCursor)
		},
		"ReviewedLately": func(t *testing.T, w *sendtest.World) {
			request := outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: finished(t, w, unanswered)}, Decision: outbox.GiveUp}
			passDays(w, 31)
			_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, request)
			require.NoError(t, err)
			passDays(w, -30)
			w.Exec(`UPDATE broadcasts SET finished_at = now() - interval '1 year'`)
		},
		"NamedByAScheduledAudience": func(t *testing.T, w *sendtest.World) {
			plan := broadcast.Plan{Name: "A made-up follow-up", Audience: whoMissed(finished(t, w, outbox.Outcome{Kind: outbox.Refused}))}
			schedule(t, w, plan)
		},
		"NamedInsideAGroup": func(t *testing.T, w *sendtest.World) {
			plan := broadcast.Plan{Name: "A made-up follow-up", Audience: whoMissed(finished(t, w, outbox.Outcome{Kind: outbox.Refused}))}
			plan.Audience.Include = []audience.Rule{{Kind: audience.RuleAny, Rules: append(plan.Audience.Include, audience.Rule{Kind: audience.RuleJoinedWithin, Days: 7})}}
			schedule(t, w, plan)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sendtest.New(t, 1, 2, 3)
			arrange(t, w)
			passDays(w, 31)
			require.Zero(t, prune(t, w))
			require.Zero(t, count(t, w, "broadcasts WHERE pruned"))
		})
	}
}

func TestRejectedRowsGoOnceTheirImportEndedLongAgo(t *testing.T) {
	w := sendtest.New(t)
	w.Exec(`
		WITH added AS (
			INSERT INTO imports (bot_id, mode, consent, file_name, status, layout, created_by, finished_at)
			SELECT 1, 'opt_out', '', '', 'done', '{}', '', now() - make_interval(days => days) FROM unnest('{29,31,NULL}'::int[]) days
			RETURNING id)
		INSERT INTO import_rejections (import_id, pass, line, value, reason) SELECT id, 1, line, '', '' FROM added, generate_series(1, 3) line`)

	require.Equal(t, retention.Pruned{ImportRows: 3}, prune(t, w))
	require.EqualValues(t, 6, count(t, w, "import_rejections"))
}

func TestOldSingleMessagesUpdatesAndFloodWaitsGoUnlessTheyStillMatter(t *testing.T) {
	w := sendtest.New(t)
	w.Exec(`
		INSERT INTO deliveries (bot_id, chat_id, kind, status, message, changed_at)
		SELECT 1, days, kind, status, '{}', now() - make_interval(days => days)
		FROM unnest('{reply,direct}'::text[]) kind, unnest('{sent,failed,pending,retry,unknown,held}'::text[]) status, unnest('{29,31}'::int[]) days`)
	w.Exec(`
		INSERT INTO updates (bot_id, update_id, chat_id, sent_at, received_at)
		SELECT 1, days, 1, now(), now() - make_interval(days => days, mins => 1) FROM generate_series(28, 34) days`)
	w.Exec(`INSERT INTO flood_waits VALUES (1, now() - interval '40 days', now() - interval '39 days'), (1, now() - interval '35 days', now())`)

	require.Equal(t, retention.Pruned{Deliveries: 6, Updates: 5, FloodWaits: 1}, prune(t, w))
	var kept []string
	require.NoError(t, w.DB.With(t.Context()).Raw(`SELECT kind || ' ' || status FROM deliveries WHERE chat_id = 31`).Scan(&kept).Error)
	require.ElementsMatch(t, []string{"reply pending", "reply retry", "direct pending", "direct retry", "direct unknown", "direct held"}, kept)
	require.EqualValues(t, 2, count(t, w, "updates WHERE update_id < 30"))
	require.EqualValues(t, 1, count(t, w, "flood_waits WHERE ends_at > now() - interval '1 day'"))
}
