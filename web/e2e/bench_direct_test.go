package e2e

import (
	"fmt"
	"testing"
	"time"

	"example.com/sluice/sender/simulator"
)

// madeUpCustomers are a million, of whom the first fifth were sent a receipt. A copy to each is newer than those.
const madeUpCustomers = `
	INSERT INTO subscribers (bot_id, chat_id, attributes)
	SELECT 1, 1000000 + n, jsonb_build_object('email', 'Reader' || n || '@example.com', 'plan', 'pro', 'city', 'Berlin', 'renews', '2030-01-31')
	FROM generate_series(1, 1000000) n;
	INSERT INTO deliveries (bot_id, kind, chat_id, status, key, message)
	SELECT 1, 'direct', 1000000 + n, 'sent', 'direct:old-' || n, '{"text": "A made-up receipt"}' FROM generate_series(1, 200000) n;
	INSERT INTO deliveries (bot_id, broadcast_id, kind, chat_id, status) SELECT 1, 1, 'copy', 1000000 + n, 'sent' FROM generate_series(1, 1000000) n`

func benchDirectMessages(b *testing.B, table *scoreboard) {
	site, spec := newBenchSite(b), atLimits(0, false)
	spec.settings.Updates = "poll"
	c := site.openChannel(site.serve(), spec)
	c.prepare("Made up")
	site.backstage().exec(madeUpCustomers)
	// As autovacuum would have. Otherwise the first read also writes every page.
	site.backstage().exec(`VACUUM ANALYZE subscribers, deliveries`)

	get := func(path string) time.Duration { return timed(func() { c.api.get(path).ok() }) }
	all, byChat, byKey := get(c.path("/messages")), get(c.path("/messages?chat_id=1000007")), get(c.path("/messages?key=old-7"))
	table.judge("Direct messages among 1,200,000 deliveries: all; by chat; by key", "< 200 ms", max(all, byChat, byKey) < 200*time.Millisecond,
		"%s; %s; %s", milliseconds(all), milliseconds(byChat), milliseconds(byKey))
	byEmail := get("/lookup?chat=reader999999@example.com")
	table.judge("Look up by an email address, among 1,000,000", "< 1 s", byEmail < time.Second, "%s", milliseconds(byEmail))

	queue := func(name string, chatOf func(i int) int) time.Duration {
		batch := make([]object, 1000)
		for i := range batch {
			batch[i] = object{
				"key": fmt.Sprint(name, i), "chat_id": chatOf(i), "text": "Your <b>{{attr.plan|free}}</b> plan was renewed.",
				"buttons": [][]object{{{"text": "Receipt", "url": fmt.Sprint("https://example.com/receipts/", i)}}},
			}
		}
		return timed(func() { c.api.post(c.path("/messages"), batch).ok() })
	}
	answerTo := func(chatID int64, ask func()) time.Duration {
		return timed(func() {
			ask()
			waitFor(b, "the message", func() bool { return len(c.bot.Messages(chatID)) > 0 })
		})
	}
	queue("one chat ", func(int) int { return 11 })
	var took time.Duration
	other := answerTo(1000001, func() { took = queue("many chats ", func(i int) int { return 1000001 + i }) })
	code := answerTo(13, func() {
		c.api.post(c.path("/messages"), object{"key": "code", "chat_id": 13, "text": "A made-up code"}).ok()
	})
	stop := answerTo(12, func() { c.bot.Write(simulator.Person{ID: 12}, "/stop") })
	table.judge("A batch of 1,000 direct messages with placeholders", "< 1 s", took < time.Second, "%s", milliseconds(took))
	table.judge("… its first message, behind 1,000 to one chat; then one sent alone; the answer to `/stop`", "< 2 s", max(other, code, stop) < 2*time.Second,
		"%s; %s; %s", milliseconds(other), milliseconds(code), milliseconds(stop))
}
