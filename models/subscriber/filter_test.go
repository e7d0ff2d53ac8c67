package subscriber_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

// plainChat is a chat as its own columns and its subscriptions give it, without anything that triggers keep.
type plainChat struct {
	ChatID                                         int64
	FirstName, LastName, Username, Language, Reach string
	Topics, Left                                   []string `gorm:"serializer:json"`
}

// readPlainly returns the bot's chats, newest first.
func readPlainly(f peopletest.Fixture) (chats []plainChat) {
	f.T.Helper()
	require.NoError(f.T, f.Tx.Raw(`
		SELECT chat_id, first_name, last_name, username, language, reach,
			jsonb_agg(key) FILTER (WHERE active) AS topics, jsonb_agg(key) FILTER (WHERE NOT active) AS left
		FROM subscribers s LEFT JOIN subscriptions ON subscriber_id = s.id LEFT JOIN topics t ON t.id = topic_id
		WHERE s.bot_id = ? GROUP BY s.id ORDER BY s.id DESC`, peopletest.BotID).Scan(&chats).Error)
	return chats
}

func (c plainChat) status() subscriber.Status {
	switch {
	case c.Reach != "ok":
		return subscriber.Status(c.Reach)
	case len(c.Topics) == 0:
		return subscriber.StatusUnsubscribed
	}
	return subscriber.StatusActive
}

func (c plainChat) matches(filter subscriber.Filter) bool {
	named := slices.ContainsFunc([]string{c.FirstName + " " + c.LastName, c.LastName, c.Username, "@" + c.Username}, func(name string) bool {
		return strings.HasPrefix(strings.ToLower(name), strings.ToLower(filter.Search))
	})
	if !named || filter.Language != "" && !strings.HasPrefix(c.Language+"-", filter.Language+"-") {
		return false
	}
	if filter.Topic != "" && filter.Status == subscriber.StatusUnsubscribed {
		return c.Reach == "ok" && slices.Contains(c.Left, filter.Topic)
	}
	return (filter.Topic == "" || slices.Contains(c.Topics, filter.Topic)) && (filter.Status == "" || filter.Status == c.status())
}

// assertListed holds a filter's first pages against the plain definition.
func assertListed(f peopletest.Fixture, chats []plainChat, filter subscriber.Filter, pageSize int) {
	f.T.Helper()
	const pages = 3
	var want, got []int64
	for _, chat := range chats {
		if chat.matches(filter) && len(want) < pages*pageSize {
			want = append(want, chat.ChatID)
		}
	}
	request := models.PageRequest{Limit: pageSize}
	for range pages {
		page, err := f.Subscribers.List(f.T.Context(), peopletest.Operator, peopletest.BotID, filter, request)
		require.NoError(f.T, err)
		for _, person := range page.Items {
			got = append(got, person.ChatID)
		}
		if request.After = page.Next; page.Next == "" {
			break
		}
	}
	assert.Equal(f.T, want, got, "%+v", filter)
}

var everyStatus = []subscriber.Status{"", subscriber.StatusActive, subscriber.StatusUnsubscribed, subscriber.StatusBlocked, subscriber.StatusUnreachable}

func TestTheListFindsChatsInEveryBlock(t *testing.T) {
	f := peopletest.New(t)
	// The ids lie 128 apart, so a page spans blocks and some are the first of theirs. Every tenth chat is another bot's.
	f.Exec(`
		INSERT INTO subscribers (id, bot_id, chat_id, first_name, last_name, username, language, reach) OVERRIDING SYSTEM VALUE
		SELECT n * 128 - n % 2, CASE WHEN n % 10 = 3 THEN 2 ELSE 1 END, n,
			CASE WHEN n < 40 THEN 'Émile' ELSE (ARRAY['Анна', 'さくら', '', 'Ann'])[1 + n % 4] END, (ARRAY['', 'Анненков', '王'])[1 + n % 3],
			CASE WHEN n % 50 > 0 THEN 'Reader_' || n ELSE '' END, (ARRAY['en', 'pt', 'pt-br', 'ru', ''])[1 + n % 5],
			CASE WHEN n = 32 THEN 'unreachable' WHEN n % 17 = 0 THEN 'blocked' ELSE 'ok' END
		FROM generate_series(1, 2800) n`)
	f.Exec(`
		INSERT INTO subscriptions (topic_id, subscriber_id, active)
		SELECT 1, id, chat_id % 31 <> 0 FROM subscribers WHERE bot_id = 1 UNION ALL SELECT 2, id, chat_id < 200 FROM subscribers WHERE bot_id = 1 AND chat_id < 300`)
	chats := readPlainly(f)

	filters := []subscriber.Filter{{Language: "pt"}, {Language: "pt-br", Search: "r"}, {Language: "ja"}}
	for _, search := range []string{"АНН", "анна а", "さ", "王", "reader_25", "@reader_1", "@ann", "nobody"} {
		filters = append(filters, subscriber.Filter{Search: search})
	}
	for _, status := range everyStatus {
		filters = append(filters, subscriber.Filter{Status: status}, subscriber.Filter{Status: status, Search: "é"},
			subscriber.Filter{Status: status, Topic: "offers"}, subscriber.Filter{Status: status, Topic: "news", Search: "r"})
	}
	for _, filter := range filters {
		assertListed(f, chats, filter, 45)
	}
	for _, chatID := range []int64{1, 32, 2799} {
		found, err := subscriber.FindChat(f.Tx, peopletest.BotID, f.Chat(chatID).Username)
		require.NoError(t, err)
		assert.Equal(t, chatID, found)
	}
}
