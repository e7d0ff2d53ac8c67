package audience_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
)

func TestListSearchesAndFilters(t *testing.T) {
	f := setup(t)
	f.load("chat_id,first_name,last_name,username,language\n1,Анна,Berg,a_b,ru\n2,Bo,,axb,pt-br\n3,100%,,,en\n4,Dee,,,en\n-5,Club,,,\n")
	f.edit(3, nil, func(e *audience.Editor) { e.Leave(news); e.Join(offers) })
	f.edit(4, nil, block)
	f.edit(-5, nil, leave)

	for filter, want := range map[audience.Filter][]int64{
		{}:                                    {-5, 4, 3, 2, 1},
		{Search: "анн"}:                       {1},
		{Search: "Анна b"}:                    {1},
		{Search: "b"}:                         {2, 1},
		{Search: "@A_"}:                       {1},
		{Search: "https://t.me/axb"}:          {2},
		{Search: "%"}:                         nil,
		{Search: " -5 "}:                      {-5},
		{Language: "pt"}:                      {2},
		{Topic: "offers"}:                     {3},
		{Status: audience.StatusActive}:       {3, 2, 1},
		{Status: audience.StatusBlocked}:      {4},
		{Status: audience.StatusUnsubscribed}: {-5},
		{Status: audience.StatusUnsubscribed, Topic: "news"}: {-5, 3},
	} {
		var got []int64
		for request := (models.PageRequest{Limit: 2}); ; {
			page, err := f.Subscribers(t.Context(), operator, botID, filter, request)
			require.NoError(t, err)
			for _, subscriber := range page.Items {
				got = append(got, subscriber.ChatID)
			}
			if request.After = page.Next; page.Next == "" {
				break
			}
		}
		assert.Equal(t, want, got, "%+v", filter)
	}

	totals, err := f.Totals(t.Context(), operator, botID)
	require.NoError(t, err)
	assert.Equal(t, audience.Totals{Active: 3, Unsubscribed: 1, Blocked: 1}, totals)
	_, err = f.Subscribers(t.Context(), support, botID, audience.Filter{}, models.PageRequest{})
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err))
}

func TestFindChatByIDOrUsername(t *testing.T) {
	f := setup(t)
	f.load("chat_id,username\n1,@Made_Up\n")
	for _, typed := range []string{"1", "made_up", " @MADE_UP", "t.me/made_up"} {
		chatID, err := audience.FindChat(f.tx, botID, typed)
		require.NoError(t, err)
		assert.EqualValues(t, 1, chatID, typed)
	}
	for _, typed := range []string{"made", "made%", "@"} {
		_, err := audience.FindChat(f.tx, botID, typed)
		assert.Equal(t, models.CodeNotFound, models.CodeOf(err), typed)
	}
}

func TestGrowthCountsByTheBotsDay(t *testing.T) {
	f := setup(t)
	f.exec(`UPDATE bots SET timezone = 'Asia/Tokyo'`)
	f.load("11\n12\n13\n")
	f.edit(11, nil, leave)
	f.exec(`UPDATE subscriber_events SET at = date_trunc('day', now(), 'Asia/Tokyo') - interval '2 days'
		- CASE WHEN kind = 'subscribed' THEN interval '1 minute' ELSE interval '0' END`)
	days, err := f.Growth(t.Context(), operator, botID, "news", 0)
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
	f := setup(t)
	put := func(changes audience.Changes) (audience.PutResult, error) {
		return f.Put(t.Context(), operator, botID, 1, changes)
	}

	_, err := put(audience.Changes{Topics: &[]string{"news"}})
	require.ErrorContains(t, err, "consent")
	assert.Zero(t, f.count(`subscribers`))

	_, err = put(audience.Changes{Topics: &[]string{"news", "offers"}, Consent: "Form", Language: new("pt_BR"), Attributes: audience.Attributes{"a": "1", "b": "2"}})
	require.NoError(t, err)
	f.edit(1, nil, block)
	got, err := put(audience.Changes{Topics: &[]string{"offers"}, Attributes: audience.Attributes{"a": ""}})
	require.NoError(t, err)
	assert.Equal(t, []string{"offers"}, got.Topics)
	assert.Equal(t, audience.StatusBlocked, got.Status)
	assert.Equal(t, "pt-br", got.Language)
	assert.Equal(t, audience.Attributes{"b": "2"}, got.Attributes)
}

func TestBadItemOfABatchHoldsBackNoOptOut(t *testing.T) {
	f := setup(t)
	f.load("11\n12\n")
	result, err := f.PutBatch(t.Context(), operator, botID, []audience.BatchItem{
		{ChatID: 11, Changes: audience.Changes{Topics: &[]string{}, Timezone: new("Mars/Olympus")}},
		{},
		{ChatID: 12, Changes: audience.Changes{Topics: &[]string{}}},
	})
	require.NoError(t, err)
	assert.Equal(t, 1, result.Saved)
	require.Len(t, result.Rejected, 2)
	assert.Equal(t, []string{"timezone", "chat_id"}, []string{result.Rejected[0].Field, result.Rejected[1].Field})
	assert.Equal(t, []int64{11}, f.members(everyone, f.now()))
}

func TestErasureKeepsCountsAndOutlastsImports(t *testing.T) {
	f := setup(t)
	const file = "chat_id,first_name\n11,Gone\n12,Stays\n"
	f.load(file)
	f.broadcast(map[int64]string{11: "sent", 12: "sent"})
	f.exec(`INSERT INTO deliveries (bot_id, chat_id, kind, message) VALUES (1, 11, 'direct', '{"text": "Hello Gone"}')`)
	_, err := f.Dossier(t.Context(), support, botID, 11)
	require.NoError(t, err)
	require.EqualValues(t, 1, f.count(`audit_entries WHERE chat_id = 11`))

	_, err = f.Erase(t.Context(), support, botID, 11, audience.EveryBot)
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err))
	f.erase(11)
	assert.EqualValues(t, 1, f.load(file).OptedOut)

	for _, table := range []string{"subscribers", "deliveries", "audit_entries", "imports"} {
		assert.Zero(t, f.count(table+` t WHERE t::text LIKE '%Gone%' OR to_jsonb(t) ->> 'chat_id' = '11'`), table)
	}
	assert.EqualValues(t, 1, f.count(`subscriber_events`))
	assert.EqualValues(t, 2, f.count(`deliveries WHERE status = 'sent'`))
	assert.EqualValues(t, 2, f.count(`deliveries WHERE chat_id = (1::bigint << 62) + id`))
}
