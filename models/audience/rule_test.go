package audience_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

// poll records a launched broadcast with answer buttons.
func poll(f peopletest.Fixture, keys ...string) (id int64) {
	id = f.Broadcast(nil)
	var buttons []string
	for _, key := range keys {
		buttons = append(buttons, fmt.Sprintf(`{"text": "Say %s", "answer": %[1]q}`, key))
	}
	f.Exec(`INSERT INTO content_versions (broadcast_id, number, author, body) VALUES (?, 1, 'operator', ?)`, id,
		`{"default_language": "en", "variants": {"en": {"text": "Made up", "buttons": [[`+strings.Join(buttons, ",")+`]]}}}`)
	f.Exec(`UPDATE broadcasts SET version = 1, sending_version = 1 WHERE id = ?`, id)
	return id
}

func answer(f peopletest.Fixture, broadcastID, chatID int64, key string) {
	now := f.Now()
	f.Exec(`UPDATE answers SET until = ? WHERE broadcast_id = ? AND chat_id = ? AND until IS NULL`, now, broadcastID, chatID)
	f.Exec(`INSERT INTO answers (bot_id, broadcast_id, chat_id, key, since) VALUES (1, ?, ?, ?, ?)`, broadcastID, chatID, key, now)
}

// listed reads a selection in pages, and holds its count to them.
func listed(f peopletest.Fixture, sel audience.Selection) (chatIDs []int64) {
	filter, err := f.Audiences.ListFilter(f.T.Context(), peopletest.Operator, peopletest.BotID, sel)
	require.NoError(f.T, err)
	for request := (models.PageRequest{Limit: 20}); ; {
		page, err := f.Subscribers.List(f.T.Context(), peopletest.Operator, peopletest.BotID, filter, request)
		require.NoError(f.T, err)
		for _, person := range page.Items {
			chatIDs = append(chatIDs, person.ChatID)
		}
		if request.After = page.Next; page.Next == "" {
			break
		}
	}
	counted, err := f.Audiences.CountSelection(f.T.Context(), peopletest.Operator, peopletest.BotID, sel)
	require.NoError(f.T, err)
	assert.Len(f.T, chatIDs, int(counted))
	return chatIDs
}

func parsed(t *testing.T, text string) (all rules) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte("["+text+"]"), &all))
	return all
}

func TestWhichTextsAreNumbersAndDates(t *testing.T) {
	f := peopletest.New(t)
	read := func(expression string, want map[string]string, others ...string) {
		for _, other := range others {
			want[other] = ""
		}
		for text, value := range want {
			var got string
			require.NoError(t, f.Tx.Raw(`SELECT COALESCE((`+expression+`)::text, '')`, text).Scan(&got).Error, text)
			assert.Equal(t, value, got, text)
		}
	}
	read(`attribute_number(?)`, map[string]string{
		"00421": "421", "+3": "3", "-.5": "-0.5", "1e3": "1000", "1.234": "1.234", "12,5": "12.5", "0,125": "0.125", "1,234": "1234", "1,234,567.50": "1234567.50",
		"1 234,50": "1234.50", "1\u00a0234": "1234", "1.234,50": "1234.50", "1'234": "1234", "15%": "15", "-$20": "-20", "990 ₽": "990", "−4": "-4",
		"1.500 €": "1500", "€1.500": "1500", "0.125 €": "0.125", "1.50 €": "1.50", "$1.500": "1.500",
	}, "", " ", "$", "NaN", "Infinity", "1e999", "0x10", "1_000", "١٢", "12 apples", "1,2,3", "1.2.3", "--1", "+7 900 123 45 67", "2026-03-31", strings.Repeat("9", 300))
	read(`attribute_day(?)`, map[string]string{
		"2026-03-31": "2026-03-31", "2026-03-31T09:30": "2026-03-31", "2026-03-31 09:30:00.5": "2026-03-31", "2026/3/4 9:30": "2026-03-04",
		"4.03.2026": "2026-03-04", "31.03.2026, 9:30": "2026-03-31", "2024-02-29": "2024-02-29", "9999-12-31": "9999-12-31",
	}, "", "2026-02-30", "2026-02-29", "2026-13-01", "2026-01-99", "0000-00-00", "0000-01-01", "3/4/2026", "2026-03-311", "2026-03-31x", "today", "infinity", "20260331", "٢٠٢٦-03-31")
	read(`attribute_moment(?) AT TIME ZONE 'UTC'`, map[string]string{
		"2026-03-31T23:30:00Z": "2026-03-31 23:30:00", "2026-03-31 01:30:00.25+03": "2026-03-30 22:30:00.25", "2026-03-31 01:30:00 -0530": "2026-03-31 07:00:00",
		"2026-03-31T01:30Z": "2026-03-31 01:30:00", "2026-03-31 01:30:00 UTC": "2026-03-31 01:30:00",
	}, "2026-03-31", "2026-03-31T09:30:00", "2026-02-30T09:30:00Z", "2026-03-31T25:00:00Z", "2026-03-31T09:30:00+99:00")
}

func TestComparisonsMindZonesAndScripts(t *testing.T) {
	f := peopletest.New(t)
	f.Exec(`UPDATE bots SET timezone = 'Asia/Tokyo'`)
	f.Load("chat_id,attr.paid,attr.street\n101,2026-03-31T16:00:00Z,ΟΔΟΣ 5\n102,2026-03-31T23:00,Οδος\n103,0001-01-01,50%_off\n104,9999-12-31,50 x off")
	for rule, want := range map[string][]int64{
		`"paid", "compare": "on", "date": "2026-04-01"`:           {101},
		`"paid", "compare": "on_or_before", "date": "2026-03-31"`: {102, 103},
		`"paid", "compare": "on_or_after", "date": "9999-12-31"`:  {104},
		`"paid", "compare": "on", "date": "0001-01-01"`:           {103},
		`"street", "compare": "contains", "values": ["οδος"]`:     {101, 102},
		`"street", "compare": "contains", "values": ["%_OFF"]`:    {103},
	} {
		assert.ElementsMatch(t, want, listed(f, audience.Selection{Include: parsed(t, `{"kind": "attribute", "attribute": `+rule+`}`)}), rule)
	}
}

func TestBadRulesAreRefusedByCause(t *testing.T) {
	f := peopletest.New(t)
	poll(f, "yes", "no")
	f.Broadcast(nil)
	const tag, spent = `{"kind": "tag", "values": ["a"]}`, `{"kind": "attribute", "attribute": "spent", `
	for rule, want := range map[string]string{
		`{"kind": "clicked", "broadcast_id": 1}`:                     `"clicked" is not a kind of rule`,
		`{"kind": "tag"}`:                                            "at least one tag",
		`{"kind": "source", "values": [" "]}`:                        "rule value",
		`{"kind": "tag", "values": ["a"], "days": 7}`:                `takes no "days"`,
		`{"kind": "received", "broadcast_id": 1, "values": ["yes"]}`: `takes no "values"`,
		`{"kind": "answered", "broadcast_id": 1, "values": ["Yes"]}`: `has no answer "Yes". Its answers are: yes, no.`,
		`{"kind": "answered", "broadcast_id": 2}`:                    "no answer buttons",
		`{"kind": "answered"}`:                                       "needs that broadcast",
		`{"kind": "wrote_within", "days": -1}`:                       "from 1 to",
		`{"kind": "any"}`:                                            "at least one rule",
		`{"kind": "any", "rules": [{"kind": "any"}]}`:                "cannot hold another group",
		`{"kind": "any", "rules": [{"kind": "tag"}, ` + tag + `]}`:   "at least one tag",
		spent + `"date": "2026-01-01"}`:                              `takes no "date"`,
		spent + `"compare": "over", "values": ["1"]}`:                "not a way to compare",
		spent + `"compare": "contains"}`:                             "the text to look for",
		spent + `"compare": "at_least", "values": ["1", "2"]}`:       "needs one number",
		spent + `"compare": "at_least", "values": ["1e999"]}`:        "is not a number",
		spent + `"compare": "at_least", "values": ["1.000"]}`:        "Write 1000 or 1.0000",
		spent + `"compare": "at_least", "values": ["-1,234"]}`:       "Write -1234 or -1.2340",
		spent + `"compare": "between", "values": ["10", "9"]}`:       "smaller number first",
		spent + `"compare": "after", "date": "2026-02-30"}`:          "needs a date",
		spent + `"compare": "after", "values": ["2026-02-03"]}`:      `compares by "after" takes no "values"`,

		`{"kind": "any", "rules": [` + strings.Repeat(tag+",", 20) + tag + `]}`: "21 rules; the limit is 20",
	} {
		_, err := audience.Resolve(f.Tx, peopletest.Operator, peopletest.BotID, audience.Definition{Topic: "news", Include: parsed(t, rule)})
		assert.Equal(t, models.CodeInvalid, models.CodeOf(err), rule)
		assert.ErrorContains(t, err, want, rule)
	}
	blanks := parsed(t, `{"kind": "received", "broadcast_id": 1, "attribute": "", "values": [], "date": null}, {"kind": "language", "values": ["en"], "date": "", "broadcast_id": 0}`)
	_, err := audience.Resolve(f.Tx, peopletest.Operator, peopletest.BotID, audience.Definition{Topic: "news", Include: blanks})
	assert.NoError(t, err, "an empty field says nothing")
}

func TestWhateverWalksRulesSeesInsideGroups(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id\n101\n102\n103")
	f.Edit(103, nil, func(e *subscriber.Editor) { e.AddTags(subscriber.Tags{"vip"}) })
	f.Broadcast(map[int64]string{101: "unknown"})
	d, err := audience.Resolve(f.Tx, peopletest.Operator, peopletest.BotID, audience.Definition{Topic: "news", Exclude: parsed(t,
		`{"kind": "any", "rules": [{"kind": "received", "broadcast_id": 1}, {"kind": "tag", "values": ["VIP"]}, {"kind": "attribute", "attribute": "town"}]}`)})
	require.NoError(t, err)

	counted, err := f.Audiences.Estimate(t.Context(), peopletest.Operator, peopletest.BotID, d)
	require.NoError(t, err)
	assert.EqualValues(t, 2, counted.Rules.Exclude[0].Chats)
	assert.Equal(t, audience.RuleCount{Rule: "have the tag vip", Chats: 1, Rules: []audience.RuleCount{}}, counted.Rules.Exclude[0].Rules[1])
	assert.Contains(t, fmt.Sprint(counted.UnmatchedExclusions(d)), "no chats that have the attribute “town”")
	assert.ErrorContains(t, audience.RequireExcludedAttributes(f.Tx, peopletest.BotID, d), "“town”")
	assert.Equal(t, []string{"vip"}, d.Tags())

	launch := f.Now()
	f.Exec(`UPDATE broadcasts SET pruned = true`)
	_, err = audience.Count(f.Tx, peopletest.BotID, d)
	assert.ErrorContains(t, err, "pruned")
	assert.True(t, f.Explain(d, 101, launch).Partial)
}

func TestListNeedsNoTopicAndOpensASegment(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,language\n101,en\n102,en\n103,de\n104,en")
	f.Exec(`UPDATE subscriptions SET since = '2020-01-01' WHERE subscriber_id = ?`, f.Chat(101).ID)
	f.Edit(101, nil, func(e *subscriber.Editor) { e.Join(peopletest.Offers) })
	f.Edit(102, nil, peopletest.Leave)
	f.Edit(104, nil, peopletest.Block)
	recent := parsed(t, `{"kind": "joined_within", "days": 7}`)
	assert.Equal(t, []int64{104, 103}, listed(f, audience.Selection{Include: recent}))
	assert.Equal(t, []int64{102, 101}, listed(f, audience.Selection{Exclude: recent}))
	assert.Equal(t, []int64{101}, listed(f, audience.Selection{Filter: subscriber.Filter{Topic: "offers"}, Include: recent}))

	segment, err := f.Audiences.SaveSegment(t.Context(), peopletest.Operator, peopletest.BotID, 0, "English", audience.Definition{Topic: "news", Languages: []string{"en"}})
	require.NoError(t, err)
	assert.Equal(t, []int64{101}, listed(f, audience.Selection{SegmentID: segment.ID}))
	assert.Equal(t, []int64{104}, listed(f, audience.Selection{SegmentID: segment.ID, Filter: subscriber.Filter{Status: subscriber.StatusBlocked}}))
	_, err = f.Audiences.ListFilter(t.Context(), peopletest.Support, peopletest.BotID, audience.Selection{Include: recent})
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err))
}

func TestWhoHadWrittenAtALaunchOutlastsLaterWrites(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id\n101")
	wrote := func(days int) audience.Definition {
		return audience.Definition{Topic: "news", Include: rules{{Kind: audience.RuleWroteWithin, Days: days}}}
	}
	random, now := rand.New(rand.NewPCG(3, 3)), f.Now()
	var writes, launches []time.Time
	write := func(after time.Duration) {
		now = now.Add(after)
		writes = append(writes, now)
		f.Exec(`UPDATE subscribers SET wrote_at = ?`, now)
	}
	for range 12 {
		for range random.IntN(8) {
			write(time.Duration(1+random.IntN(20)) * time.Hour)
		}
		now = now.Add(time.Duration(1+random.IntN(40)) * time.Hour)
		launches = append(launches, now)
		// A launch commits only once it has counted.
		for range random.IntN(4) {
			write(time.Second)
		}
		f.Exec(`UPDATE broadcasts SET launched_at = ?, audience = ? WHERE id = ?`, launches[len(launches)-1], models.JSON(wrote(1)), f.Broadcast(nil))
	}
	for range 10 {
		write(30 * time.Hour)
	}
	for _, launch := range launches {
		for days := 1; days <= 2; days++ {
			want := slices.ContainsFunc(writes, func(at time.Time) bool {
				return !at.After(launch) && launch.Sub(at) <= time.Duration(days)*24*time.Hour
			})
			assert.Equal(t, want, f.Explain(wrote(days), 101, launch).Included, "%d days before %s", days, launch)
		}
	}
	assert.LessOrEqual(t, f.Count(`subscribers, unnest(wrote_earlier)`), int64(len(launches)+1), "no more is kept than the launches need")
}
