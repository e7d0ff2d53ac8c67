package subscriber_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func TestATagHasOneForm(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"VIP": "vip", "Spring \t Sale": "spring sale", "ＶＩＰ": "vip", "Cafe\u0301": "café", "КЛИЕНТ": "клиент", "ΟΔΟΣ": "οδος",
		"İzmir": "izmir", "\u200evip\ufeff": "vip", "老\u3000客户": "老 客户", "می\u200cخرم": "می\u200cخرم", "Straße": "straße",
	} {
		for _, given := range []string{typed, want} {
			tag, err := subscriber.ParseTag("tags", given)
			require.NoError(t, err)
			assert.Equal(t, want, tag)
		}
	}
	for typed, why := range map[string]string{
		"\u200b": "empty", "a,b": "comma", "a，b": "comma", "a\x00": "not text", "\xff": "not text", strings.Repeat("я", 65): "the limit is 64",
	} {
		_, err := subscriber.ParseTag("tags", typed)
		assert.ErrorContains(t, err, why)
	}
	tags, err := subscriber.SplitTags("tags", "VIP, beta，vip,, ")
	require.NoError(t, err)
	assert.Equal(t, subscriber.Tags{"beta", "vip"}, tags)
}

func putTags(f peopletest.Fixture, chatID int64, changes subscriber.Changes) (subscriber.Tags, error) {
	result, err := f.Subscribers.Put(f.T.Context(), peopletest.Operator, peopletest.BotID, chatID, changes)
	return result.Tags, err
}

func tagWith(tags ...string) func(*subscriber.Editor) {
	return func(e *subscriber.Editor) { e.AddTags(tags) }
}

func manyTags(n int) (tags []string) {
	for i := range n {
		tags = append(tags, fmt.Sprintf("t%03d", i))
	}
	return tags
}

func TestAPutReplacesAddsAndRemovesTags(t *testing.T) {
	f := peopletest.New(t)
	var moments []time.Time
	steps := []struct {
		changes subscriber.Changes
		want    subscriber.Tags
	}{
		{subscriber.Changes{}, subscriber.Tags{}},
		{subscriber.Changes{Tags: &[]string{"VIP", "vip", `a "b" {c}\`}}, subscriber.Tags{`a "b" {c}\`, "vip"}},
		{subscriber.Changes{Language: new("de")}, subscriber.Tags{`a "b" {c}\`, "vip"}},
		{subscriber.Changes{AddTags: []string{"null"}, RemoveTags: []string{"Vip", "other"}}, subscriber.Tags{`a "b" {c}\`, "null"}},
		{subscriber.Changes{Tags: &[]string{}}, subscriber.Tags{}},
	}
	for _, step := range steps {
		tags, err := putTags(f, 11, step.changes)
		require.NoError(t, err)
		assert.Equal(t, step.want, tags)
		moments = append(moments, f.Now())
	}
	for i, step := range steps {
		var then struct {
			Tags subscriber.Tags `gorm:"serializer:json"`
		}
		require.NoError(t, f.Tx.Raw(`SELECT to_json(tags) AS tags FROM ? s`, subscriber.TableAt(moments[i])).Scan(&then).Error)
		assert.Equal(t, step.want, then.Tags, "after step %d", i)
	}
	history, err := subscriber.History(f.Tx, peopletest.BotID, 11)
	require.NoError(t, err)
	assert.Equal(t, "tag added: null, tag removed: vip", history[1].Detail().String())

	_, err = putTags(f, 11, subscriber.Changes{AddTags: []string{"a"}, RemoveTags: []string{"A"}})
	assert.ErrorContains(t, err, "both added and removed")
}

func TestAFullChatRefusesAScriptAndStillHearsThePerson(t *testing.T) {
	f := peopletest.New(t)
	_, err := putTags(f, 11, subscriber.Changes{Tags: new(manyTags(subscriber.MaxTags - 1))})
	require.NoError(t, err)
	_, err = putTags(f, 11, subscriber.Changes{AddTags: []string{"a", "b"}})
	assert.ErrorContains(t, err, "would have 101 tags")
	assert.Len(t, f.Chat(11).Tags, subscriber.MaxTags-1)

	f.Edit(11, nil, func(e *subscriber.Editor) {
		assert.False(t, e.AddTags(subscriber.Tags{"a", "b"}))
		e.Join(peopletest.News)
	})
	assert.Len(t, f.Chat(11).Tags, subscriber.MaxTags)
	assert.Equal(t, subscriber.StatusActive, f.Chat(11).Status)
}

func TestTagCountsFollowEveryChange(t *testing.T) {
	f := peopletest.New(t)
	requireCounts := func(want ...subscriber.TagCount) {
		t.Helper()
		for range 2 {
			counts, err := f.Subscribers.Tags(t.Context(), peopletest.Operator, peopletest.BotID, "")
			require.NoError(t, err)
			require.Equal(t, want, counts)
			f.Exec(`WITH ` + subscriber.FoldTotalsSQL(`true`) + ` SELECT`)
		}
		require.EqualValues(t, len(want), f.Count(`tag_counts`))
	}
	f.Exec(`INSERT INTO subscribers (bot_id, chat_id, tags) VALUES (1, 11, '{vip}'), (1, -5, '{group,vip}'), (1, -1000000000005, '{vip}')`)
	f.Exec(`UPDATE subscribers SET source = 'ad' WHERE chat_id = -5`)
	f.Edit(11, nil, tagWith("anna smith"))
	requireCounts(subscriber.TagCount{Tag: "vip", Subscribers: 3}, subscriber.TagCount{Tag: "anna smith", Subscribers: 1}, subscriber.TagCount{Tag: "group", Subscribers: 1})

	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -5, -1000000000005))
	assert.Equal(t, subscriber.Tags{"group", "vip"}, f.Chat(-1000000000005).Tags)
	assert.Equal(t, "ad", f.Chat(-1000000000005).Source)
	f.Erase(11)
	assert.Zero(t, f.Count(`(SELECT tag FROM tag_counts UNION SELECT tag FROM tag_count_changes) t WHERE tag = 'anna smith'`))
	requireCounts(subscriber.TagCount{Tag: "group", Subscribers: 1}, subscriber.TagCount{Tag: "vip", Subscribers: 1})

	found, err := f.Subscribers.Tags(t.Context(), peopletest.Operator, peopletest.BotID, "IP")
	require.NoError(t, err)
	assert.Equal(t, []subscriber.TagCount{{Tag: "vip", Subscribers: 1}}, found)
}

func TestAnErasedPersonGainsNoTag(t *testing.T) {
	f := peopletest.New(t)
	f.Erase(11)
	tags, err := putTags(f, 11, subscriber.Changes{Tags: &[]string{"vip"}})
	require.NoError(t, err)
	assert.Empty(t, tags)

	// They may write to the bot, and then have a row.
	f.Edit(11, &subscriber.Update{ID: 1, Date: f.Now().Add(time.Minute).Unix()}, tagWith("vip"))
	assert.Empty(t, f.Chat(11).Tags)
	_, err = f.Subscribers.ChangeTags(t.Context(), peopletest.Operator, peopletest.BotID, 11, []string{"vip"}, nil)
	assert.ErrorContains(t, err, "was erased")
	done, err := f.Subscribers.Retag(f.Tx, peopletest.BotID, makingVIP(f.Chat(11)))
	require.NoError(t, err)
	assert.Empty(t, done.Changes)
}

func makingVIP(chat subscriber.Subscriber) subscriber.Retagging {
	return subscriber.Retagging{TagChange: subscriber.TagChange{Add: subscriber.Tags{"vip"}}, IDs: []int64{chat.ID}}
}

func TestAnImportsUndoLeavesATagThatWasGivenAgain(t *testing.T) {
	f := peopletest.New(t)
	imp := f.Load("chat_id,tags\n11,vip\n12,vip\n13,vip\n14,vip\n15,vip\n")
	_, err := putTags(f, 12, subscriber.Changes{Tags: &[]string{"vip"}})
	require.NoError(t, err)
	_, err = f.Subscribers.ChangeTags(t.Context(), peopletest.Operator, peopletest.BotID, 13, []string{"vip"}, nil)
	require.NoError(t, err)
	f.Edit(14, nil, tagWith("vip"))
	_, err = f.Subscribers.Retag(f.Tx, peopletest.BotID, makingVIP(f.Chat(15)))
	require.NoError(t, err)

	assert.Zero(t, f.Count(`mentions WHERE fields::text LIKE '%vip%'`), "a mention outlasts an erasure")

	_, err = f.Imports.Undo(t.Context(), peopletest.Operator, imp.ID, importer.UndoRequest{})
	for worked := true; worked && err == nil; {
		worked, err = f.Imports.UndoNext(t.Context())
	}
	require.NoError(t, err)
	assert.Empty(t, f.Chat(11).Tags)
	assert.EqualValues(t, 4, f.Count(`subscribers WHERE tags = '{vip}'`))
}

func TestAnAttributeIsChangedOnlyAsItWasSeen(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(11, nil, peopletest.Join)
	ctx, people, anna := t.Context(), f.Subscribers, peopletest.Operator
	for range 2 {
		_, err := people.AddAttribute(ctx, anna, peopletest.BotID, 11, "Promo code", " secret-1 ")
		require.NoError(t, err)
	}
	_, err := people.AddAttribute(ctx, anna, peopletest.BotID, 11, "promo_code", "other")
	assert.ErrorContains(t, err, "has Promo_code already")

	anna.Seen = f.Chat(11).Attributes.Facts("Promo_code").Seen()
	chat, err := people.ChangeAttribute(ctx, anna, peopletest.BotID, 11, "Promo_code", "secret-2")
	require.NoError(t, err)
	_, err = people.ChangeAttribute(ctx, anna, peopletest.BotID, 11, "Promo_code", "secret-3")
	assert.ErrorContains(t, err, "from “secret-1” to “secret-2”")
	_, err = people.DeleteAttribute(ctx, anna, peopletest.BotID, 11, "Promo_code")
	assert.Equal(t, models.CodeConflict, models.CodeOf(err))

	anna.Seen = chat.Attributes.Facts("Promo_code").Seen()
	chat, err = people.DeleteAttribute(ctx, anna, peopletest.BotID, 11, "Promo_code")
	require.NoError(t, err)
	assert.Empty(t, chat.Attributes)
	assert.EqualValues(t, 3, f.Count(`audit_entries WHERE action = 'subscriber.attribute' AND chat_id = 11`))
	assert.Zero(t, f.Count(`audit_entries e WHERE e::text LIKE '%secret%'`), "the audit log outlasts an erasure")
	assert.EqualValues(t, 3, f.Count(`subscriber_events WHERE source = 'console' AND note = 'By operator: attributes'`))

	_, err = people.AddAttribute(ctx, anna, peopletest.BotID, 12, "plan", "pro")
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
	assert.EqualValues(t, 1, f.Count(`subscribers`))
}
