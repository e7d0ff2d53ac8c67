package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"
)

type draft struct {
	BotID    int64         `json:"bot_id"`
	Name     string        `json:"name"`
	Audience draftAudience `json:"audience"`
	Content  object        `json:"content"`
	Paid     bool          `json:"paid,omitempty"`
}

type draftAudience struct {
	Topic     string   `json:"topic"`
	Languages []string `json:"languages,omitempty"`
}

type apiBroadcast struct {
	ID        int64  `json:"id"`
	Status    string `json:"status"`
	Version   int    `json:"version"`
	Previewed bool   `json:"previewed"`
	// Counts has "total", and a key for each delivery status.
	Counts map[string]int `json:"counts"`
}

type apiEstimate struct {
	Recipients int `json:"recipients"`
	Version    int `json:"version"`
}

type apiDelivery struct {
	ChatID    int64  `json:"chat_id"`
	Status    string `json:"status"`
	Attempts  int    `json:"attempts"`
	Reason    string `json:"reason"`
	Version   int    `json:"version"`
	MessageID int64  `json:"message_id"`
}

var deliveryStatuses = []string{"pending", "sending", "retry", "sent", "failed", "unknown", "held", "unsubscribed", "expired", "cancelled"}

// english is content with one variant.
func english(text string) object {
	return object{"default_language": "en", "variants": object{"en": object{"text": text}}}
}

func broadcastPath(id int64) string { return fmt.Sprintf("/broadcasts/%d", id) }

func (c apiClient) createDraft(d draft) apiBroadcast {
	c.t.Helper()
	return decode[apiBroadcast](c.post("/broadcasts", d))
}

func (c apiClient) saveContent(id int64, content object) apiBroadcast {
	c.t.Helper()
	return decode[apiBroadcast](c.put(broadcastPath(id)+"/content", content))
}

// broadcast reads a broadcast, and requires that its counts add up, as they must in every answer.
func (c apiClient) broadcast(id int64) apiBroadcast {
	c.t.Helper()
	b := decode[apiBroadcast](c.get(broadcastPath(id)))
	sum := 0
	for _, status := range deliveryStatuses {
		require.Contains(c.t, b.Counts, status)
		sum += b.Counts[status]
	}
	require.Equal(c.t, b.Counts["total"], sum, "the counts do not add up: %v", b.Counts)
	return b
}

// preview sends the newest version to the test accounts, and waits until it has arrived.
func (c apiClient) preview(id int64) {
	c.t.Helper()
	c.post(broadcastPath(id)+"/previews", nil).ok()
	c.awaitBroadcast(id, "the preview", func(b apiBroadcast) bool { return b.Previewed })
}

func (c apiClient) estimate(id int64) apiEstimate {
	c.t.Helper()
	return decode[apiEstimate](c.get(broadcastPath(id) + "/estimate"))
}

// launch confirms the present estimate.
func (c apiClient) launch(id int64) {
	c.t.Helper()
	c.post(broadcastPath(id)+"/launch", c.estimate(id)).ok()
}

// act posts an action that needs no body: pause, resume, cancel or recall.
func (c apiClient) act(id int64, action string) {
	c.t.Helper()
	c.post(broadcastPath(id)+"/"+action, nil).ok()
}

func (c apiClient) awaitStatus(id int64, status string) apiBroadcast {
	c.t.Helper()
	return c.awaitBroadcast(id, "the status "+status, func(b apiBroadcast) bool { return b.Status == status })
}

// awaitCount waits until at least n copies have a delivery status.
func (c apiClient) awaitCount(id int64, status string, n int) apiBroadcast {
	c.t.Helper()
	return c.awaitBroadcast(id, fmt.Sprintf("%d %s", n, status), func(b apiBroadcast) bool { return b.Counts[status] >= n })
}

func (c apiClient) awaitBroadcast(id int64, what string, done func(apiBroadcast) bool) (b apiBroadcast) {
	c.t.Helper()
	arrived := false
	defer func() {
		if !arrived {
			c.t.Logf("the broadcast was last seen as %+v", b)
		}
	}()
	waitFor(c.t, what, func() bool {
		b = c.broadcast(id)
		arrived = done(b)
		return arrived
	})
	return b
}

// deliveries reads every page of a broadcast's copies. An empty status means all.
func (c apiClient) deliveries(id int64, status string) []apiDelivery {
	c.t.Helper()
	type page struct {
		Items []apiDelivery   `json:"items"`
		Next  json.RawMessage `json:"next"`
	}
	var all []apiDelivery
	query := url.Values{"status": {status}, "limit": {"1000"}}
	for {
		got := decode[page](c.get(broadcastPath(id) + "/deliveries?" + query.Encode()))
		all = append(all, got.Items...)
		next := strings.Trim(string(got.Next), `"`)
		if next == "" || next == "null" {
			return all
		}
		require.NotEqual(c.t, query.Get("after"), next, "paging does not advance")
		query.Set("after", next)
	}
}
