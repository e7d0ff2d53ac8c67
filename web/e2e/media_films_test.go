package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestSlowUploadsThroughAProxyArriveAsAnAlbumWithItsFilmsWhole(t *testing.T) {
	t.Parallel()
	site := newSite(t, "SLUICE_SEND_TIMEOUT=1s")
	proxy := simulator.Proxy{User: "sluice", Password: "hunter2", UploadSpeed: 256 << 10}
	site.telegram.SetProxy(proxy)
	site.shell = site.with("SLUICE_TELEGRAM_API_URL=" + strings.Replace(site.telegram.URL, "://", "://sluice:hunter2@", 1))
	c := site.openChannel(site.serve(), fast(1))

	// The first upload takes longer than the timeout, and than the lease.
	large := c.api.upload("large.mp4", bytes.NewReader(slices.Concat(sampleMedia(t, "iso4.mp4"), make([]byte, 1200<<10))))
	small, cover := c.api.upload("small.mp4", bytes.NewReader(sampleMedia(t, "film.m4v"))), c.api.upload("cover.png", bytes.NewReader(madeUpPhoto(t, 1)))
	large["cover"] = small["id"]
	c.api.post("/broadcasts", c.captioned("Films", large, small)).refused(http.StatusUnprocessableEntity)
	large["cover"] = cover["id"]
	c.deliverDraft(c.captioned("Films", large, small))

	album := c.bot.Messages(firstChat)
	require.Len(t, album, 2)
	for _, item := range album {
		require.False(t, item.Media.Uploaded)
		require.Positive(t, item.Media.Width*item.Media.Height*item.Media.Duration)
	}
	require.Equal(t, fmt.Sprintf("%x", sha256.Sum256(madeUpPhoto(t, 1))), album[0].Media.CoverSHA256)
	for _, previewed := range c.bot.Messages(testChat) {
		require.Equal(t, previewed.AlbumID == 0, previewed.Deleted, "only the album stays")
	}

	proxy.Password = "another"
	site.telegram.SetProxy(proxy)
	got := site.run("doctor")
	require.Regexp(t, `FAIL +@\w+: .*proxy.*SLUICE_TELEGRAM_API_URL`, got.stdout)
	require.NotContains(t, got.stdout+got.stderr, "hunter2")
}
