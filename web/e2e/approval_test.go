package e2e

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// approving is a channel of four whose broadcasts need a second person. Its own token asks.
type approving struct {
	rig
	colleague apiClient
}

func (r rig) needingApproval(t *testing.T, colleague apiClient) approving {
	r = r.another(t, fast(4))
	r.api.patch(r.path(""), object{"approval_required": true}).ok()
	colleague.t = t
	return approving{r, colleague}
}

// asked returns a free draft whose request for approval waits.
func (a approving) asked() int64 {
	id := a.prepareWith(notice, object{"paid": false, "canary_count": 2})
	a.api.act(id, "approval")
	return id
}

func (a approving) approve(id int64) {
	a.api.t.Helper()
	a.api.act(id, "approval")
	a.colleague.post(broadcastPath(id)+"/approve", a.api.estimate(id)).ok()
}

func (a approving) waits(id int64) bool {
	return slices.ContainsFunc(decode[listing[apiBroadcast]](a.api.get("/broadcasts?awaiting_approval=true")).Items, func(b apiBroadcast) bool { return b.ID == id })
}

// moveToStaff gives a draft another topic of the same size, and asks again.
func (a approving) moveToStaff(id int64) {
	a.api.addTopic(a.botID, "staff")
	a.api.importChats(a.botID, "staff", a.chats)
	a.api.patch(broadcastPath(id), object{"audience": object{"topic": "staff"}}).ok()
	a.api.act(id, "approval")
}

func TestApprovalCoversWhatWasSeenAndCanEnd(t *testing.T) {
	t.Parallel()
	shared := newRig(t, fast(0))
	person := shared.server.newAdmin("colleague")
	colleague := person.makeToken("approves")

	t.Run("AnyChangeOfOptionsVoidsIt", func(t *testing.T) {
		a := shared.needingApproval(t, colleague)
		id := a.asked()
		for _, change := range []object{
			{"canary_count": 0}, {"paid": true}, {"stars_cap": 9}, {"urgent": true}, {"strict": false}, {"top_speed": 3},
			{"send_first": true}, {"expires_at": "2099-08-01T00:00:00Z"}, {"send_at": "2099-07-01T09:00"},
		} {
			a.approve(id)
			a.api.patch(broadcastPath(id), change).ok()
			require.Contains(t, a.api.post(broadcastPath(id)+"/launch", a.api.estimate(id)).refused(http.StatusConflict), "second person", change)
		}
		a.approve(id)
		a.api.patch(broadcastPath(id), object{"name": "Only the name", "expires_at": "2099-08-01T02:00:00+02:00"}).ok()
		a.api.launch(id)
		require.Contains(t, a.api.patch(broadcastPath(id)+"/tuning", object{"stars_cap": 0}).refused(http.StatusConflict), "back to draft")
	})

	t.Run("TuningVoidsThatOfANewerVersion", func(t *testing.T) {
		a := shared.needingApproval(t, colleague)
		id := a.asked()
		a.approve(id)
		a.api.launch(id)
		a.api.requireAtCanary(id, 2)
		version := a.api.mend(id, laterNotice)
		a.approve(id)
		a.api.patch(broadcastPath(id)+"/tuning", object{"strict": false, "top_speed": 7}).ok()
		require.Contains(t, a.api.post(broadcastPath(id)+"/resume", object{"version": version}).refused(http.StatusConflict), "second person")
	})

	t.Run("StaleRevisionIsRefused", func(t *testing.T) {
		a := shared.needingApproval(t, colleague)
		id := a.asked()
		seen := object{"version": 1, "recipients": 4, "revision": a.api.steered(id).Revision}
		a.moveToStaff(id)
		require.Contains(t, a.colleague.post(broadcastPath(id)+"/approve", seen).refused(http.StatusConflict), "staff")
	})

	t.Run("TokenCountsAsItsOwner", func(t *testing.T) {
		a := shared.needingApproval(t, colleague)
		id := a.prepare(notice)
		owner := query[int64](a.stage, `SELECT id FROM users WHERE username = 'colleague'`)
		theirs := decode[struct{ Secret string }](a.api.post("/tokens", object{"name": "made for them", "role": "operator", "owner_id": owner}))
		a.server.api(theirs.Secret).act(id, "approval")
		require.Equal(t, http.StatusForbidden, person.submit(broadcastPath(id)+"/approve", url.Values{"version": {"1"}, "recipients": {"4"}}).status)
	})

	t.Run("WithdrawnOrDeclined", func(t *testing.T) {
		a := shared.needingApproval(t, colleague)
		id := a.asked()
		a.api.call(http.MethodDelete, broadcastPath(id)+"/approval", nil).ok()
		require.False(t, a.waits(id))
		require.Contains(t, a.audited(id, "broadcast.withdraw_approval"), "Withdrew")
		a.api.call(http.MethodDelete, broadcastPath(id)+"/approval", nil).refused(http.StatusConflict)

		a.approve(id)
		a.colleague.call(http.MethodDelete, broadcastPath(id)+"/approval", nil).ok()
		require.Contains(t, a.audited(id, "broadcast.decline_approval"), "Declined")
		a.api.post(broadcastPath(id)+"/launch", a.api.estimate(id)).refused(http.StatusConflict)
	})

	t.Run("NoneForWhatCanNeverGoOut", func(t *testing.T) {
		a := shared.needingApproval(t, colleague)
		id := a.prepareWith(notice, object{"send_at": "2099-07-01T09:00"})
		a.approve(id)
		a.api.launch(id)
		a.api.act(id, "cancel")
		a.api.mend(id, laterNotice)
		require.Contains(t, a.api.post(broadcastPath(id)+"/approval", nil).refused(http.StatusConflict), "nothing to approve")
	})

	for _, end := range []string{"cancel", "recall"} {
		t.Run("GoneAfter_"+end, func(t *testing.T) {
			a := shared.needingApproval(t, colleague)
			id := a.asked()
			a.approve(id)
			a.api.launch(id)
			a.api.awaitRest(id)
			if end == "recall" {
				a.api.act(id, "resume")
				a.api.awaitStatus(id, "completed")
			}
			a.api.mend(id, laterNotice)
			a.api.act(id, "approval")
			require.True(t, a.waits(id))
			a.api.act(id, end)
			require.False(t, a.waits(id))
		})
	}
}

func TestApprovalInTheConsole(t *testing.T) {
	t.Parallel()
	shared := newRig(t, fast(0))
	colleague := shared.server.newAdmin("colleague").makeToken("approves")
	b := shared.server.browser()
	b.signInAs("operator")

	t.Run("ApproveFromAStalePage", func(t *testing.T) {
		a, b := shared.needingApproval(t, colleague), b.in(t)
		id := a.asked()
		b.visit(broadcastPath(id) + "/confirm")
		b.awaitText("asks to send version 1")
		b.screenshot("approval-asked")
		a.moveToStaff(id)
		b.press("Approve")
		require.Contains(t, b.text("[data-refusal]"), "topic from “"+topic+"” to “staff”")
		require.True(t, a.waits(id))
		b.press("Decline")
		b.awaitText("declined the last request")
		require.False(t, a.waits(id))
	})

	t.Run("DeclineAfterAnotherApproved", func(t *testing.T) {
		a, b := shared.needingApproval(t, colleague), b.in(t)
		id := a.asked()
		b.visit(broadcastPath(id) + "/confirm")
		b.awaitText("asks to send version 1")
		b.stopFollowing()
		a.approve(id)
		b.press("Decline")
		require.Contains(t, b.text("[data-refusal]"), "approver from none to")
		a.api.launch(id)
	})

	t.Run("ConfirmFollowsARequestMadeElsewhere", func(t *testing.T) {
		a, b := shared.needingApproval(t, colleague), b.in(t)
		id := a.prepare(notice)
		b.visit(broadcastPath(id) + "/confirm")
		b.awaitText("A broadcast of this size needs a second person")
		a.approve(id)
		b.awaitVisible("[name=count]")
	})

	t.Run("ConfirmFollows", func(t *testing.T) {
		a, b := shared.needingApproval(t, colleague), b.in(t)
		id := a.prepare(notice)
		b.visit(broadcastPath(id) + "/confirm")
		b.press("Ask for approval")
		b.awaitText("You asked for approval")
		a.colleague.post(broadcastPath(id)+"/approve", a.api.estimate(id)).ok()
		b.awaitVisible("[name=count]")
		b.screenshot("approval-given")
		b.press("Withdraw the request")
		b.awaitText("A broadcast of this size needs a second person")
	})
}
