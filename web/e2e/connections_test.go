package e2e

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

func TestSendingIntakeAndReadinessGoOnWhileRequestsHoldAllTheirConnections(t *testing.T) {
	t.Parallel()
	address := freeAddress(t)
	site := newSiteOn(t, dbtest.URL(t)+"&pool_max_conns=10", "SLUICE_LISTEN="+address, "SLUICE_PUBLIC_URL=http://"+address)
	r := newRigAt(site, polled(fast(20)))
	hooked := site.openChannel(r.server, channelSpec{settings: botSettings{Updates: "webhook"}})
	forwarding := site.openChannel(r.server, channelSpec{})
	id := r.prepare(notice)
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	r.api.launch(id)

	release := r.stage.obstruct(`LOCK TABLE segments`)
	ctx, leave := context.WithCancel(t.Context())
	var stuck sync.WaitGroup
	segments := readLoad{request: func(int) (path, body string) { return r.path("/segments"), "" }}
	for client := range 20 {
		stuck.Go(func() {
			if response, err := segments.ask(ctx, r.api, client); err == nil {
				_ = response.Body.Close()
			}
		})
	}
	const requestsConnections = 3
	waitFor(t, "requests to hold all that they may", func() bool {
		return query[int](r.stage, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`) == requestsConnections
	})

	r.stage.skipWait(r.channel)
	waitFor(t, "every copy to be settled", func() bool {
		return query[int](r.stage, `SELECT count(*) FROM deliveries WHERE kind = 'copy' AND status = 'sent'`) == len(r.chats)
	})
	for _, c := range []channel{r.channel, hooked} {
		c.bot.Block(simulator.Person{ID: firstChat})
		waitFor(t, "the update to be taken", func() bool { return c.bot.PendingUpdates() == 0 })
	}
	forwarding.api.call(http.MethodPost, forwarding.path("/updates"), strings.NewReader(`{"update_id": 1}`), "Content-Type", "application/json").ok()
	fetch(t, http.MethodGet, r.server.url+"/readyz", nil).ok()

	leave()
	stuck.Wait()
	release()
}

func TestServerBackupAndRestoreWorkThroughPgBouncerInSessionMode(t *testing.T) {
	t.Parallel()
	r := newRigAt(newSiteOn(t, dbtest.PgBouncer(t, dbtest.URL(t))), polled(fast(20)))
	id := r.prepare(notice)
	r.runToEnd(id)
	r.requireOneCopyEach(id, notice)
	file := filepath.Join(t.TempDir(), "sluice.zip")
	r.site.output("backup", file)

	emptyURL := dbtest.EmptyURL(t)
	require.Contains(t, newSiteOn(t, dbtest.PgBouncer(t, emptyURL)).output("restore", file), "on standby")
	restored := backstage{t: t, db: dbtest.Open(t, emptyURL)}
	require.Equal(t, len(r.chats), query[int](restored, `SELECT count(*) FROM deliveries WHERE kind = 'copy'`))

	refused := newSiteOn(t, dbtest.PgBouncer(t, emptyURL, "pool_mode = transaction")).run("serve")
	require.Contains(t, refused.stderr, "pool_mode = session")
}
