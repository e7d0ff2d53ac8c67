package audience_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
)

type rules = []audience.Rule

func TestEstimateCopyAndExplanationAgree(t *testing.T) {
	f := setup(t)
	f.load("chat_id,language,plan,first_name\n1,pt,Pro,\n2,pt-BR,free,Ana\n3,en,,\n4,,pro,\n-5,pl,,\n6,en,pro,\n7,en,pro,\n")
	f.edit(6, nil, leave)
	f.edit(7, nil, block)
	f.edit(3, nil, func(e *audience.Editor) { e.Join(offers) })
	f.edit(8, nil, func(e *audience.Editor) { e.Join(offers) })
	earlier := f.broadcast(map[int64]string{1: "sent", 2: "failed", 3: "unknown", 4: "pending"})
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
			f.t, test.Topic = t, "news"
			d, err := audience.Resolve(f.tx, botID, test.Definition)
			require.NoError(t, err)
			now := f.now()
			assert.Equal(t, test.want, f.members(d, now))

			estimate, err := audience.Count(f.tx, botID, d)
			require.NoError(t, err)
			assert.Len(t, test.want, int(estimate.Recipients))
			accounted := estimate.Recipients
			for _, group := range estimate.LeftOut {
				accounted += group.Chats
			}
			assert.EqualValues(t, 7, accounted)

			for _, chatID := range []int64{1, 2, 3, 4, -5, 6, 7, 8, 9} {
				assert.Equal(t, slices.Contains(test.want, chatID), f.explain(d, chatID, now).Included, "chat %d", chatID)
			}
		})
	}
}

func TestReceivedFollowsMovesAndCopiesStillToCome(t *testing.T) {
	f := setup(t)
	f.load("-11\n12\n13\n14\n")
	earlier := f.broadcast(map[int64]string{-11: "sent", 12: "failed", 13: "failed"})
	f.exec(`UPDATE deliveries SET may_have_arrived = true WHERE chat_id = 13`)
	f.exec(`UPDATE broadcasts SET copy_cursor = ?`, f.chat(13).ID)
	require.NoError(t, audience.MoveChat(f.tx, botID, -11, -10011))

	missed := audience.Definition{Topic: "news", Include: rules{{Kind: audience.RuleNotReceived, BroadcastID: earlier}}}
	assert.Equal(t, []int64{12}, f.members(missed, f.now()))
}

func TestCopyLeavesOutWhoCameAfterTheLaunch(t *testing.T) {
	f := setup(t)
	f.load("11\n12\n13\n")
	f.edit(12, nil, block)
	launch := f.now()
	f.edit(12, nil, unblock)
	f.edit(13, nil, leave)
	f.edit(13, nil, join)
	f.edit(14, nil, join)
	f.edit(11, nil, join)

	assert.Equal(t, []int64{11}, f.members(everyone, launch))
}

func TestExplanationStaysTrueAfterThePersonChanges(t *testing.T) {
	f := setup(t)
	f.load("chat_id,language,plan\n1,en,pro\n2,de,pro\n3,en,free\n4,en,pro\n5,en,pro\n")
	f.edit(4, nil, leave)
	f.edit(5, nil, block)
	launch := f.now()
	d := audience.Definition{Topic: "news", Languages: []string{"en"}, Include: rules{{Kind: audience.RuleAttribute, Attribute: "plan", Values: []string{"pro"}}}}

	f.load("chat_id,language,plan\n1,ja,free\n2,en,pro\n3,en,pro\n6,en,pro\n")
	f.edit(1, nil, func(e *audience.Editor) { e.ChooseLanguage("ru"); e.LeaveAll() })
	f.edit(4, nil, join)
	f.edit(5, nil, unblock)

	assert.True(t, f.explain(d, 1, launch).Included)
	for chatID, want := range map[int64]audience.Cause{
		2: audience.CauseLanguage, 3: audience.CauseSegment, 4: audience.CauseUnsubscribed,
		5: audience.CauseBlocked, 6: audience.CauseNotSubscribed, 7: audience.CauseStranger,
	} {
		assert.Equal(t, want, f.explain(d, chatID, launch).Cause, "chat %d", chatID)
	}
	assert.Equal(t, "de", f.explain(d, 2, launch).Language)
	assert.True(t, f.explain(d, 5, launch).Since.Before(launch))
	assert.Equal(t, []int64{2, 3, 4, 5, 6}, f.members(d, f.now()))
}

func TestResolveRefusesWhatCouldWidenAnAudience(t *testing.T) {
	f := setup(t)
	pruned, draft := f.broadcast(nil), f.broadcast(nil)
	f.exec(`UPDATE broadcasts SET pruned = true WHERE id = ?`, pruned)
	f.exec(`UPDATE broadcasts SET status = 'draft', launched_at = NULL WHERE id = ?`, draft)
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
		"has no broadcast 999": with(audience.Rule{Kind: audience.RuleReceived, BroadcastID: 999}),
		"were pruned":          with(audience.Rule{Kind: audience.RuleReceived, BroadcastID: pruned}),
		"has not started":      with(audience.Rule{Kind: audience.RuleReceived, BroadcastID: draft}),
	} {
		_, err := audience.Resolve(f.tx, botID, d)
		require.ErrorContains(t, err, want)
		assert.Equal(t, models.CodeInvalid, models.CodeOf(err), want)
	}
	_, err := audience.Count(f.tx, botID, with(audience.Rule{Kind: audience.RuleReceived, BroadcastID: pruned}))
	require.ErrorContains(t, err, "were pruned", "a definition that was resolved before the pruning")
}

func TestResolvedSegmentIsFrozenAndOnlyNarrowed(t *testing.T) {
	f := setup(t)
	f.load("chat_id,language\n1,en\n2,de\n3,ja\n")
	segment, err := f.SaveSegment(t.Context(), operator, botID, 0, "Europe", audience.Definition{Topic: "news", Languages: []string{"en", "de"}})
	require.NoError(t, err)
	d, err := audience.Resolve(f.tx, botID, audience.Definition{SegmentID: segment.ID, Languages: []string{"de", "ja"}})
	require.NoError(t, err)

	_, err = f.SaveSegment(t.Context(), operator, botID, 0, "Europe", everyone)
	assert.Equal(t, models.CodeConflict, models.CodeOf(err))
	require.NoError(t, f.DeleteSegment(t.Context(), operator, botID, segment.ID))

	again, err := audience.Resolve(f.tx, botID, d)
	require.NoError(t, err)
	assert.Equal(t, d, again)
	assert.Equal(t, []int64{2}, f.members(d, f.now()))
}

func TestCountByLanguageAndZone(t *testing.T) {
	f := setup(t)
	f.load("chat_id,language,timezone,city\n1,en,Asia/Tokyo,Kyoto\n2,en,,\n3,ja,Asia/Tokyo,\n")
	estimate, err := audience.Count(f.tx, botID, everyone)
	require.NoError(t, err)
	assert.Equal(t, []audience.LanguageCount{{Language: "en", Recipients: 2}, {Language: "ja", Recipients: 1}}, estimate.ByLanguage)
	assert.Equal(t, []audience.ZoneCount{{Timezone: "Asia/Tokyo", Recipients: 2}, {Recipients: 1}}, estimate.ByZone)
}
