package audience_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

type rules = []audience.Rule

func TestEstimateCopyAndExplanationAgree(t *testing.T) {
	t.Run("InASmallTopic", func(t *testing.T) { testAgreement(t, 0) })
	t.Run("InATopicThatIsScanned", func(t *testing.T) { testAgreement(t, audience.SmallTopic) })
}

// testAgreement tries each kind of rule on a topic that some more people have left.
func testAgreement(t *testing.T, leavers int) {
	f := peopletest.New(t)
	f.Exec(`INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 1, -n, false FROM generate_series(1, ?::integer) n`, leavers)
	f.Load("chat_id,language,plan,first_name\n1,pt,Pro,\n2,pt-BR,free,Ana\n3,en,,\n4,,pro,\n-5,pl,,\n6,en,pro,\n7,en,pro,\n")
	f.Edit(6, nil, peopletest.Leave)
	f.Edit(7, nil, peopletest.Block)
	f.Edit(3, nil, func(e *subscriber.Editor) { e.Join(peopletest.Offers) })
	f.Edit(8, nil, func(e *subscriber.Editor) { e.Join(peopletest.Offers) })
	earlier := f.Broadcast(map[int64]string{1: "sent", 2: "failed", 3: "unknown", 4: "pending"})
	yesterday, inTwoDays := time.Now().AddDate(0, 0, -1).Format(time.DateOnly), time.Now().AddDate(0, 0, 2).Format(time.DateOnly)

	for name, test := range map[string]struct {
		audience.Definition
		want []int64
	}{
		"OnlyReachableConsent":     {audience.Definition{}, []int64{1, 2, 3, 4, -5}},
		"LanguageHasItsRegions":    {audience.Definition{Languages: []string{"PT"}}, []int64{1, 2}},
		"RegionIsNotTheLanguage":   {audience.Definition{Languages: []string{"pt_BR", "en"}}, []int64{2, 3}},
		"ChatType":                 {audience.Definition{Include: rules{{Kind: audience.RuleChatType, Values: []string{"group"}}}}, []int64{-5}},
		"AttributeInAnyCase":       {audience.Definition{Include: rules{{Kind: audience.RuleAttribute, Attribute: "plan", Values: []string{"PRO"}}}}, []int64{1, 4}},
		"ExcludeKeepsThoseWithout": {audience.Definition{Exclude: rules{{Kind: audience.RuleAttribute, Attribute: "plan", Values: []string{"pro"}}}}, []int64{2, 3, -5}},
		"AttributeWithAnyValue":    {audience.Definition{Include: rules{{Kind: audience.RuleAttribute, Attribute: "plan"}}}, []int64{1, 2, 4}},
		"OtherTopicNeedsThisOne":   {audience.Definition{Include: rules{{Kind: audience.RuleTopic, Values: []string{"offers"}}}}, []int64{3}},
		"JoinedWithin":             {audience.Definition{Include: rules{{Kind: audience.RuleJoinedSince, Date: yesterday}, {Kind: audience.RuleJoinedBefore, Date: inTwoDays}}}, []int64{1, 2, 3, 4, -5}},
		"JoinedEarlier":            {audience.Definition{Include: rules{{Kind: audience.RuleJoinedBefore, Date: "2020-01-01"}}}, []int64{}},
		"OnlySentIsReceived":       {audience.Definition{Include: rules{{Kind: audience.RuleReceived, BroadcastID: earlier}}}, []int64{1}},
		"ExcludeCoversDoubt":       {audience.Definition{Exclude: rules{{Kind: audience.RuleReceived, BroadcastID: earlier}}}, []int64{2, -5}},
		"ExcludeNotReceived":       {audience.Definition{Exclude: rules{{Kind: audience.RuleNotReceived, BroadcastID: earlier}}}, []int64{1}},
		"HasAName":                 {audience.Definition{Include: rules{{Kind: audience.RuleProfile, Values: []string{"username", "first_name"}}}}, []int64{2}},
		"NotReceived":              {audience.Definition{Include: rules{{Kind: audience.RuleNotReceived, BroadcastID: earlier}}}, []int64{2, -5}},
	} {
		t.Run(name, func(t *testing.T) {
			f := f
			f.T, test.Topic = t, "news"
			d, err := audience.Resolve(f.Tx, account.Sluice(), peopletest.BotID, test.Definition)
			require.NoError(t, err)
			now := f.Now()
			assert.Equal(t, test.want, f.Members(d, now))
			samples, err := audience.RecipientsBetween(f.Tx, peopletest.BotID, d, 1, 100)
			require.NoError(t, err)
			assert.Len(t, samples, len(test.want))

			estimate, err := audience.Count(f.Tx, peopletest.BotID, d)
			require.NoError(t, err)
			assert.Len(t, test.want, int(estimate.Recipients))
			accounted := estimate.Recipients
			for _, group := range estimate.LeftOut {
				accounted += group.Chats
			}
			assert.EqualValues(t, 7+leavers, accounted)

			for _, chatID := range []int64{1, 2, 3, 4, -5, 6, 7, 8, 9} {
				assert.Equal(t, slices.Contains(test.want, chatID), f.Explain(d, chatID, now).Included, "chat %d", chatID)
			}
		})
	}
}

func TestReceivedFollowsMovesAndCopiesStillToCome(t *testing.T) {
	f := peopletest.New(t)
	f.Load("-11\n12\n13\n14\n")
	earlier := f.Broadcast(map[int64]string{-11: "sent", 12: "failed", 13: "failed"})
	f.Exec(`UPDATE deliveries SET may_have_arrived = true WHERE chat_id = 13`)
	f.Exec(`UPDATE broadcasts SET copy_cursor = ?`, f.Chat(13).ID)
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -11, -10011))

	missed := audience.Definition{Topic: "news", Include: rules{{Kind: audience.RuleNotReceived, BroadcastID: earlier}}}
	assert.Equal(t, []int64{12}, f.Members(missed, f.Now()))
	estimate, err := audience.Count(f.Tx, peopletest.BotID, missed)
	require.NoError(t, err)
	assert.EqualValues(t, 1, estimate.Recipients)
}

func TestEachRuleIsCountedWhateverTheOthersSay(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,language,city\n1,ru,Москва\n2,ru,МОСКВА\n3,zh-hans-cn,Berlin\n4,zh-hant,\n5,ru,Москва\n6,ru,Москва\n")
	f.Edit(2, nil, func(e *subscriber.Editor) { e.Join(peopletest.Offers) })
	f.Edit(5, nil, peopletest.Block)
	f.Edit(6, nil, peopletest.Leave)
	city := func(values ...string) audience.Rule {
		return audience.Rule{Kind: audience.RuleAttribute, Attribute: "city", Values: values}
	}

	counted, err := f.Audiences.Estimate(t.Context(), peopletest.Operator, peopletest.BotID, audience.Definition{
		Topic:   "news",
		Include: rules{city(), city("москва", "berlin"), city("москва"), city("москва")},
		Exclude: rules{{Kind: audience.RuleTopic, Values: []string{"Offers"}}, {Kind: audience.RuleLanguage, Values: []string{"zh-hans"}}, city("Paris")},
	})
	require.NoError(t, err)
	var meeting, leftOut []int64
	for _, rule := range slices.Concat(counted.Rules.Include, counted.Rules.Exclude) {
		meeting = append(meeting, rule.Chats)
	}
	for _, reason := range counted.LeftOut {
		leftOut = append(leftOut, reason.Chats)
	}
	assert.Equal(t, []int64{3, 3, 2, 2, 1, 1, 0}, meeting)
	assert.Equal(t, []int64{1, 1, 1, 1, 1}, leftOut, "6, 5, 4, 3 and 2, each for a reason of its own")
	assert.EqualValues(t, 1, counted.Recipients)
}

func TestCopyLeavesOutWhoCameAfterTheLaunch(t *testing.T) {
	f := peopletest.New(t)
	f.Load("11\n12\n13\n")
	f.Edit(12, nil, peopletest.Block)
	launch := f.Now()
	f.Edit(12, nil, peopletest.Unblock)
	f.Edit(13, nil, peopletest.Leave)
	f.Edit(13, nil, peopletest.Join)
	f.Edit(14, nil, peopletest.Join)
	f.Edit(11, nil, peopletest.Join)

	assert.Equal(t, []int64{11}, f.Members(peopletest.Everyone, launch))
}

func TestExplanationStaysTrueAfterThePersonChanges(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,language,plan\n1,en,pro\n2,de,pro\n3,en,free\n4,en,pro\n5,en,pro\n")
	f.Edit(4, nil, peopletest.Leave)
	f.Edit(5, nil, peopletest.Block)
	launch := f.Now()
	d := audience.Definition{Topic: "news", Languages: []string{"en"}, Include: rules{{Kind: audience.RuleAttribute, Attribute: "plan", Values: []string{"pro"}}}}

	f.Load("chat_id,language,plan\n1,ja,free\n2,en,pro\n3,en,pro\n6,en,pro\n")
	f.Edit(1, nil, func(e *subscriber.Editor) { e.ChooseLanguage("ru"); e.LeaveAll() })
	f.Edit(4, nil, peopletest.Join)
	f.Edit(5, nil, peopletest.Unblock)

	assert.True(t, f.Explain(d, 1, launch).Included)
	for chatID, want := range map[int64]audience.Cause{
		2: audience.CauseLanguage, 3: audience.CauseSegment, 4: audience.CauseUnsubscribed,
		5: audience.CauseBlocked, 6: audience.CauseNotSubscribed, 7: audience.CauseStranger,
	} {
		assert.Equal(t, want, f.Explain(d, chatID, launch).Cause, "chat %d", chatID)
	}
	assert.Equal(t, "de", f.Explain(d, 2, launch).Language)
	assert.True(t, f.Explain(d, 5, launch).Since.Before(launch))
	assert.Equal(t, []int64{2, 3, 4, 5, 6}, f.Members(d, f.Now()))
}

func TestResolveRefusesWhatCouldWidenAnAudience(t *testing.T) {
	f := peopletest.New(t)
	pruned, draft := f.Broadcast(nil), f.Broadcast(nil)
	f.Exec(`UPDATE broadcasts SET pruned = true WHERE id = ?`, pruned)
	f.Exec(`UPDATE broadcasts SET status = 'draft', launched_at = NULL WHERE id = ?`, draft)
	with := func(rule audience.Rule) audience.Definition {
		return audience.Definition{Topic: "news", Exclude: rules{rule}}
	}

	for want, d := range map[string]audience.Definition{
		"Choose a topic":       {Topic: " "},
		`no topic "nwes"`:      {Topic: "nwes"},
		"not a language":       {Topic: "news", Languages: []string{""}},
		"no segment 9":         {SegmentID: 9},
		"not a kind of rule":   with(audience.Rule{}),
		"at least one value":   with(audience.Rule{Kind: audience.RuleLanguage}),
		"not a chat type":      with(audience.Rule{Kind: audience.RuleChatType, Values: []string{"supergroup"}}),
		"needs a date":         with(audience.Rule{Kind: audience.RuleJoinedSince, Date: "01/02/2026"}),
		"Choose the attribute": with(audience.Rule{Kind: audience.RuleAttribute}),
		"is no broadcast 999":  with(audience.Rule{Kind: audience.RuleReceived, BroadcastID: 999}),
		"were pruned":          with(audience.Rule{Kind: audience.RuleReceived, BroadcastID: pruned}),
		"has not started":      with(audience.Rule{Kind: audience.RuleReceived, BroadcastID: draft}),
	} {
		_, err := audience.Resolve(f.Tx, account.Sluice(), peopletest.BotID, d)
		require.ErrorContains(t, err, want)
		assert.Equal(t, models.CodeInvalid, models.CodeOf(err), want)
	}
	_, err := audience.Count(f.Tx, peopletest.BotID, with(audience.Rule{Kind: audience.RuleReceived, BroadcastID: pruned}))
	require.ErrorContains(t, err, "were pruned", "a definition that was resolved before the pruning")
}

func TestResolvedSegmentIsFrozenAndOnlyNarrowed(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,language\n1,en\n2,de\n3,ja\n")
	segment, err := f.Audiences.SaveSegment(t.Context(), peopletest.Operator, peopletest.BotID, 0, "Europe", audience.Definition{Topic: "news", Languages: []string{"en", "de"}})
	require.NoError(t, err)
	d, err := audience.Resolve(f.Tx, account.Sluice(), peopletest.BotID, audience.Definition{SegmentID: segment.ID, Languages: []string{"de", "ja"}})
	require.NoError(t, err)

	_, err = f.Audiences.SaveSegment(t.Context(), peopletest.Operator, peopletest.BotID, 0, "Europe", peopletest.Everyone)
	assert.Equal(t, models.CodeConflict, models.CodeOf(err))
	require.NoError(t, f.Audiences.DeleteSegment(t.Context(), peopletest.Operator, peopletest.BotID, segment.ID))

	again, err := audience.Resolve(f.Tx, account.Sluice(), peopletest.BotID, d)
	require.NoError(t, err)
	assert.Equal(t, d, again)
	assert.Equal(t, []int64{2}, f.Members(d, f.Now()))
}

func TestCountLeavesNoPlannerOptionInItsTransaction(t *testing.T) {
	f := peopletest.New(t)
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		f.Tx = tx
		const options = `pg_settings WHERE source = 'session'`
		before := f.Count(options)
		_, err := audience.Count(tx, peopletest.BotID, peopletest.Everyone)
		assert.Equal(t, before, f.Count(options))
		return err
	}))
}

func TestCountByLanguageAndZone(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,language,timezone,city\n1,en,Asia/Tokyo,Kyoto\n2,en,,\n3,ja,Asia/Tokyo,\n")
	estimate, err := audience.Count(f.Tx, peopletest.BotID, peopletest.Everyone)
	require.NoError(t, err)
	assert.Equal(t, []audience.LanguageCount{{Language: "en", Recipients: 2}, {Language: "ja", Recipients: 1}}, estimate.ByLanguage)
	assert.Equal(t, []audience.ZoneCount{{Timezone: "Asia/Tokyo", Recipients: 2}, {Recipients: 1}}, estimate.ByZone)
}
