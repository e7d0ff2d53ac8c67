package e2e

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const inboxSize = 1_000_000

// madeUpConversations takes a number of messages, and firstSeededChat. Half of the subscribers have written, and one in ten of
// those is open. The first of them has written a tenth of all the messages. The last of 300 broadcasts reached every subscriber.
const madeUpConversations = `
	INSERT INTO conversations (bot_id, chat_id, state, unread, waiting_since, assignee_id)
	SELECT 1, %[2]d + n, CASE WHEN n %% 10 = 1 THEN 'open' ELSE 'closed' END, n %% 20 = 1, CASE WHEN n %% 10 = 1 THEN now() END, CASE WHEN n %% 7 > 0 THEN 1 END
	FROM generate_series(1, %[1]d / 2) n;
	INSERT INTO inbox_messages (bot_id, chat_id, direction, telegram_id, broadcast_id, text)
	SELECT 1, %[2]d + CASE WHEN n > %[1]d * 0.9 THEN 1 ELSE 1 + n %% (%[1]d / 2) END, 'in', n, 1, repeat('A made-up question. ', 1 + n %% 9)
	FROM generate_series(1, %[1]d) n;
	INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, launched_at, finished_at)
	SELECT bot_id, 'Made up ' || n, 'completed', topic_id, audience, author, now(), clock_timestamp() FROM broadcasts, generate_series(1, 300) n ORDER BY n;
	INSERT INTO deliveries (bot_id, broadcast_id, kind, chat_id, status, claimed_at)
	SELECT 1, (SELECT max(id) FROM broadcasts), 'copy', %[2]d + n, 'sent', (SELECT max(finished_at) FROM broadcasts) FROM generate_series(1, %[1]d) n`

func benchInbox(b *testing.B, table *scoreboard) {
	site, spec := newBenchSite(b), atLimits(0, false)
	spec.settings.Updates = "poll"
	server := site.serve()
	c := site.openChannel(server, spec)
	admin := server.newAdmin("bench")
	c.prepare("Made up")
	site.seedSubscribers(c.botID, inboxSize)
	site.backstage().exec(fmt.Sprintf(madeUpConversations, inboxSize, firstSeededChat))
	// As autovacuum would have. Otherwise the first read also writes every page.
	site.backstage().exec(`VACUUM ANALYZE subscribers, deliveries, broadcasts, conversations, inbox_messages`)

	judge := func(work string, get func(path string), paths ...string) {
		took := map[string]time.Duration{}
		for _, path := range paths {
			took[path] = timed(func() { get(path) })
		}
		slowest := slices.MaxFunc(slices.Collect(maps.Keys(took)), func(a, b string) int { return int(took[a] - took[b]) })
		table.judge(work, "< 200 ms", took[slowest] < 200*time.Millisecond, "%s (`%s`, of %d)", milliseconds(took[slowest]), slowest, len(took))
		b.Log(took)
	}
	list, longest := c.path("/conversations"), firstSeededChat+1
	judge("The inbox, with 1,000,000 subscribers and as many messages: the slowest call", func(path string) { c.api.get(path).ok() },
		"/conversations", "/conversations/counts", list, list+"?state=open", list+"?state=closed&order=oldest", list+"?unread=true", list+"?after=1000",
		list+"?assignee=1", list+"?assignee=2", list+"?assignee=nobody&state=closed", list+"?assignee=nobody&unread=true",
		fmt.Sprint(list, "/", longest, "/messages"), fmt.Sprint(list, "/", longest+1, "/messages"))
	judge("… the slowest console page", func(path string) { admin.get(path).ok() },
		"/inbox", "/inbox?view=mine", "/inbox?view=unassigned", "/inbox?view=closed", "/inbox?order=oldest", "/inbox/unread",
		fmt.Sprintf("/inbox/%d/%d", c.botID, longest), fmt.Sprintf("/inbox/%d/%d", c.botID, longest+1))

	updates := make([]object, 1000)
	for i := range updates {
		chat := object{"id": firstSeededChat + inboxSize - i, "type": "private"}
		updates[i] = object{"update_id": 1_000_000 + i, "message": object{"message_id": 1, "date": time.Now().Unix(), "chat": chat, "text": "A made-up reply"}}
	}
	took := timed(func() { c.api.post(c.path("/updates"), updates).ok() })
	require.Equal(b, len(updates), query[int](site.backstage(), `SELECT count(*) FROM inbox_messages WHERE broadcast_id = (SELECT max(id) FROM broadcasts)`))
	table.judge("… storing 1,000 replies, each with the broadcast that it followed", "< 1 s", took < time.Second, "%s", milliseconds(took))
}
