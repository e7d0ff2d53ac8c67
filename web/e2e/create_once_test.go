package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func (r rig) countBroadcasts() int {
	return query[int](r.stage, `SELECT count(*) FROM broadcasts WHERE bot_id = ?`, r.botID)
}

func (c channel) warnings(id int64) string {
	c.api.t.Helper()
	return strings.Join(decode[struct{ Warnings []string }](c.api.get(broadcastPath(id)+"/preflight")).Warnings, "\n")
}

func TestDraftsAreMadeOnceAndCopiedTruly(t *testing.T) {
	t.Parallel()
	shared := newRig(t, fast(0))
	person := shared.server.newAdmin("made-up")

	t.Run("IdempotencyKey", func(t *testing.T) {
		r := shared.another(t, fast(0))
		wanted := r.draft(notice)
		create := func(d draft, key string) answer {
			return r.api.call(http.MethodPost, "/broadcasts", d, "Idempotency-Key", key)
		}
		answers := make([]answer, 6)
		var together sync.WaitGroup
		for i := range answers {
			together.Go(func() { answers[i] = create(wanted, "march") })
		}
		together.Wait()
		for _, got := range answers {
			require.Equal(t, idOf(answers[0]), idOf(got))
		}
		require.Equal(t, 1, r.countBroadcasts())

		other := wanted
		other.Content = english(laterNotice)
		require.Contains(t, create(other, "march").refused(http.StatusConflict), "another request")
		require.Contains(t, create(other, strings.Repeat("k", 256)).refused(http.StatusUnprocessableEntity), "255")
		create(wanted, "april").ok()
		require.Equal(t, 2, r.countBroadcasts())
	})

	t.Run("FormSentTwice", func(t *testing.T) {
		r := shared.another(t, fast(0))
		form := formFields(person.page(fmt.Sprintf("/broadcasts/new?bot=%d", r.botID)).Find("main form"))
		form.Set("name", "Sent twice")
		first := person.submit("/broadcasts/new", form).header.Get("Location")
		require.Equal(t, first, person.submit("/broadcasts/new", form).header.Get("Location"))
		form.Set("name", "Typed after going back")
		require.NotEqual(t, first, person.submit("/broadcasts/new", form).header.Get("Location"))

		duplicate := person.page(first).Find("form[action$='/duplicate']")
		for range 2 {
			person.submit(duplicate.AttrOr("action", ""), formFields(duplicate))
		}
		require.Equal(t, 3, r.countBroadcasts())
	})

	t.Run("DuplicateTakesTheSentVersion", func(t *testing.T) {
		r := shared.another(t, fast(3))
		id := r.prepare(notice)
		r.runToEnd(id)
		r.api.saveContent(id, english(laterNotice))
		copied := idOf(r.api.post(broadcastPath(id)+"/duplicate", nil))
		require.Contains(t, string(r.api.get(broadcastPath(copied)+"/versions/1").body), notice)
		require.Contains(t, r.warnings(copied), "3 of 3 sent")
	})

	t.Run("TwinThatSentNothing", func(t *testing.T) {
		r := shared.another(t, fast(3))
		id := r.prepare(notice)
		r.bot.Script(simulator.Rule{Fault: simulator.Flood(longWait)})
		r.api.launch(id)
		r.api.awaitGate(r.botID, "waiting")
		r.awaitNoCalls(id)
		again := r.api.createDraft(r.draft(notice)).ID
		require.Regexp(t, "is on its way to this topic.* 0 of 3 sent", r.warnings(again))
		r.api.act(id, "cancel")
		require.NotContains(t, r.warnings(again), "this topic")
	})
}
