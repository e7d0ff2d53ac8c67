package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/internal/releasetest"
)

func TestReleasedAPIAndMetricsStayOrHaveAnUpgradeStep(t *testing.T) {
	t.Parallel()
	site := newSite(t, "SLUICE_METRICS_TOKEN="+metricsToken)
	server := site.serve()
	document := fetch(t, http.MethodGet, server.url+"/api/v1/openapi.yaml", nil)
	document.ok()
	releasetest.API.Check(t, document.body)

	// Most metrics show only once there is a bot, and a call has been made.
	news := site.openChannel(server, channelSpec{subscribers: 1})
	news.api.launch(news.prepare("Hello"))
	waitFor(t, "the copy to be timed", func() bool { return scrape(t, server)[`sluice_call_duration_seconds_count{kind="copy"}`] > 0 })
	scraped := fetch(t, http.MethodGet, server.url+"/metrics", nil, "Authorization", "Bearer "+metricsToken)
	described, err := releasetest.DescribeMetrics(scraped.body)
	require.NoError(t, err)
	releasetest.Metrics.Check(t, described)
}
