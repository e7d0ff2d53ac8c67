package audience_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

var (
	someLanguages = []string{"en", "pt", "pt-br", "ru", "zh-hans", "zh-hans-cn"}
	someValues    = []string{"Pro", "PRO", "free", "Москва", "МОСКВА", "São Paulo", "SÃO PAULO", "東京", "a?b", "@bot", "{x}", "it's", `a\b`, "100%"}
	someStatuses  = []string{"sent", "sent", "failed", "unknown", "pending", "cancelled", "none"}
)

// crowd is made-up chats, with what the test knows of each apart from the database.
type crowd struct {
	random *rand.Rand
	chats  []madeUpChat
	// earlier are two broadcasts.
	earlier [2]int64
}

type madeUpChat struct {
	id                  int64
	language, firstName string
	attributes          map[string]string
	// copies has the status of its copy of each earlier broadcast.
	copies                                  map[int64]string
	left, blocked, hasOffers, joinedLongAgo bool
}

func (c *crowd) oneOf(items ...string) string { return items[c.random.IntN(len(items))] }

func (c *crowd) someOf(items []string, most int) (some []string) {
	for range 1 + c.random.IntN(most) {
		some = append(some, c.oneOf(items...))
	}
	return some
}

func newCrowd(f peopletest.Fixture, seed uint64) *crowd {
	c := &crowd{random: rand.New(rand.NewPCG(seed, seed))}
	oneIn := func(n int) bool { return c.random.IntN(n) == 0 }
	c.earlier = [2]int64{f.Broadcast(nil), f.Broadcast(nil)}
	file := []string{"chat_id,language,first_name,plan,city"}
	for id := int64(101); id <= 140; id++ {
		chat := madeUpChat{
			id: id, language: c.oneOf(append(someLanguages, "")...), firstName: c.oneOf("", "Ann", "Юля"),
			attributes: map[string]string{"plan": c.oneOf("", c.oneOf(someValues...)), "city": c.oneOf(someValues...)},
			copies:     map[int64]string{c.earlier[0]: c.oneOf(someStatuses...), c.earlier[1]: c.oneOf(someStatuses...)},
			left:       oneIn(8), blocked: oneIn(8), hasOffers: oneIn(2), joinedLongAgo: oneIn(2),
		}
		if oneIn(4) {
			chat.id = -id
		}
		c.chats = append(c.chats, chat)
		file = append(file, fmt.Sprintf("%d,%s,%s,%s,%s", chat.id, chat.language, chat.firstName, chat.attributes["plan"], chat.attributes["city"]))
	}
	f.Load(strings.Join(file, "\n"))
	for i := range c.chats {
		c.chats[i].store(f)
	}
	return c
}

// store writes what an import cannot. A group then becomes a supergroup, and leaves its copies under its former id.
func (chat *madeUpChat) store(f peopletest.Fixture) {
	f.Edit(chat.id, nil, func(e *subscriber.Editor) {
		if chat.hasOffers {
			e.Join(peopletest.Offers)
		}
		if chat.left {
			peopletest.Leave(e)
		}
		if chat.blocked {
			peopletest.Block(e)
		}
	})
	if chat.joinedLongAgo {
		f.Exec(`
			WITH told AS (UPDATE subscriber_events SET at = '2020-01-01' WHERE subscriber_id = @id)
			UPDATE subscriptions SET since = '2020-01-01' WHERE subscriber_id = @id`, map[string]any{"id": f.Chat(chat.id).ID})
	}
	for broadcastID, status := range chat.copies {
		if status != "none" {
			f.Exec(`INSERT INTO deliveries (bot_id, chat_id, broadcast_id, kind, status) VALUES (1, ?, ?, 'copy', ?)`, chat.id, broadcastID, status)
		}
	}
	if chat.id < 0 {
		require.NoError(f.T, subscriber.MoveChat(f.Tx, peopletest.BotID, chat.id, chat.id-10_000))
		chat.id -= 10_000
	}
}

func (c *crowd) someRules(most int) (some rules) {
	for range c.random.IntN(most + 1) {
		kinds := rules{
			{Kind: audience.RuleLanguage, Values: c.someOf(someLanguages, 3)},
			{Kind: audience.RuleChatType, Values: c.someOf([]string{"private", "group", "channel"}, 2)},
			{Kind: audience.RuleTopic, Values: []string{"offers"}},
			{Kind: audience.RuleProfile, Values: []string{"first_name", "username"}},
			{Kind: audience.RuleAttribute, Attribute: "plan"},
			{Kind: audience.RuleAttribute, Attribute: c.oneOf("plan", "City"), Values: c.someOf(someValues, 3)},
			{Kind: audience.RuleAttribute, Attribute: c.oneOf("city", "nobodys"), Values: c.someOf(someValues, 30)},
			{Kind: audience.RuleJoinedSince, Date: "2021-01-01"},
			{Kind: audience.RuleJoinedBefore, Date: "2021-01-01"},
			{Kind: audience.RuleReceived, BroadcastID: c.earlier[c.random.IntN(2)]},
			{Kind: audience.RuleNotReceived, BroadcastID: c.earlier[c.random.IntN(2)]},
		}
		some = append(some, kinds[c.random.IntN(len(kinds))])
	}
	return some
}

// meets is the manual's meaning of a rule.
func (chat madeUpChat) meets(rule audience.Rule, including bool) bool {
	surely := chat.copies[rule.BroadcastID] == "sent"
	possibly := slices.Contains([]string{"sent", "unknown", "pending"}, chat.copies[rule.BroadcastID])
	switch rule.Kind {
	case audience.RuleLanguage:
		return slices.ContainsFunc(rule.Values, func(code string) bool { return strings.HasPrefix(chat.language+"-", code+"-") })
	case audience.RuleChatType:
		return chat.id > 0 && slices.Contains(rule.Values, "private") || chat.id < 0 && slices.Contains(rule.Values, "group")
	case audience.RuleTopic:
		return chat.hasOffers
	case audience.RuleProfile:
		return chat.firstName != ""
	case audience.RuleAttribute:
		has := chat.attributes[strings.ToLower(rule.Attribute)]
		return has != "" && (len(rule.Values) == 0 || slices.ContainsFunc(rule.Values, func(value string) bool { return strings.EqualFold(value, has) }))
	case audience.RuleJoinedSince:
		return !chat.joinedLongAgo
	case audience.RuleJoinedBefore:
		return chat.joinedLongAgo
	case audience.RuleReceived:
		return surely || possibly && !including
	case audience.RuleNotReceived:
		return !possibly || !surely && !including
	}
	return false
}

// expect returns the chats of an audience, and how many meet each of its rules.
func (c *crowd) expect(d audience.Definition) (chatIDs, meeting []int64) {
	all := slices.Concat(d.Include, d.Exclude)
	chatIDs, meeting = []int64{}, make([]int64, len(all))
	for _, chat := range c.chats {
		if chat.left || chat.blocked {
			continue
		}
		included := true
		for i, rule := range all {
			including := i < len(d.Include)
			meets := chat.meets(rule, including)
			included = included && meets == including
			if meets {
				meeting[i]++
			}
		}
		if included {
			chatIDs = append(chatIDs, chat.id)
		}
	}
	return chatIDs, meeting
}

func TestRandomAudiencesMeanTheSameEverywhere(t *testing.T) {
	t.Run("InASmallTopic", func(t *testing.T) { testRandomAudiences(t, 1, 0) })
	t.Run("InATopicThatIsScanned", func(t *testing.T) { testRandomAudiences(t, 2, audience.SmallTopic) })
}

func testRandomAudiences(t *testing.T, seed uint64, leavers int) {
	f := peopletest.New(t)
	// A count keeps 64 ids to a row. These ids fill several rows, and share their bits, the last one included.
	f.Exec(`ALTER TABLE subscribers ALTER id RESTART WITH 15 SET INCREMENT BY 16`)
	c := newCrowd(f, seed)
	f.Exec(`INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 1, 1000 + n, false FROM generate_series(1, ?::integer) n`, leavers)
	now := f.Now()
	for range 25 {
		d, err := audience.Resolve(f.Tx, account.Sluice(), peopletest.BotID, audience.Definition{Topic: "news", Include: c.someRules(2), Exclude: c.someRules(2)})
		require.NoError(t, err)
		want, wantMeeting := c.expect(d)

		counted, err := f.Audiences.Estimate(t.Context(), peopletest.Operator, peopletest.BotID, d)
		require.NoError(t, err)
		assert.EqualValues(t, len(want), counted.Recipients, "%+v", d)
		for i, rule := range slices.Concat(counted.Rules.Include, counted.Rules.Exclude) {
			assert.Equal(t, wantMeeting[i], rule.Chats, rule.Rule)
		}
		assert.ElementsMatch(t, want, enqueued(f, d, now), "%+v", d)
		for range 3 {
			chatID := c.chats[c.random.IntN(len(c.chats))].id
			assert.Equal(t, slices.Contains(want, chatID), f.Explain(d, chatID, now).Included, "chat %d in %+v", chatID, d)
		}
	}
}

// enqueued reads the first chunk of an audience, which holds all of a crowd.
func enqueued(f peopletest.Fixture, d audience.Definition, asOf time.Time) (chatIDs []int64) {
	members, _, err := audience.Members(f.Tx, peopletest.BotID, d, asOf, 0, 100)
	require.NoError(f.T, err)
	for _, member := range members {
		chatIDs = append(chatIDs, member.ChatID)
	}
	return chatIDs
}
