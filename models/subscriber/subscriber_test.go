package subscriber_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func TestListSearchesAndFilters(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,first_name,last_name,username,language\n1,Анна,Berg,a_b,ru\n2,Bo,,axb,pt-br\n3,100%,,,en\n4,Dee,,,en\n-5,Club,,,\n")
	f.Edit(3, nil, func(e *subscriber.Editor) { e.Leave(peopletest.News); e.Join(peopletest.Offers) })
	f.Edit(4, nil, peopletest.Block)
	f.Edit(-5, nil, peopletest.Leave)

	for filter, want := range map[subscriber.Filter][]int64{
		{}:                                      {-5, 4, 3, 2, 1},
		{Search: "анн"}:                         {1},
		{Search: "Анна b"}:                      {1},
		{Search: "b"}:                           {2, 1},
		{Search: "@A_"}:                         {1},
		{Search: "https://t.me/axb"}:            {2},
		{Search: "%"}:                           nil,
		{Search: " -5 "}:                        {-5},
		{Language: "pt"}:                        {2},
		{Topic: "offers"}:                       {3},
		{Status: subscriber.StatusActive}:       {3, 2, 1},
		{Status: subscriber.StatusBlocked}:      {4},
		{Status: subscriber.StatusUnsubscribed}: {-5},
		{Status: subscriber.StatusUnsubscribed, Topic: "news"}: {-5, 3},
	} {
		var got []int64
		for request := (models.PageRequest{Limit: 2}); ; {
			page, err := f.Subscribers.List(t.Context(), peopletest.Operator, peopletest.BotID, filter, request)
			require.NoError(t, err)
			for _, person := range page.Items {
				got = append(got, person.ChatID)
			}
			if request.After = page.Next; page.Next == "" {
				break
			}
		}
		assert.Equal(t, want, got, "%+v", filter)
	}

	totals, err := f.Subscribers.Totals(t.Context(), peopletest.Operator, peopletest.BotID)
	require.NoError(t, err)
	assert.Equal(t, subscriber.Totals{Active: 3, Unsubscribed: 1, Left: 1, Blocked: 1}, totals)
	_, err = f.Subscribers.List(t.Context(), peopletest.Support, peopletest.BotID, subscriber.Filter{}, models.PageRequest{})
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err))
}

func TestFindChatByIDOrUsername(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,username\n1,@Made_Up\n")
	for _, typed := range []string{"1", "made_up", " @MADE_UP", "t.me/made_up"} {
		chatID, err := subscriber.FindChat(f.Tx, peopletest.BotID, typed)
		require.NoError(t, err)
		assert.EqualValues(t, 1, chatID, typed)
	}
	for _, typed := range []string{"made", "made%", "@"} {
		_, err := subscriber.FindChat(f.Tx, peopletest.BotID, typed)
		assert.Equal(t, models.CodeNotFound, models.CodeOf(err), typed)
	}
}

func TestGrowthCountsByTheBotsDay(t *testing.T) {
	f := peopletest.New(t)
	f.Exec(`UPDATE bots SET timezone = 'Asia/Tokyo'`)
	f.Load("11\n12\n13\n")
	f.Edit(11, nil, peopletest.Leave)
	f.Exec(`UPDATE subscriber_events SET at = date_trunc('day', now(), 'Asia/Tokyo') - interval '2 days'
		- CASE WHEN kind = 'subscribed' THEN interval '1 minute' ELSE interval '0' END`)
	days, err := f.Subscribers.Growth(t.Context(), peopletest.Operator, peopletest.BotID, "news", 0)
	require.NoError(t, err)
	require.Len(t, days, 30)
	for i, day := range days[:29] {
		if day.Imported > 0 {
			assert.Equal(t, []int64{3, 0, 0, 1}, []int64{day.Imported, day.Leaves, days[i+1].Imported, days[i+1].Leaves})
			return
		}
	}
	t.Fatal("no day has the joins")
}

func TestPutNeedsConsentAndKeepsABlock(t *testing.T) {
	f := peopletest.New(t)
	put := func(changes subscriber.Changes) (subscriber.PutResult, error) {
		return f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, 1, changes)
	}

	_, err := put(subscriber.Changes{Topics: &[]string{"news"}})
	require.ErrorContains(t, err, "consent")
	assert.Zero(t, f.Count(`subscribers`))

	_, err = put(subscriber.Changes{Topics: &[]string{"news", "offers"}, Consent: "Form", Language: new("pt_BR"), Attributes: subscriber.Attributes{"a": "1", "b": "2"}})
	require.NoError(t, err)
	f.Edit(1, nil, peopletest.Block)
	got, err := put(subscriber.Changes{Topics: &[]string{"offers"}, Attributes: subscriber.Attributes{"a": ""}})
	require.NoError(t, err)
	assert.Equal(t, []string{"offers"}, got.Topics)
	assert.Equal(t, subscriber.StatusBlocked, got.Status)
	assert.Equal(t, "pt-br", got.Language)
	assert.Equal(t, subscriber.Attributes{"b": "2"}, got.Attributes)
}

func TestBadItemOfABatchHoldsBackNoOptOut(t *testing.T) {
	f := peopletest.New(t)
	f.Load("11\n12\n")
	result, err := f.Subscribers.PutBatch(t.Context(), peopletest.Operator, peopletest.BotID, batch{
		{ChatID: 11, Changes: subscriber.Changes{Topics: &[]string{}, Timezone: new("Mars/Olympus")}},
		{},
		{ChatID: 12, Changes: subscriber.Changes{Topics: &[]string{}}},
	})
	require.NoError(t, err)
	assert.Equal(t, 1, result.Saved)
	require.Len(t, result.Rejected, 2)
	assert.Equal(t, []string{"timezone", "chat_id"}, []string{result.Rejected[0].Field, result.Rejected[1].Field})
	assert.Equal(t, []int64{11}, f.Members(peopletest.Everyone, f.Now()))
}

func TestErasureKeepsCountsAndOutlastsImports(t *testing.T) {
	f := peopletest.New(t)
	const file = "chat_id,first_name\n11,Gone\n12,Stays\n"
	f.Load(file)
	f.Broadcast(map[int64]string{11: "sent", 12: "sent"})
	f.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, message) VALUES (1, 11, 'direct', '{"text": "Hello Gone"}')`)
	_, err := f.Subscribers.Record(t.Context(), peopletest.Support, peopletest.BotID, 11)
	require.NoError(t, err)
	require.EqualValues(t, 1, f.Count(`audit_entries WHERE chat_id = 11`))

	_, err = f.Subscribers.Erase(t.Context(), peopletest.Support, peopletest.BotID, 11, subscriber.EveryBot)
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err))
	f.Erase(11)
	assert.EqualValues(t, 1, f.Load(file).OptedOut)

	for _, table := range []string{"subscribers", "deliveries", "audit_entries", "imports"} {
		assert.Zero(t, f.Count(table+` t WHERE t::text LIKE '%Gone%' OR to_jsonb(t) ->> 'chat_id' = '11'`), table)
	}
	assert.EqualValues(t, 1, f.Count(`subscriber_events`))
	assert.EqualValues(t, 2, f.Count(`deliveries WHERE status = 'sent'`))
	assert.EqualValues(t, 2, f.Count(`deliveries WHERE chat_id = (1::bigint << 62) + id`))
}

type batch []subscriber.BatchItem

func (b batch) Len() int { return len(b) }

func (b batch) Item(index int) (subscriber.BatchItem, error) { return b[index], nil }
