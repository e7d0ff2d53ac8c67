package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

// unevenMillion puts what is rare among the oldest subscribers, where a list that begins at the
// newest finds it last. It also makes up a broadcast, the first, which reached nine chats in ten.
const unevenMillion = `
	UPDATE subscribers SET first_name = 'Quentin' WHERE id <= 20000;
	UPDATE subscribers SET reach = CASE WHEN id < 50 THEN 'unreachable' ELSE 'blocked' END WHERE id < 50 OR id % 200 = 0;
	UPDATE subscriptions SET active = false WHERE subscriber_id BETWEEN 100 AND 130;
	INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 2, n, true FROM generate_series(1000, 11000) n;
	UPDATE broadcasts SET status = 'completed', sending_version = 1, launched_at = now(), finished_at = now();
	INSERT INTO deliveries (bot_id, broadcast_id, kind, chat_id, version, status)
	SELECT bot_id, 1, 'copy', chat_id, 1, 'sent' FROM subscribers WHERE id % 10 <> 0;
	ANALYZE subscribers, subscriptions, deliveries`

// benchReads times the list, the totals and audience counts at a million, on tables that nothing has vacuumed.
func benchReads(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	server := site.serve()
	c := site.openChannel(server, atLimits(0, true))
	const otherTopics = 89
	for i := range otherTopics {
		c.api.addTopic(c.botID, fmt.Sprint("topic", i))
	}
	c.prepare("Earlier")
	site.seedSubscribers(c.botID, million)
	site.backstage().exec(unevenMillion)

	reader := server.newAdmin("reader")
	benchLists(b, table, site, c, reader)
	benchCounts(table, c)
	benchManyRules(b, table, c, otherTopics)
	benchListeningRules(b, table, site, c, reader)
	benchOtherBot(table, site, site.openChannel(server, atLimits(0, true)))
}

// benchOtherBot leaves the first bot's broadcast out of a second bot's million, who are the same people.
func benchOtherBot(table *scoreboard, site site, c channel) {
	site.seedSubscribers(c.botID, million)
	counts := timings{}
	count := func() { c.countAudience(nil, []object{{"kind": "received", "broadcast_id": 1}}) }
	counts.take("sent", count)
	// No chore enqueues a broadcast that has finished, so it stays halfway.
	site.backstage().exec(`UPDATE broadcasts SET copy_cursor = 500000 WHERE id = 1`)
	counts.take("half enqueued", count)
	counts.judge(table, "… an audience count: another bot's broadcast", 1500*time.Millisecond)
}

// timings are how long each of some reads took.
type timings map[string]time.Duration

// take keeps the middle one of three tries.
func (t timings) take(name string, read func()) {
	t[name] = slices.Sorted(slices.Values([]time.Duration{timed(read), timed(read), timed(read)}))[1]
}

func (t timings) judge(table *scoreboard, work string, limit time.Duration) {
	slowest := slices.MaxFunc(slices.Collect(maps.Keys(t)), func(a, b string) int { return int(t[a] - t[b]) })
	table.judge(work, "< "+milliseconds(limit), t[slowest] < limit, "%s (%s, the slowest of %d)", milliseconds(t[slowest]), slowest, len(t))
}

func benchLists(b *testing.B, table *scoreboard, site site, c channel, admin visitor) {
	lists, totals := timings{}, timings{}
	takeBoth := func(times timings, path string) {
		times.take("`/api/v1"+path+"`", func() { c.api.get(path).ok() })
		times.take("`"+path+"`", func() { require.Equal(b, http.StatusOK, admin.get(path).status) })
	}
	subscribers := c.path("/subscribers")
	for _, filter := range []string{
		"", "search=a", "search=al", "search=q", "search=nobody", "search=@m", "search=100500000",
		"search=" + url.QueryEscape("анна"), "search=" + url.QueryEscape("王"), "search=a&after=500000",
		"status=active", "status=unsubscribed", "status=blocked", "status=unreachable", "status=blocked&after=300000",
		"topic=" + topic, "topic=topic0", "topic=topic1", "status=unsubscribed&topic=" + topic, "language=pl", "language=sv",
		"search=a&status=unreachable", "search=q&status=active&language=en&topic=" + topic, "status=blocked&topic=topic0",
	} {
		takeBoth(lists, subscribers+"?"+filter)
	}
	takeBoth(lists, "/lookup?chat="+query[string](site.backstage(), `SELECT username FROM subscribers WHERE username <> '' LIMIT 1`))
	lists.judge(table, "At a million: a search, a filter or Look up", 100*time.Millisecond)
	takeBoth(totals, subscribers+"/totals")
	totals.judge(table, "… the totals", 50*time.Millisecond)

	chart := timed(func() { c.api.get(c.path("/topics/%s/growth", topic)).ok() })
	table.note("… a topic's chart", "%s", milliseconds(chart))
}

func (c channel) countAudience(include, exclude []object) {
	c.api.post(c.path("/audience/estimate"), object{"topic": topic, "include": include, "exclude": exclude}).ok()
}

func benchCounts(table *scoreboard, c channel) {
	judgeCounts(table, c, 700*time.Millisecond, map[string][]object{
		"no rule":              nil,
		"a language":           {{"kind": "language", "values": []string{"ru", "pt"}}},
		"a topic":              {{"kind": "topic", "values": []string{"topic0"}}},
		"a profile":            {{"kind": "profile", "values": []string{"first_name"}}},
		"a city":               {{"kind": "attribute", "attribute": "city", "values": []string{"москва", "Berlin"}}},
		"any city":             {{"kind": "attribute", "attribute": "city"}},
		"a customer number":    {{"kind": "attribute", "attribute": "customer", "values": []string{"c-7"}}},
		"the day of joining":   {{"kind": "joined_since", "date": "2020-01-01"}},
		"an earlier broadcast": {{"kind": "received", "broadcast_id": 1}},
	})
}

func judgeCounts(table *scoreboard, c channel, limit time.Duration, audiences map[string][]object) {
	counts := timings{}
	for name, rules := range audiences {
		counts.take(name, func() { c.countAudience(rules, nil) })
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		table.judge("… an audience count: "+name, "< "+milliseconds(limit), counts[name] < limit, "%s", milliseconds(counts[name]))
	}
}

// benchManyRules excludes by as many rules and values as are allowed. Each is counted on its own too, so each is tried on every chat.
func benchManyRules(b *testing.B, table *scoreboard, c channel, otherTopics int) {
	const maxRules, maxValues = 20, 200
	values := func(value func(i int) string) (all []string) {
		for i := range maxValues {
			all = append(all, value(i))
		}
		return all
	}
	languages := slices.DeleteFunc(models.Languages(), func(code string) bool { return code == "en" || strings.Contains(code, "-") })
	kinds := map[string]func(n int) object{
		"attributes": func(n int) object {
			return object{"kind": "attribute", "attribute": []string{"customer", "city", "plan"}[n%3], "values": values(func(i int) string { return fmt.Sprint("c-", n*maxValues+i) })}
		},
		"languages": func(n int) object {
			return object{"kind": "language", "values": values(func(i int) string { return languages[(n+i)%len(languages)] + []string{"", "-ca"}[i%2] })}
		},
		"topics": func(n int) object {
			return object{"kind": "topic", "values": values(func(i int) string { return fmt.Sprint("topic", n+i%(otherTopics-maxRules)) })}
		},
	}
	counts := timings{}
	for name, kind := range kinds {
		var rules []object
		for n := range maxRules {
			rules = append(rules, kind(n))
		}
		counts[name] = timed(func() { c.countAudience(nil, rules) })
	}
	include := []object{
		{"kind": "attribute", "attribute": "city"}, {"kind": "profile", "values": []string{"first_name", "username"}},
		{"kind": "joined_since", "date": "2020-01-01"}, {"kind": "received", "broadcast_id": 1},
	}
	exclude := []object{
		{"kind": "chat_type", "values": []string{"group", "channel"}}, {"kind": "joined_before", "date": "2020-01-01"}, {"kind": "not_received", "broadcast_id": 1},
	}
	for n := 0; len(include)+len(exclude) < maxRules; n++ {
		exclude = append(exclude, kinds[[]string{"attributes", "languages", "topics"}[n%3]](n))
	}
	counts["every kind"] = timed(func() { c.countAudience(include, exclude) })
	counts.judge(table, "… 20 rules of 200 values", 5*time.Second)

	plain := c.timeLaunch(b, object{"topic": topic})
	table.judge("… from launch to the first send", "< 2 s", plain < 2*time.Second, "%.1f s", plain.Seconds())
	ruled := c.timeLaunch(b, object{"topic": topic, "include": include, "exclude": exclude})
	table.judge("… the same with 20 rules", "< 5 s", ruled < 5*time.Second, "%.1f s", ruled.Seconds())
}

// timeLaunch launches a broadcast to an audience, and cancels it after its first copy.
func (c channel) timeLaunch(b *testing.B, audience object) time.Duration {
	id := decode[apiBroadcast](c.api.post("/broadcasts", object{
		"bot_id": c.botID, "name": unique("Broadcast"), "audience": audience, "content": english(unique("Hello") + ", {{first_name}}"), "paid": true,
	})).ID
	c.api.preview(id)
	estimate, before := c.api.estimate(id), c.bot.Totals().Sends
	took := timed(func() {
		c.api.post(broadcastPath(id)+"/launch", estimate).ok()
		awaitSends(b, c.bot, before+1)
	})
	c.api.act(id, "cancel")
	waitUpTo(b, benchPatience, "the calls in flight", func() bool { return c.api.broadcast(id).Counts["sending"] == 0 })
	return took
}
