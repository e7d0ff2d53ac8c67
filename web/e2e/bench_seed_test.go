package e2e

import "fmt"

// firstSeededChat is below the chat id of everyone whom seedSubscribers adds.
const firstSeededChat = 100_000_000

// madeUpSubscribers takes a bot's id, a topic's key, a number of people and firstSeededChat.
// Squaring a random number makes the first items of a list the common ones.
const madeUpSubscribers = `
	SELECT setseed(0.5);
	WITH lists AS (SELECT
		string_to_array('Alex Anna Александр Maria Анна David Дмитрий Ali Елена Sofia José Mehmet Ольга Wei 伟 さくら Priya Fatima محمد Émile Zoë Yuki', ' ') AS first_names,
		string_to_array('Smith Иванов García Kim Петрова Müller 王 Silva Khan 佐藤 Nguyen Yılmaz Rossi Novak Ковальчук Okafor', ' ') AS last_names,
		string_to_array('en ru es pt-br uk de ar id tr fa fr it zh-hans ja ko hi en-gb pl', ' ') AS languages,
		string_to_array(',Europe/Moscow,Europe/Berlin,America/Sao_Paulo,America/New_York,Asia/Kolkata,Asia/Tokyo,Europe/Kyiv', ',') AS zones,
		string_to_array('Москва,Berlin,São Paulo,London,Київ,New York,Istanbul,東京,Madrid,Jakarta,Санкт-Петербург,Paris', ',') AS cities,
		string_to_array('free Pro team', ' ') AS plans
	), added AS (
		INSERT INTO subscribers (bot_id, chat_id, first_name, last_name, username, language, timezone, attributes, topic_ids)
		SELECT %[1]d, %[4]d + n,
			first_names[1 + floor(random() ^ 2 * 22)],
			CASE WHEN random() < 0.6 THEN last_names[1 + floor(random() ^ 2 * 16)] ELSE '' END,
			CASE WHEN random() < 0.7 THEN translate(left(md5(n::text), 5), '0123456789', 'mnoprstuik') || '_' || n ELSE '' END,
			languages[1 + floor(random() ^ 2 * 18)], zones[1 + floor(random() ^ 2 * 8)],
			jsonb_build_object('plan', plans[1 + floor(random() ^ 2 * 3)], 'city', cities[1 + floor(random() ^ 2 * 12)], 'customer', 'C-' || n),
			ARRAY(SELECT id FROM topics WHERE bot_id = %[1]d AND key = '%[2]s')
		FROM lists, generate_series(1, %[3]d) n
		RETURNING id, topic_ids
	), joined AS (
		INSERT INTO subscriptions (topic_id, subscriber_id, active, since)
		SELECT topic_ids[1], id, true, statement_timestamp() FROM added
		RETURNING *
	)
	INSERT INTO subscriber_events (subscriber_id, topic_id, at, kind, source) SELECT subscriber_id, topic_id, since, 'subscribed', 'import' FROM joined;
	ANALYZE subscribers, subscriptions, subscriber_events`

// seedSubscribers gives a bot's topic n subscribers, with chat ids from firstSeededChat + 1 on. They have names in several
// scripts, languages, zones, and the attributes plan, city and customer. As after an import, nothing has been vacuumed.
func (s site) seedSubscribers(botID int64, n int) {
	s.t.Helper()
	s.backstage().exec(fmt.Sprintf(madeUpSubscribers, botID, topic, n, firstSeededChat))
}
