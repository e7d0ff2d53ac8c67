package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// listeningMillion gives everyone tags, a source, a number and a date, and has one in five answer the first broadcast.
const listeningMillion = `
	UPDATE subscribers SET tags = ARRAY['all', 'group' || id % 20], source = 'ad' || id % 50,
		wrote_at = CASE WHEN id % 3 = 0 THEN now() - id % 90 * interval '1 day' END,
		attributes = attributes || jsonb_build_object('spent', (id % 99991 / 100.0)::numeric(6, 2)::text, 'ordered', (current_date - (id % 700)::integer)::text);
	INSERT INTO content_versions (broadcast_id, number, author, body)
	VALUES (1, 99, 'operator', '{"default_language": "en", "variants": {"en": {"text": "Made up", "buttons": [[{"text": "Yes", "answer": "yes"}, {"text": "No", "answer": "no"}]]}}}');
	UPDATE broadcasts SET version = 99, sending_version = 99 WHERE id = 1;
	INSERT INTO answers (bot_id, broadcast_id, chat_id, since, key)
	SELECT bot_id, 1, chat_id, now(), CASE WHEN id % 2 = 0 THEN 'yes' ELSE 'no' END FROM subscribers WHERE id % 5 = 0`

// benchListeningRules times counts and lists by tags, sources, answers, comparisons, days and groups.
func benchListeningRules(b *testing.B, table *scoreboard, site site, c channel, admin visitor) {
	site.backstage().exec(listeningMillion)
	// The update has doubled the table.
	site.backstage().exec(`VACUUM (FULL, ANALYZE) subscribers, answers`)
	tag, answer := object{"kind": "tag", "values": []string{"group7"}}, object{"kind": "answered", "broadcast_id": 1, "values": []string{"yes"}}
	source := object{"kind": "source", "values": []string{"ad7"}}
	judgeCounts(table, c, 700*time.Millisecond, map[string][]object{
		"a tag": {tag}, "a source": {source}, "an answer": {answer},
		"a group of these three":  {{"kind": "any", "rules": []object{tag, source, answer}}},
		"joined in the last days": {{"kind": "joined_within", "days": 7}},
		"wrote in the last days":  {{"kind": "wrote_within", "days": 7}},
		"a part of a city":        {{"kind": "attribute", "attribute": "city", "compare": "contains", "values": []string{"ОСК"}}},
	})
	judgeCounts(table, c, 2*time.Second, map[string][]object{
		"a number": {{"kind": "attribute", "attribute": "spent", "compare": "at_least", "values": []string{"500"}}},
		"a date":   {{"kind": "attribute", "attribute": "ordered", "compare": "within", "days": 30}},
	})

	pages := timings{}
	for _, tag := range []string{"group7", "nobodys"} {
		pages.take(tag, func() { require.Equal(b, http.StatusOK, admin.get(c.path("/subscribers?tag=%s", tag)).status) })
	}
	pages.judge(table, "… the page of a list with a rule", 200*time.Millisecond)
	for _, rule := range []object{tag, answer, {"kind": "tag", "values": []string{"nobodys"}}} {
		rules, err := json.Marshal([]object{rule})
		require.NoError(b, err)
		took := func(path string) string {
			return milliseconds(timed(func() { c.api.get(c.path("%s?include=%s", path, url.QueryEscape(string(rules)))).ok() }))
		}
		table.note("… its rows and its count, by `"+string(rules)+"`", "%s and %s", took("/subscribers"), took("/subscribers/count"))
	}
}
