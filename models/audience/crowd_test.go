package audience_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

var (
	someLanguages = []string{"en", "pt", "pt-br", "ru", "zh-hans", "zh-hans-cn"}
	someValues    = []string{"Pro", "PRO", "free", "Москва", "МОСКВА", "São Paulo", "SÃO PAULO", "東京", "a?b", "@bot", "{x}", "it's", `a\b`, "100%"}
	someTags      = []string{"vip", "опт", "new york"}
	someSources   = []string{"ad1", "AD1", "Spring, 2031"}
	someAnswers   = []string{"yes", "no", "later"}
	// someNumbers has what each text stands for. The others that a chat may have are no numbers.
	someNumbers  = map[string]float64{"7": 7, "007": 7, "-2.5": -2.5, "12,5": 12.5, "1,200": 1200, "$30": 30}
	someStatuses = []string{"sent", "sent", "failed", "unknown", "pending", "cancelled", "none"}
)

// crowd is made-up chats, with what the test knows of each apart from the database.
type crowd struct {
	random *rand.Rand
	chats  []madeUpChat
	// earlier are two broadcasts.
	earlier [2]int64
	today   time.Time
}

type madeUpChat struct {
	id                  int64
	language, firstName string
	attributes          map[string]string
	// copies has the status of its copy of each earlier broadcast.
	copies                                  map[int64]string
	left, blocked, hasOffers, joinedLongAgo bool
	tags                                    subscriber.Tags
	source                                  string
	// answers has the key of its answer to each earlier broadcast.
	answers map[int64]string
	// These are -1 for never.
	orderedDaysAgo, wroteDaysAgo int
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
	c.earlier = [2]int64{poll(f, someAnswers...), poll(f, someAnswers...)}
	c.today = f.Now().UTC()
	file := []string{"chat_id,language,first_name,plan,city,spent,ordered"}
	for id := int64(101); id <= 140; id++ {
		chat := madeUpChat{
			id: id, language: c.oneOf(append(someLanguages, "")...), firstName: c.oneOf("", "Ann", "Юля"),
			attributes: map[string]string{"plan": c.oneOf("", c.oneOf(someValues...)), "city": c.oneOf(someValues...)},
			copies:     map[int64]string{c.earlier[0]: c.oneOf(someStatuses...), c.earlier[1]: c.oneOf(someStatuses...)},
			left:       oneIn(8), blocked: oneIn(8), hasOffers: oneIn(2), joinedLongAgo: oneIn(2),
		}
		c.addDetails(&chat)
		if oneIn(4) {
			chat.id = -id
		}
		c.chats = append(c.chats, chat)
		file = append(file, fmt.Sprintf(`%d,%s,%s,%s,%s,"%s",%s`, chat.id, chat.language, chat.firstName,
			chat.attributes["plan"], chat.attributes["city"], chat.attributes["spent"], chat.attributes["ordered"]))
	}
	f.Load(strings.Join(file, "\n"))
	for i := range c.chats {
		c.chats[i].store(f)
	}
	return c
}

func (c *crowd) addDetails(chat *madeUpChat) {
	chat.tags = slices.Compact(slices.Sorted(slices.Values(c.someOf(someTags, 3)[1:])))
	chat.source = c.oneOf(append(someSources, "")...)
	chat.answers = map[int64]string{c.earlier[0]: c.oneOf("", "yes", "no"), c.earlier[1]: c.oneOf("", "yes", "later")}
	chat.orderedDaysAgo, chat.wroteDaysAgo = c.random.IntN(4)*5-5, c.random.IntN(4)*5-1
	chat.attributes["spent"] = c.oneOf(append(slices.Sorted(maps.Keys(someNumbers)), "", "lots", "1e999")...)
	chat.attributes["ordered"] = c.oneOf("", "2026-02-30", "soon")
	if chat.orderedDaysAgo >= 0 {
		chat.attributes["ordered"] = c.today.AddDate(0, 0, -chat.orderedDaysAgo).Format(c.oneOf(time.DateOnly, time.RFC3339, "02.01.2006"))
	}
}

// store writes what an import cannot. A group then becomes a supergroup, and leaves its copies under its former id.
func (chat *madeUpChat) store(f peopletest.Fixture) {
	f.Edit(chat.id, nil, func(e *subscriber.Editor) {
		e.AddTags(chat.tags)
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
	f.Exec(`UPDATE subscribers SET source = ?, wrote_at = now() - NULLIF(?::integer, -1) * interval '1 day' WHERE chat_id = ?`, chat.source, chat.wroteDaysAgo, chat.id)
	for broadcastID, key := range chat.answers {
		if key != "" {
			answer(f, broadcastID, chat.id, key)
		}
	}
}

// changeSome gives about half of the chats new tags, attributes, answers and topics, and has it write to the bot.
func (c *crowd) changeSome(f peopletest.Fixture) {
	for _, chat := range c.chats {
		if chat.blocked || c.random.IntN(2) == 0 {
			continue
		}
		f.Edit(chat.id, nil, func(e *subscriber.Editor) {
			e.RemoveTags(chat.tags)
			e.AddTags(subscriber.Tags{c.oneOf(someTags...)})
			e.SetAttribute("spent", c.oneOf("", "1", "5000"))
			e.SetAttribute("plan", c.oneOf(someValues...))
			e.Started("ad1")
			e.Join(peopletest.Offers)
			e.Wrote()
		})
		answer(f, c.earlier[0], chat.id, c.oneOf(someAnswers...))
	}
}

func (c *crowd) someRules(most int) (some rules) {
	for range c.random.IntN(most + 1) {
		rule := c.oneRule()
		if c.random.IntN(3) == 0 {
			rule = audience.Rule{Kind: audience.RuleAny, Rules: rules{rule, c.oneRule(), c.oneRule()}}
		}
		some = append(some, rule)
	}
	return some
}

func (c *crowd) oneRule() audience.Rule {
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
		{Kind: audience.RuleTag, Values: c.someOf(someTags, 2)},
		{Kind: audience.RuleSource, Values: c.someOf(someSources, 2)},
		{Kind: audience.RuleAnswered, BroadcastID: c.earlier[c.random.IntN(2)], Values: c.someOf(someAnswers, 3)[1:]},
		{Kind: audience.RuleJoinedWithin, Days: 30},
		{Kind: audience.RuleWroteWithin, Days: 7},
		{Kind: audience.RuleAttribute, Attribute: "city", Compare: audience.Contains, Values: c.someOf([]string{"ОСК", "ão p", "%", "_", `\`, "r"}, 2)},
		{Kind: audience.RuleAttribute, Attribute: "spent", Compare: audience.Comparison(c.oneOf("more_than", "less_than", "at_least", "at_most")), Values: []string{"7"}},
		{Kind: audience.RuleAttribute, Attribute: "spent", Compare: audience.Between, Values: []string{"7", "30"}},
		{Kind: audience.RuleAttribute, Attribute: "ordered", Compare: audience.Within, Days: 7},
		{Kind: audience.RuleAttribute, Attribute: "ordered", Compare: audience.Comparison(c.oneOf("on", "after", "before", "on_or_after", "on_or_before")), Date: c.today.AddDate(0, 0, -5).Format(time.DateOnly)},
	}
	return kinds[c.random.IntN(len(kinds))]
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
		return chat.compares(rule)
	case audience.RuleTag:
		return slices.ContainsFunc(rule.Values, chat.tags.Has)
	case audience.RuleSource:
		return slices.Contains(rule.Values, chat.source)
	case audience.RuleAnswered:
		key := chat.answers[rule.BroadcastID]
		return key != "" && (len(rule.Values) == 0 || slices.Contains(rule.Values, key))
	case audience.RuleWroteWithin:
		return chat.wroteDaysAgo >= 0 && chat.wroteDaysAgo < rule.Days
	case audience.RuleAny:
		return slices.ContainsFunc(rule.Rules, func(inner audience.Rule) bool { return chat.meets(inner, including) })
	case audience.RuleJoinedSince, audience.RuleJoinedWithin:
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

// compares knows the bounds that oneRule gives.
func (chat madeUpChat) compares(rule audience.Rule) bool {
	has := chat.attributes[strings.ToLower(rule.Attribute)]
	n, isNumber := someNumbers[has]
	ago := chat.orderedDaysAgo
	return map[audience.Comparison]bool{
		audience.Equals:   has != "" && (len(rule.Values) == 0 || slices.ContainsFunc(rule.Values, func(value string) bool { return strings.EqualFold(value, has) })),
		audience.Contains: slices.ContainsFunc(rule.Values, func(part string) bool { return strings.Contains(strings.ToLower(has), strings.ToLower(part)) }),
		audience.MoreThan: isNumber && n > 7, audience.LessThan: isNumber && n < 7, audience.AtLeast: isNumber && n >= 7, audience.AtMost: isNumber && n <= 7,
		audience.Between: isNumber && n >= 7 && n <= 30, audience.Within: ago >= 0 && ago <= 7,
		audience.On: ago == 5, audience.After: ago == 0, audience.Before: ago > 5, audience.OnOrAfter: ago == 0 || ago == 5, audience.OnOrBefore: ago >= 5,
	}[rule.Compare]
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
