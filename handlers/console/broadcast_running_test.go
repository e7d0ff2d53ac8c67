package console_test

import (
	"net/http"
	"net/url"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/sender/simulator"
)

func TestCanaryPausesAndTheRestGoesOnAnApprovedNewerVersion(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 4)
	_, err := d.Bots.Configure(t.Context(), account.Shell(), d.botID, bot.Settings{ApprovalRequired: new(true)})
	require.NoError(t, err)
	colleague, page := d.SignIn(account.Operator), d.ready("Sale")
	d.accepted(page+"/options", optionsForm("canary_count", "1"))
	approve := func(version string) {
		require.Equal(t, http.StatusSeeOther, colleague.Post(page+"/approve", url.Values{"version": {version}, "recipients": {"4"}}).Status)
	}

	d.accepted(page+"/approval", nil)
	require.Contains(t, colleague.Get("/").Text("#attention"), "awaits approval")
	require.Equal(t, "Withdraw the request", confirmScreen(d.operator, page).Text("#approval button"), "nobody approves their own request")
	require.Equal(t, "Approve", confirmScreen(colleague, page).Text("#approval .btn-primary"))
	approve("1")
	d.accepted(page+"/confirm", d.confirmation(page, "4"))
	d.await("/", "paused itself")

	d.write(page, "Better words")
	require.Contains(t, d.operator.Get(page).Text("main"), "Preview version 2")
	d.preview(page)
	const resumeOnNewer = "Resume on version 2"
	require.NotContains(t, d.operator.Get(page).Text("main"), resumeOnNewer)
	require.Contains(t, d.operator.Post(page+"/resume", url.Values{"version": {"2"}}).Refusal(), "second person")
	d.accepted(page+"/approval", nil)
	approve("2")
	require.Contains(t, d.operator.Get(page).Text("main"), resumeOnNewer)
	d.accepted(page+"/resume", url.Values{"version": {"2"}})
	d.await(page, "Completed")
	require.Len(t, d.telegram.Copies("Better words"), 3+1, "the rest, and the preview")
}

func TestGrownAudienceIsConfirmedAgain(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 2)
	page := d.ready("Sale")
	d.accepted(page+"/options", optionsForm("timing", "moment", "send_at", "2099-01-01T09:00"))
	d.accepted(page+"/confirm", d.confirmation(page, "2"))
	d.subscribe(firstReader+100, 1)
	require.NoError(t, d.DB.With(t.Context()).Exec(`UPDATE broadcasts SET starts_at = now(), send_at = '2020-01-01T09:00:00'`).Error)
	_, err := d.Broadcasts.Advance(t.Context())
	require.NoError(t, err)
	d.await(page, "Confirm the new count")
	require.Contains(t, d.operator.Get("/").Text("#attention"), "has halted")
	d.accepted(page+"/confirm", d.confirmation(page, "3"))
	d.await(page, "3 of 3 sent")
}

func TestSupportIsOfferedNothingThatItMayNotDo(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 3)
	draft, page := d.ready("Draft"), d.ready("Sale")
	d.telegram.FailNext(1, simulator.GatewayTimeout())
	d.accepted(page+"/options", optionsForm("canary_count", "1"))
	d.accepted(page+"/confirm", d.confirmation(page, "3"))
	d.await(page, "did not answer in time")
	d.write(page, "Newer")

	support := d.SignIn(account.Support)
	for _, path := range []string{"/", "/broadcasts", draft, page} {
		answer := support.Get(path)
		require.Equal(t, http.StatusOK, answer.Status, path)
		require.Zero(t, answer.Find("main form[method=post], main dialog").Length(), path)
		require.NotContains(t, answer.Text("main"), strconv.Itoa(firstReader), path)
		for _, link := range answer.Find("main a").EachIter() {
			require.NotEqual(t, http.StatusForbidden, support.Get(link.AttrOr("href", "")).Status, "%s links to %s", path, link.Text())
		}
	}
}
