package handlers_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/subscriber"
)

// fullLine is how many wait in a line of reads that takes no more.
const fullLine = 64

// occupy takes a line's place until release, and has others wait for it.
func occupy(t *testing.T, queue *heavy.Queue, line heavy.Line, waiting int) (release func()) {
	t.Helper()
	ctx, release := context.WithCancel(queue.For(t.Context(), "someone else"))
	taken := make(chan struct{}, waiting+1)
	for range waiting + 1 {
		go func() {
			_, _ = heavy.Continue(ctx, line, func(ctx context.Context) (int, error) {
				taken <- struct{}{}
				<-ctx.Done()
				return 0, nil
			})
		}()
	}
	<-taken
	awaitWaiting(t, queue, line, waiting)
	return release
}

func awaitWaiting(t *testing.T, queue *heavy.Queue, line heavy.Line, n int) {
	t.Helper()
	require.Eventually(t, func() bool { return queue.Waiting(line) == n }, time.Minute, time.Millisecond)
}

func TestHeavyReadsAreToldToRetryWhileTheQueueIsFull(t *testing.T) {
	t.Parallel()
	c := newConfinement(t)
	bot, draft := c.strangersBot.path, c.strangersDraft()
	occupy(t, c.app.HeavyReads, heavy.Scans, fullLine)
	occupy(t, c.app.HeavyReads, heavy.Exports, fullLine)

	ofTopic := []apiRequest{
		post(bot+"/audience/estimate", `{"topic":"news"}`), get(bot + "/topics/news/growth"),
		get(draft + "/estimate"), get(draft + "/preflight"), get(draft + "/aftermath"), get(draft + "/deliveries?status=sending"),
	}
	launch := post(draft+"/launch", `{"version":1,"recipients":1}`)

	release := occupy(t, c.app.HeavyReads, heavy.Decisions, 0)
	for _, r := range append(ofTopic, launch) {
		assert.Less(t, r.sendAs(c.unconfined).Status, http.StatusInternalServerError, "a small topic waits for no large one: %v", r)
	}
	release()

	require.NoError(t, c.app.DB.With(t.Context()).Exec(`
		WITH added AS (INSERT INTO subscribers (bot_id, chat_id) SELECT ?, 5000000 + n FROM generate_series(1, ?::integer) n RETURNING id, bot_id)
		INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT t.id, added.id, true FROM added JOIN topics t ON t.bot_id = added.bot_id AND t.key = 'news'`,
		c.strangersBot.id, subscriber.QuickTopic).Error)
	for _, r := range append(ofTopic, get("/audit?search=x"), get("/audit.csv"), get(bot+"/subscribers/export"), get(bot+"/subscribers?tag=vip"), get(bot+"/subscribers/count"), get(draft+"/deliveries.csv")) {
		answer := r.sendAs(c.unconfined)
		assert.Equal(t, http.StatusServiceUnavailable, answer.Status, r)
		assert.Equal(t, "5", answer.Header.Get("Retry-After"), r)
	}
	page := c.app.SignIn(account.Admin).Get(bot + "/subscribers/export")
	assert.Contains(t, page.Text("main"), "Sluice is busy")

	assert.Equal(t, http.StatusOK, c.app.SignIn(account.Operator).Get(bot+"/subscribers?tag=vip").Status, "its rows come later")
	c.must(c.unconfined, get(bot+"/subscribers"))
	assert.Contains(t, launch.sendAs(c.unconfined).Body, "preview", "a launch is counted and judged: this one lacks its preview")
}

func TestALargeSheetsRowWaitsInTheQueueOnlyIfNoRecipientIsNear(t *testing.T) {
	t.Parallel()
	c := newConfinement(t)
	sheet := c.strangersDraft() + "/sheet"
	var file strings.Builder
	file.WriteString("chat_id\n")
	for line := 2; line <= subscriber.QuickTopic+2; line++ {
		fmt.Fprintln(&file, 5000000+line)
	}
	for _, line := range []int{2, 3, 9000} {
		c.must(c.unconfined, put(fmt.Sprintf("%s/subscribers/%d", c.strangersBot.path, 5000000+line), `{"topics":["news"],"consent":"Made up"}`))
	}
	c.must(c.unconfined, apiRequest{http.MethodPut, sheet, "text/csv", file.String()})
	assert.Contains(t, get(sheet+"/sample?line=3").sendAs(c.unconfined).Body, `"previous":2,"next":9000`)
	assert.Contains(t, get(sheet+"/sample?line=8999").sendAs(c.unconfined).Body, `"previous":3,"next":9000`)

	occupy(t, c.app.HeavyReads, heavy.Scans, fullLine)
	assert.Contains(t, get(sheet+"/sample").sendAs(c.unconfined).Body, `"previous":0,"next":3`)
	assert.Equal(t, http.StatusServiceUnavailable, get(sheet+"/sample?line=3").sendAs(c.unconfined).Status)
}

func TestASharedReadShowsNobodyMoreThanTheyMaySee(t *testing.T) {
	t.Parallel()
	c := newConfinement(t)
	preflight := get(c.strangersDraft() + "/preflight")
	release := occupy(t, c.app.HeavyReads, heavy.SmallScans, 0)

	var askers sync.WaitGroup
	for i, role := range []account.Role{account.Operator, account.Support} {
		client := c.app.Token(role, c.strangersBot.id)
		askers.Go(func() {
			samples := apptest.Decode[struct{ Samples []struct{} }](preflight.sendAs(client), http.StatusOK).Samples
			assert.Equal(t, role == account.Operator, len(samples) > 0, role)
		})
		awaitWaiting(t, c.app.HeavyReads, heavy.SmallScans, i+1)
	}
	assert.Equal(t, http.StatusForbidden, preflight.sendAs(c.owners[account.Admin]).Status)
	release()
	askers.Wait()
}
