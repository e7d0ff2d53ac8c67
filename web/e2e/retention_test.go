package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRetentionIsOffUntilItIsSet(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, fast(20))
	id := news.prepare("Old news")
	news.api.launch(id)
	before := news.api.awaitStatus(id, "completed")
	site.backstage().exec(`UPDATE broadcasts SET finished_at = now() - interval '11 years', worked_on_at = now() - interval '11 years'`)

	server.restart()
	news.prepare("A preview, which shows that the sender has started")
	require.Len(t, news.api.deliveries(id, ""), 20)

	site.with("SLUICE_RETENTION_DAYS=30").serve().awaitOutput(`pruned old rows.* deliveries=21`)
	require.Empty(t, news.api.deliveries(id, ""))
	require.Equal(t, before, news.api.broadcast(id))
	require.Contains(t, news.api.post(broadcastPath(id)+"/recall", nil).refused(http.StatusConflict), "retention")
}
