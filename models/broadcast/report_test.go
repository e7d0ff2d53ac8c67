package broadcast_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

func unrecognised(description string) outbox.Outcome {
	return outbox.Outcome{Kind: outbox.Refused, Reason: outbox.ReasonUnrecognised, Description: description}
}

func TestReportSplitsResultsByLanguageAndVersion(t *testing.T) {
	d := newSupportFixture(t)
	for i, language := range []string{"de", "en", "en", "en"} {
		d.join(int64(i+1), subscriber.Changes{Language: &language})
	}
	id := d.Launch(broadcast.Options{})
	d.Settle(d.Next(), sendtest.Delivered)
	d.Settle(d.Next(), unrecognised("NO"))
	d.Revise(id, sendtest.Text("second"))
	d.Must(d.Broadcasts.Pause(t.Context(), sendtest.Operator, id))
	d.Must(d.Broadcasts.Resume(t.Context(), sendtest.Operator, id, 2))
	d.Settle(d.Next(), sendtest.Delivered)

	report, err := d.Broadcasts.Report(t.Context(), helpdesk, id)
	require.NoError(t, err)
	mixed, clean := outbox.Counts{Total: 2, Sent: 1, Failed: 1}, outbox.Counts{Total: 1, Sent: 1}
	assert.Equal(t, []broadcast.LanguageResult{{Language: "en", Counts: mixed}, {Language: "de", Counts: clean}}, report.ByLanguage)
	assert.Equal(t, []broadcast.VersionResult{{Version: 1, Counts: mixed}, {Version: 2, Counts: clean}}, report.ByVersion)
	var sent int64
	for _, n := range report.Pace.Sent {
		sent += n
	}
	assert.EqualValues(t, 2, sent, "copies show before their counts are folded")
}

func TestNineHoursOfPaceFitAChartAndKeepTheirWaits(t *testing.T) {
	d := newSupportFixture(t, 1)
	id := d.Launch(broadcast.Options{})
	began := time.Date(2026, 1, 5, 8, 0, 0, 0, time.UTC)
	d.Exec(`UPDATE broadcasts SET status = 'completed', launched_at = ?`, began)
	d.Exec(`INSERT INTO pace_samples SELECT ?, ?::timestamptz + make_interval(secs => s), 30 FROM generate_series(0, 9 * 3600 - 1) s`, id, began)
	for _, wait := range [][2]time.Duration{{-time.Hour, -time.Minute}, {-time.Second, 4 * time.Second}, {time.Hour * 3, time.Hour*3 + time.Second}, {time.Hour*3 + 5*time.Second, time.Hour*3 + 7*time.Second}} {
		d.Exec(`INSERT INTO flood_waits VALUES (1, ?, ?)`, began.Add(wait[0]), began.Add(wait[1]))
	}

	report, err := d.Broadcasts.Report(t.Context(), helpdesk, id)
	require.NoError(t, err)
	pace := report.Pace
	assert.Equal(t, 9*time.Hour, pace.Span())
	require.Len(t, pace.Sent, 240)
	for _, sent := range pace.Sent {
		require.Equal(t, 30*pace.StepSeconds, sent)
	}
	require.Len(t, pace.Waits, 2)
	assert.Equal(t, 4.0, pace.Waits[0].Seconds, "cut to the launch")
	assert.EqualValues(t, 2, pace.Waits[1].Count)
	assert.Equal(t, 3.0, pace.Waits[1].Seconds)
}

func TestAftermathCountsOnlyThoseWhoLeftSoonAfterTheirCopy(t *testing.T) {
	d := newSupportFixture(t, 1, 2, 3, 4, 5, 6, 7)
	id := d.Launch(broadcast.Options{})
	d.leave(7) // Never sent.
	d.Settle(d.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	d.Drain()
	d.leave(3)
	d.join(3, subscriber.Changes{})
	d.leave(3)
	d.block(4)
	d.Exec(`UPDATE deliveries SET claimed_at = claimed_at - interval '49 hours' WHERE chat_id = 5`)
	d.leave(5)
	d.leave(6)
	d.Exec(`UPDATE deliveries SET claimed_at = now() + interval '1 hour' WHERE chat_id = 6`)

	aftermath, err := d.Broadcasts.Aftermath(t.Context(), helpdesk, id)
	require.NoError(t, err)
	assert.Equal(t, broadcast.Aftermath{Sent: 5, Unsubscribed: 1, Blocked: 1}, aftermath)
}

func TestFailuresGroupAcrossBroadcastsAndDays(t *testing.T) {
	d := newSupportFixture(t, 1, 2, 3)
	older := d.Launch(broadcast.Options{})
	d.Settle(d.Next(), unrecognised("Bad Request: peer 123 is frozen"))
	d.Settle(d.Next(), unrecognised("Bad Request: peer 456 is frozen"))
	d.Must(d.Broadcasts.Cancel(t.Context(), sendtest.Operator, older))
	d.Get(older)
	d.Exec(`UPDATE broadcasts SET launched_at = launched_at - interval '120 hours'`)
	newer := d.Launch(broadcast.Options{})
	d.Settle(d.Next(), unrecognised("Bad Request: peer 789 is frozen"))
	d.Settle(d.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	d.Drain()

	failures, err := d.Broadcasts.Failures(t.Context(), helpdesk, broadcast.FailureFilter{})
	require.NoError(t, err)
	assert.Equal(t, [2]int64{4, 6}, [2]int64{failures.Count, failures.Copies})
	require.Len(t, failures.Reasons, 2)
	frozen, blocked := failures.Reasons[0], failures.Reasons[1]
	assert.Equal(t, "Bad Request: peer N is frozen", frozen.Detail)
	require.Len(t, frozen.Latest, 2)
	assert.Equal(t, newer, frozen.Latest[0].BroadcastID)
	for _, occurrence := range frozen.Latest {
		assert.Equal(t, occurrence.Count, frozen.ByDay[occurrence.LaunchedAt.Sub(failures.From)/(24*time.Hour)])
	}
	assert.True(t, frozen.Latest[0].Retriable)
	assert.False(t, frozen.Latest[1].Retriable, "a cancelled broadcast sends nothing more")
	assert.False(t, blocked.Latest[0].Retriable)

	recent, err := d.Broadcasts.Failures(t.Context(), helpdesk, broadcast.FailureFilter{Days: 3})
	require.NoError(t, err)
	assert.EqualValues(t, 2, recent.Count)
	foreign, err := d.Broadcasts.Failures(t.Context(), account.Actor{Role: account.Support, Bots: account.OnlyBots(2)}, broadcast.FailureFilter{})
	require.NoError(t, err)
	assert.Zero(t, foreign.Copies)
	_, err = d.Broadcasts.Failures(t.Context(), helpdesk, broadcast.FailureFilter{Days: -1})
	assert.Equal(t, models.CodeInvalid, models.CodeOf(err))
}

func TestAnExportIsAuditedOnceAndRefusedToSupport(t *testing.T) {
	d := newSupportFixture(t, 1, 2)
	id := d.Launch(broadcast.Options{})
	_, err := d.Broadcasts.ExportDeliveries(t.Context(), helpdesk, id, "", models.PageRequest{})
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err))
	for _, after := range []string{"", "1"} {
		page, err := d.Broadcasts.ExportDeliveries(t.Context(), sendtest.Operator, id, "", models.PageRequest{Limit: 1, After: after})
		require.NoError(t, err)
		require.Len(t, page.Items, 1)
	}
	assert.Len(t, d.audited("broadcast.export"), 1)
}

func TestCorrectionReadinessFollowsTheSteps(t *testing.T) {
	d := newSupportFixture(t, 1, 2)
	id := d.Launch(broadcast.Options{})
	d.Settle(d.Next(), sendtest.Delivered)
	expect := func(step broadcast.CorrectionStep) broadcast.CorrectionReadiness {
		t.Helper()
		plan, err := d.Broadcasts.CorrectionReadiness(t.Context(), sendtest.Operator, id)
		require.NoError(t, err)
		require.Equal(t, step, plan.Step, plan.Obstacle)
		return plan
	}
	expect(broadcast.CorrectionWrite)
	d.Must(d.Broadcasts.Save(t.Context(), sendtest.Operator, id, sendtest.Text("second"), nil))
	expect(broadcast.CorrectionPreview)
	d.Preview(id)
	d.Exec(`UPDATE bots SET approval_above = 0`)
	expect(broadcast.CorrectionApprove)
	d.Exec(`UPDATE bots SET approval_above = NULL`)
	assert.Equal(t, broadcast.AmendmentEstimate{Copies: 1, Unsent: 1, Unchangeable: []i18n.Text{}, FromVersions: []int{1}}, expect(broadcast.CorrectionConfirm).Estimate)
	d.Must(d.Broadcasts.Correct(t.Context(), sendtest.Operator, id, 2))
	expect(broadcast.CorrectionWrite)
	d.Must(d.Broadcasts.Recall(t.Context(), sendtest.Operator, id))
	expect(broadcast.CorrectionImpossible)
}
