package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
)

func TestDraftLeadsToItsNextStep(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 2)
	refused := d.operator.Post("/broadcasts/new", url.Values{"name": {"Kept"}, "audience.topic": {fmt.Sprintf("%d/", d.botID)}})
	require.Contains(t, refused.Refusal(), "Choose a topic")
	require.Equal(t, "Kept", refused.Find("#name").AttrOr("value", ""))

	page := d.draft("<b>Sale</b>")
	require.Equal(t, page+"/write", d.operator.Get(page).Location())
	require.Contains(t, d.operator.Get(page+"/confirm").Text("main"), "There is no message yet")
	d.write(page, "Hello")
	require.Equal(t, page+"/preview", d.operator.Get(page).Location())
	blocked := confirmScreen(d.operator, page)
	require.Contains(t, blocked.Text("[data-blocker]"), "Send a preview first")
	require.Zero(t, blocked.Find("[name=count]").Length())
	d.preview(page)
	require.Equal(t, page+"/confirm", d.operator.Get(page).Location())

	whole := d.operator.Get(page + "/confirm")
	require.Equal(t, "<b>Sale</b>", whole.Text("h1"))
	require.Zero(t, whole.Find("#recipients").Length(), "the page does not wait for the count")
	require.Equal(t, "2", confirmScreen(d.operator, page).Text("#recipients"))
	d.accepted(page+"/audience", url.Values{"audience.topic": {"news"}, "audience.languages": {"ja"}})
	require.Equal(t, "Nobody is in this audience.", confirmScreen(d.operator, page).Text("[data-blocker]"))
}

func TestLaunchNeedsTheShownCountAndSurvivesADoubleClick(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 12)
	page := d.ready("Sale")
	for _, typed := range []string{"", "11", "120", "twelve", "-12"} {
		require.Contains(t, d.operator.Post(page+"/confirm", d.confirmation(page, typed)).Text("#count-notes"), "not the number", typed)
	}
	stale := d.confirmation(page, "12")
	d.subscribe(firstReader+100, 1)
	refused := d.operator.Post(page+"/confirm", stale)
	require.Contains(t, refused.Refusal(), "holds 13 now")
	require.Equal(t, "13", refused.Find(".launch-form [name=recipients]").AttrOr("value", ""))

	stale = d.confirmation(page, "13")
	d.accepted(page+"/options", optionsForm("urgent", "true"))
	require.Equal(t, http.StatusConflict, d.operator.Post(page+"/confirm", stale).Status, "the plan changed behind the screen")

	form := d.confirmation(page, " 1,\u202f3")
	require.Equal(t, page, d.accepted(page+"/confirm", form))
	require.Equal(t, page, d.accepted(page+"/confirm", form))
	d.await(page, "Completed")
	require.Len(t, d.telegram.AllMessages(), 13+1, "one each, and the preview")
	require.Equal(t, page, d.operator.Get(page+"/audience").Location())
	require.Contains(t, d.operator.Post(page+"/options", optionsForm()).Refusal(), "Only a draft")
}

func TestTimesAreReadInTheChosenZone(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 1)
	page := d.ready("Sale")
	for field, form := range map[string]url.Values{
		"send_at":        optionsForm("timing", "moment"),
		"send_zone":      optionsForm("timing", "moment", "send_at", "2099-03-30T09:00", "send_zone", "Mars/Olympus"),
		"expires_at":     optionsForm("expires_at", "soon", "send_zone", "UTC"),
		"top_speed":      optionsForm("top_speed", "fast"),
		"canary_percent": optionsForm("canary_count", "1", "canary_percent", "5"),
	} {
		require.NotEmpty(t, d.operator.Post(page+"/options", form).Text("#"+field+"-notes [data-refusal]"), field)
	}

	d.accepted(page+"/options", optionsForm("timing", "moment", "send_at", "2099-03-30T09:00", "send_zone", "Europe/Berlin", "expires_at", "2099-03-30T18:00"))
	require.Equal(t, "2099-03-30T18:00", d.operator.Get(page+"/options").Find("#expires_at").AttrOr("value", ""))
	d.accepted(page+"/confirm", d.confirmation(page, "1"))
	scheduled := d.operator.Get(page)
	require.Contains(t, scheduled.Text("main"), "30 Mar 2099, 09:00 Europe/Berlin")
	require.Equal(t, 1, scheduled.Find(`time[datetime="2099-03-30T16:00:00Z"]`).Length(), "the expiry, in summer time")
	require.Equal(t, 1, d.operator.Get("/").Find(`#under-way time[datetime="2099-03-30T07:00:00Z"]`).Length())
}

func TestFormKeepsWhatWasTypedWhileTheDiskIsFull(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 0)
	require.NoError(t, d.DB.With(t.Context()).Exec(`DO $$ BEGIN
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER no_room BEFORE INSERT ON broadcasts EXECUTE FUNCTION no_room();
	END $$`).Error)
	refused := d.operator.Post("/broadcasts/new", url.Values{"name": {"Spring sale"}, "audience.topic": {fmt.Sprintf("%d/news", d.botID)}})
	require.Equal(t, http.StatusServiceUnavailable, refused.Status)
	require.Equal(t, "Spring sale", refused.Find("#name").AttrOr("value", ""))
	require.Equal(t, 1, strings.Count(refused.Text("main"), "disk is full"), "no banner repeats the refusal")
}

func TestFormThatMetAnOutageStillNoticesAChangeBehindIt(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 1)
	page := d.ready("Sale")
	form := d.confirmation(page, "1")
	d.accepted(page+"/options", optionsForm("urgent", "true"))

	// The read-only database refuses the launch before the form is found to be stale.
	setReadOnly := func(value string) {
		conn, err := d.DB.HoldSession(t.Context(), time.Minute)
		require.NoError(t, err)
		defer conn.Close(t.Context())
		for _, statement := range []string{
			`SET default_transaction_read_only = off`,
			`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = ` + value + `', current_database()); END $$`,
			`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`,
		} {
			_, err := conn.Exec(t.Context(), statement)
			require.NoError(t, err)
		}
	}
	// Each of the ended connections can fail one request.
	postUntil := func(done func(apptest.Answer) bool) (answer apptest.Answer) {
		for range 100 {
			if answer = d.operator.Post(page+"/confirm", form); done(answer) {
				break
			}
		}
		return answer
	}
	setReadOnly("on")
	refused := postUntil(func(a apptest.Answer) bool { return a.Find(".launch-form").Length() > 0 })
	require.Contains(t, refused.Refusal(), "read-only")
	for name := range form {
		form.Set(name, refused.Find(".launch-form [name="+name+"]").AttrOr("value", ""))
	}
	setReadOnly("off")
	again := postUntil(func(a apptest.Answer) bool { return a.Status != http.StatusServiceUnavailable })
	require.Equal(t, http.StatusConflict, again.Status, "nothing has told the operator of the new options")
}

func TestListIsSearchedFilteredAndPaged(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 0)
	spring := d.draft("Spring sale")
	d.draft("Outage")
	d.accepted(spring+"/duplicate", nil)
	const names = "tbody a"
	first := d.operator.Get("/broadcasts?search=SALE&limit=1")
	require.Equal(t, "Copy of Spring sale", first.Text(names))
	require.Equal(t, "Spring sale", d.operator.Get(first.Find("[rel=next]").AttrOr("href", "")).Text(names))
	require.Contains(t, d.operator.Get("/broadcasts?status=running&bot_id=").Text("main"), "No broadcast matches")
	d.accepted(spring+"/delete", nil)
	require.Equal(t, http.StatusNotFound, d.operator.Get(spring).Status)
}
