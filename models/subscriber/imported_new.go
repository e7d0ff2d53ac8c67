package subscriber

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// newChats holds rows to insert, by column.
type newChats struct {
	chatIDs                                                                        []int64
	firstNames, lastNames, usernames, languages, timezones, quietHours, attributes sparseColumn
	choices, reaches, chatTypes                                                    sparseColumn
	tags, sources, lastSources                                                     sparseColumn
	// leavers do not join the topic.
	leavers []int64
	// topicIDs are those of a chat that gets other topics than the import's, or a date. The dates are by chat id and topic.
	topicIDs sparseColumn
	dates    map[string]string
}

// sparseColumn ends with its last value that is not empty, and unnest pads it with NULL.
// So the columns that a file lacks cost nothing to send and to unpack.
type sparseColumn []string

func (c *sparseColumn) set(index int, value string) {
	if value != "" {
		*c = append(append(*c, make([]string, index-len(*c))...), value)
	}
}

func (n *newChats) add(r row, joins bool) {
	i := len(n.chatIDs)
	n.chatIDs = append(n.chatIDs, r.ChatID)
	n.firstNames.set(i, r.FirstName)
	n.lastNames.set(i, r.LastName)
	n.usernames.set(i, r.Username)
	n.languages.set(i, r.Language)
	n.timezones.set(i, r.Timezone)
	n.quietHours.set(i, r.QuietHours)
	n.attributes.set(i, jsonUnlessEmpty(r.Attributes))
	n.choices.set(i, jsonUnlessEmpty(r.Choices))
	n.chatTypes.set(i, string(r.ChatType))
	// No tag holds a comma.
	n.tags.set(i, strings.Join(r.Tags, ","))
	n.sources.set(i, r.Source)
	n.lastSources.set(i, r.LastSource)
	if r.Reach != Reachable {
		n.reaches.set(i, string(r.Reach))
	}
	if !joins {
		n.leavers = append(n.leavers, r.ChatID)
	}
}

func (n *newChats) addWithTopics(chat *ImportedChat) {
	if n.dates == nil {
		n.dates = map[string]string{}
	}
	var topicIDs []string
	for _, topicID := range chat.joinedTopics() {
		topicIDs = append(topicIDs, strconv.FormatInt(topicID, 10))
		if date := chat.dateOf(topicID); date != "" {
			n.dates[fmt.Sprintf("%d %d", chat.row.ChatID, topicID)] = date
		}
	}
	n.topicIDs.set(len(n.chatIDs), strings.Join(topicIDs, ","))
	n.add(chat.row, true)
}

func jsonUnlessEmpty[K ~string, V string | stamp](object map[K]V) string {
	if len(object) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(object) // Strings and numbers always encode.
	return string(encoded)
}

func (n *newChats) save(tx *gorm.DB, imp Import) error {
	if len(n.chatIDs) == 0 {
		return nil
	}
	joining := gorm.Expr(`SELECT array_agg(id) AS ids, ` + undatedSQL + ` FROM added WHERE cardinality(topic_ids) > 0`)
	if len(n.topicIDs) > 0 {
		joining = gorm.Expr(`
			SELECT array_agg(id) AS ids, array_agg(topic_id) AS topics, array_agg((?::jsonb ->> (chat_id || ' ' || topic_id))::timestamptz) AS dates
			FROM added, unnest(topic_ids) topic_id`, models.JSON(n.dates))
	}
	// There is no ON CONFLICT: a chat that appeared since ReadImported is not
	// locked, and may have opted out. The transaction then fails, and is done again.
	return subscribeFirstTime(tx, imp, gorm.Expr(`
		WITH added AS (
			INSERT INTO subscribers (bot_id, chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes, choices, reach, chat_type,
				tags, source, last_source, topic_ids)
			SELECT ?, chat_id, COALESCE(first_name, ''), COALESCE(last_name, ''), COALESCE(username, ''), COALESCE(language, ''),
				COALESCE(timezone, ''), COALESCE(quiet_hours, ''), COALESCE(NULLIF(attributes, '')::jsonb, '{}'),
				COALESCE(NULLIF(choices, '')::jsonb, '{}'), COALESCE(NULLIF(reach, ''), 'ok'), COALESCE(chat_type, ''),
				COALESCE(string_to_array(tags, ','), '{}'), COALESCE(source, ''), COALESCE(last_source, ''),
				CASE WHEN chat_id IN (SELECT unnest(?::bigint[])) THEN '{}' WHEN topic_ids <> '' THEN string_to_array(topic_ids, ',')::bigint[] ELSE ARRAY[?::bigint] END
			FROM unnest(?::bigint[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[],
					?::text[], ?::text[], ?::text[], ?::text[])
				given (chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes, choices, reach, chat_type,
					tags, source, last_source, topic_ids)
			RETURNING id, chat_id, topic_ids
		), joining AS (?)`,
		imp.BotID, models.Array(n.leavers), imp.TopicID, models.Array(n.chatIDs), models.Array(n.firstNames), models.Array(n.lastNames), models.Array(n.usernames),
		models.Array(n.languages), models.Array(n.timezones), models.Array(n.quietHours), models.Array(n.attributes),
		models.Array(n.choices), models.Array(n.reaches), models.Array(n.chatTypes),
		models.Array(n.tags), models.Array(n.sources), models.Array(n.lastSources), models.Array(n.topicIDs), joining))
}
