package outbox_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// troubledWorld has a completed broadcast: chats 1 and 2 unknown, 3 failed, 4 held.
func troubledWorld(t *testing.T) (*sendtest.World, int64) {
	t.Helper()
	w := sendtest.New(t, 1, 2, 3, 4)
	id := w.Launch(plain)
	for _, outcome := range []outbox.Outcome{unanswered, unanswered, oddRefusal, {Kind: outbox.FloodedUnclearly, Reason: outbox.ReasonFloodUnclear, HTTPStatus: 429}} {
		w.Settle(w.Next(), outcome)
	}
	w.SkipWaits()
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)
	return w, id
}

func TestReviewListsUnknownAndHeldRowsWithTheirCalls(t *testing.T) {
	w, id := troubledWorld(t)
	groups, err := w.Outbox.ReviewGroups(t.Context(), account.Actor{Role: account.Support, Bots: account.AllBots()})
	require.NoError(t, err)
	require.Len(t, groups, 2)
	require.EqualValues(t, 2, groups[0].Count)
	require.Equal(t, outbox.ReasonTimeout, groups[0].Reason)

	cases, err := w.Outbox.Cases(t.Context(), sendtest.Operator, outbox.Selection{BroadcastID: id}, models.PageRequest{})
	require.NoError(t, err)
	require.Len(t, cases.Items, 3)
	require.Equal(t, 429, cases.Items[2].Calls[0].HTTPStatus)

	_, err = w.Outbox.Cases(t.Context(), account.Actor{Role: account.Support, Bots: account.AllBots()}, outbox.Selection{BroadcastID: id}, models.PageRequest{})
	require.Equal(t, models.CodeForbidden, models.CodeOf(err))
}

func TestSendingAgainNeedsTheDuplicateWarningAndReopens(t *testing.T) {
	w, id := troubledWorld(t)
	request := outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id, Reason: outbox.ReasonTimeout}, Decision: outbox.SendAgain}
	_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, request)
	require.Equal(t, models.CodeConflict, models.CodeOf(err))

	request.AcceptDuplicates = true
	decided, err := w.Outbox.Decide(t.Context(), sendtest.Operator, request)
	require.NoError(t, err)
	require.EqualValues(t, 2, decided.Count)
	require.Equal(t, outbox.BroadcastRunning, w.Get(id).Status)
	require.ElementsMatch(t, []int64{1, 2}, sendtest.ChatsOf(w.Drain()))

	_, err = w.Outbox.Decide(t.Context(), sendtest.Operator, request)
	require.Equal(t, models.CodeConflict, models.CodeOf(err), "a double click")
}

func TestEachDecisionIsAudited(t *testing.T) {
	w, id := troubledWorld(t)
	for chatID, decision := range map[int64]outbox.Decision{1: outbox.MarkSent, 2: outbox.GiveUp} {
		_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, outbox.DecisionRequest{Selection: outbox.Selection{DeliveryID: w.Copy(id, chatID).ID}, Decision: decision})
		require.NoError(t, err)
	}
	require.Equal(t, outbox.Counts{Total: 4, Sent: 1, Failed: 2, Held: 1}, w.Get(id).Counts)
	var actions []string
	require.NoError(t, w.DB.With(t.Context()).Raw(`SELECT action FROM audit_entries WHERE chat_id IS NOT NULL ORDER BY chat_id`).Scan(&actions).Error)
	require.Equal(t, []string{"review.mark_sent", "review.give_up"}, actions)
}

func TestAFailureIsRetriedOnlyWhereThatCanHelp(t *testing.T) {
	w, id := troubledWorld(t)
	request := outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id, Status: outbox.Failed, Reason: outbox.ReasonBlocked}, Decision: outbox.SendAgain}
	_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, request)
	require.Equal(t, models.CodeInvalid, models.CodeOf(err))

	request.Reason = outbox.ReasonUnrecognised
	_, err = w.Outbox.Decide(t.Context(), sendtest.Operator, request)
	require.NoError(t, err)
	require.Equal(t, []int64{3}, sendtest.ChatsOf(w.Drain()))
}

func TestARecalledBroadcastSendsNothingAgain(t *testing.T) {
	w, id := troubledWorld(t)
	w.Must(w.Broadcasts.Recall(t.Context(), sendtest.Operator, id))
	_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id}, Decision: outbox.SendAgain, AcceptDuplicates: true})
	require.Equal(t, models.CodeConflict, models.CodeOf(err))
}

func decideOn(t *testing.T, w *sendtest.World, selection outbox.Selection, decision outbox.Decision) error {
	t.Helper()
	_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, outbox.DecisionRequest{Selection: selection, Decision: decision, AcceptDuplicates: true})
	return err
}

func TestAResumeRightAfterSendingAgainGoesPastTheCanary(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3, 4)
	id := w.Launch(broadcast.Options{CanaryCount: 2})
	w.Settle(w.Next(), unanswered)
	w.Settle(w.Next(), unanswered)
	require.Equal(t, outbox.StopCanary, w.Get(id).StopCause)

	require.NoError(t, decideOn(t, w, outbox.Selection{DeliveryID: w.Copy(id, 1).ID}, outbox.SendAgain))
	w.SkipWaits()
	require.Equal(t, []int64{1}, sendtest.ChatsOf(w.Drain()))

	require.NoError(t, decideOn(t, w, outbox.Selection{DeliveryID: w.Copy(id, 2).ID}, outbox.SendAgain))
	w.Must(w.Broadcasts.Resume(t.Context(), sendtest.Operator, id, 0))
	w.SkipWaits()
	require.ElementsMatch(t, []int64{2, 3, 4}, sendtest.ChatsOf(w.Drain()))
}

func TestADecisionByIDOverrulesNoEarlierOne(t *testing.T) {
	w, id := troubledWorld(t)
	one := outbox.Selection{DeliveryID: w.Copy(id, 1).ID}
	require.NoError(t, decideOn(t, w, one, outbox.GiveUp))
	require.ErrorContains(t, decideOn(t, w, one, outbox.SendAgain), "decided on them already")
	require.NoError(t, decideOn(t, w, one, outbox.Undo))
	require.NoError(t, decideOn(t, w, one, outbox.SendAgain))
}

func TestSendingAgainSkipsWhoeverHasLeft(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Launch(plain)
	for range 3 {
		w.Next()
	}
	w.Reap()
	all := outbox.Selection{BroadcastID: id}
	require.NoError(t, decideOn(t, w, all, outbox.GiveUp))
	w.Exec(`UPDATE subscriptions SET active = false WHERE subscriber_id = (SELECT id FROM subscribers WHERE chat_id = 1)`)
	w.Exec(`UPDATE subscribers SET reach = 'blocked' WHERE chat_id = 2`)
	require.NoError(t, decideOn(t, w, outbox.Selection{BroadcastID: id, Reason: outbox.ReasonGivenUp}, outbox.Undo))
	require.NoError(t, decideOn(t, w, all, outbox.SendAgain))
	w.SkipWaits()
	require.Equal(t, []int64{3}, sendtest.ChatsOf(w.Drain()))
	require.True(t, w.Copy(id, 1).HidesDoubt())
}

func TestReviewTellsOfAnEarlierTryBehindAHeldCopy(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Settle(w.Next(), unanswered)
	all := outbox.Selection{BroadcastID: id}
	require.NoError(t, decideOn(t, w, all, outbox.SendAgain))
	w.SkipWaits()
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.FloodedUnclearly, Reason: outbox.ReasonFloodUnclear, HTTPStatus: 429})

	groups, err := w.Outbox.ReviewGroups(t.Context(), sendtest.Operator)
	require.NoError(t, err)
	require.Contains(t, groups[0].Explanation.Did.String(), "An earlier try may have arrived")
	require.ErrorContains(t, decideOn(t, w, all, outbox.MarkSent), "A held delivery was refused")
}
