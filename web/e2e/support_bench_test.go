package e2e

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

// A made-up broadcast to a million chats that took nine hours. Of them 2% failed,
// 1% left the next day, and a recall could not delete 1%.
const nineHourSend = `
	UPDATE broadcasts SET status = 'completed', sending_version = 1, recalled = true,
		launched_at = now() - interval '30 hours', finished_at = now() - interval '21 hours';
	INSERT INTO subscribers (bot_id, chat_id) SELECT 1, n FROM generate_series(1, 1000000) n;
	INSERT INTO deliveries (bot_id, broadcast_id, kind, chat_id, version, language, claimed_at, status, reason)
	SELECT 1, 1, 'copy', n, 1, (ARRAY['en', 'de', 'ru'])[1 + n % 3], now() - interval '25 hours',
		CASE WHEN n % 50 = 0 THEN 'failed' ELSE 'sent' END, CASE WHEN n % 50 = 0 THEN 'blocked' ELSE '' END
	FROM generate_series(1, 1000000) n;
	INSERT INTO deliveries (bot_id, broadcast_id, kind, copy_id, chat_id, status, reason)
	SELECT 1, 1, 'delete', id, chat_id, 'failed', 'cannot_delete' FROM deliveries WHERE kind = 'copy' AND chat_id % 100 = 7;
	INSERT INTO subscriber_events (subscriber_id, topic_id, kind, source) SELECT n, 1, 'unsubscribed', 'command' FROM generate_series(1, 1000000, 100) n;
	UPDATE count_changes SET at = now() - interval '31 hours';
	INSERT INTO pace_samples SELECT 1, date_trunc('second', now()) - interval '30 hours' + make_interval(secs => s), 30 FROM generate_series(1, 9 * 3600) s;
	INSERT INTO flood_waits SELECT 1, at, at + interval '5 seconds' FROM generate_series(now() - interval '30 hours', now() - interval '21 hours', '5 minutes') at;
	ANALYZE`

func BenchmarkSupportPages(b *testing.B) {
	site := newSite(b)
	server := site.serve()
	site.openChannel(server, channelSpec{}).prepare("Made up")
	require.NoError(b, dbtest.Open(b, site.databaseURL).With(b.Context()).Exec(nineHourSend).Error)
	site.shell.typing(testPassword).output("user", "create", "--username", "watcher", "--role", "admin")
	jar, err := cookiejar.New(nil)
	require.NoError(b, err)
	client := &http.Client{Jar: jar}
	load := func(b *testing.B, method, path string) {
		request, err := http.NewRequestWithContext(b.Context(), method, server.url+path, nil)
		require.NoError(b, err)
		response, err := client.Do(request)
		require.NoError(b, err)
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		require.NoError(b, err)
		require.Equal(b, http.StatusOK, response.StatusCode)
		require.NotEqual(b, "/sign-in", response.Request.URL.Path)
	}
	load(b, http.MethodPost, "/sign-in?"+url.Values{"username": {"watcher"}, "password": {testPassword}}.Encode())

	for _, page := range []struct{ name, path string }{
		{"lookup", "/lookup?chat=500007"}, {"failures", "/failures"}, {"report", "/broadcasts/1/report"}, {"aftermath", "/broadcasts/1/aftermath"},
		{"recall", "/broadcasts/1/recall"}, {"timeline", "/broadcasts/1/timeline"}, {"export", "/broadcasts/1/deliveries.csv"},
	} {
		b.Run(page.name, func(b *testing.B) {
			for b.Loop() {
				load(b, http.MethodGet, page.path)
			}
		})
	}
}
