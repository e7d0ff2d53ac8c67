package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/sluice/sender/simulator"
)

// loadWindow is how long each load lasts. An export spends the first seconds on finding its columns.
const loadWindow = 15 * time.Second

// readLoad is clients who each repeat a request below /api/v1 as fast as it is answered.
type readLoad struct {
	name    string
	clients int
	// request returns a client's next path, and a JSON body if it is a POST.
	request func(client int) (path, body string)
	// stalls makes the clients read nothing of the answer.
	stalls bool
}

// benchHeavyReads has one bot send while another's million subscribers are counted and exported.
func benchHeavyReads(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	server := site.serve()
	large := site.openChannel(server, channelSpec{})
	site.seedSubscribers(large.botID, million)

	count := func(audience string) (path, body string) {
		return large.path("/audience/estimate"), fmt.Sprintf(`{"topic": %q%s}`, topic, audience)
	}
	equal := func(int) (path, body string) { return count("") }
	different := func(client int) (path, body string) {
		return count(fmt.Sprintf(`, "exclude": [{"kind": "attribute", "attribute": "customer", "values": ["C-%d"]}]`, client))
	}
	export := func(int) (path, body string) { return large.path("/subscribers/export"), "" }
	either := func(client int) (path, body string) {
		if client%2 == 0 {
			return export(client)
		}
		return different(client)
	}
	exports := []readLoad{
		{name: "16 exports", clients: 16, request: export},
		{name: "20 exports that are not read", clients: 20, request: export, stalls: true},
	}
	benchSendingUnder(b, table, site, server, 1000, append([]readLoad{
		{name: "50 clients counting one audience", clients: 50, request: equal},
		{name: "50 counting different ones", clients: 50, request: different},
		{name: "25 counting and 25 exporting", clients: 50, request: either},
		{name: "50 exports", clients: 50, request: export},
	}, exports...))
	benchSendingUnder(b, table, site, server, 30, exports)
	table.judgePeakMemory(b, "… peak memory through all that", server)
}

// benchSendingUnder runs one broadcast, of a polled bot, through each load in turn.
func benchSendingUnder(b *testing.B, table *scoreboard, site site, server *server, rate int, loads []readLoad) {
	spec := atLimits(0, rate > 30)
	spec.settings.Updates = "poll"
	c := site.openChannel(server, spec)
	site.seedSubscribers(c.botID, rate*(len(loads)+2)*int(loadWindow.Seconds()))
	id := c.prepare("Under load, {{first_name}}")
	c.api.launch(id)
	c.api.awaitStatus(id, "running")
	awaitSends(b, c.bot, 2*rate)

	for _, load := range loads {
		stop := load.start(c.api)
		began := time.Now()
		var slowestReady, slowestUpdate time.Duration
		ready := true
		for ; time.Since(began) < loadWindow; time.Sleep(time.Second) {
			slowestReady = max(slowestReady, timed(func() { ready = fetch(b, http.MethodGet, server.url+"/readyz", nil).status == http.StatusOK && ready }))
			// A block draws no reply, which would take a copy's permit.
			c.bot.Block(simulator.Person{ID: firstChat + namesTaken.Add(1)})
			slowestUpdate = max(slowestUpdate, timed(func() { waitFor(b, "an update to be read", func() bool { return c.bot.PendingUpdates() == 0 }) }))
		}
		share := 100 * arrivalsSince(c.bot, began).paceBetween(began, time.Now()) / float64(rate)
		table.judge(fmt.Sprintf("A send at %d/s beside %s, at a million", rate, load.name), "≥ 90%; `/readyz` and an update < 1 s",
			share >= 90 && ready && max(slowestReady, slowestUpdate) < time.Second,
			"%.0f%%; %s and %s; %s", share, milliseconds(slowestReady), milliseconds(slowestUpdate), stop())
	}
	c.api.act(id, "cancel")
}

// start runs the clients until stop, which says what they got.
func (l readLoad) start(api apiClient) (stop func() string) {
	ctx, cancel := context.WithCancel(api.t.Context())
	var clients sync.WaitGroup
	var answered, refused, received atomic.Int64
	for client := range l.clients {
		clients.Go(func() {
			for ctx.Err() == nil {
				response, err := l.ask(ctx, api, client)
				if err != nil {
					if ctx.Err() == nil {
						api.t.Error(err)
					}
					return
				}
				switch {
				case response.StatusCode == http.StatusOK:
					answered.Add(1)
				case response.Header.Get("Retry-After") != "":
					refused.Add(1)
				default:
					api.t.Errorf("%s: status %d", l.name, response.StatusCode)
					cancel()
				}
				if l.stalls {
					<-ctx.Done()
				}
				n, _ := io.Copy(io.Discard, response.Body) // The end of the load cuts it short.
				received.Add(n)
				_ = response.Body.Close()
			}
		})
	}
	return func() string {
		cancel()
		clients.Wait()
		return fmt.Sprintf("%d answers, %d MB, %d told to retry", answered.Load(), received.Load()>>20, refused.Load())
	}
}

func (l readLoad) ask(ctx context.Context, api apiClient, client int) (*http.Response, error) {
	path, body := l.request(client)
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, api.server.url+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+api.token)
	request.Header.Set("Content-Type", "application/json")
	return httpClient.Do(request)
}
