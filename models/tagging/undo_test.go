package tagging_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/models/tagging"
)

func (f fixture) undo(t tagging.Tagging) tagging.Tagging {
	f.T.Helper()
	undo, err := f.store.Undo(f.T.Context(), operator, botID, t.ID)
	require.NoError(f.T, err)
	return f.finish(undo)
}

func TestAnUndoLeavesWhatWasSetAgainSince(t *testing.T) {
	f := setup(t, 7)
	f.Exec(`UPDATE subscribers SET tags = '{old}', attributes = jsonb_build_object('n', chat_id::text)`)
	put := func(chatID int64, changes subscriber.Changes) {
		_, err := f.Subscribers.Put(t.Context(), operator, botID, chatID, changes)
		require.NoError(t, err)
	}
	mistake := f.start(tagging.Request{Add: []string{"new"}, Remove: []string{"old"}, Subscribers: 7})
	put(1, subscriber.Changes{RemoveTags: []string{"new"}})
	f.finish(mistake)

	mentions := f.Count(`mentions`)
	put(1, subscriber.Changes{Attributes: subscriber.Attributes{"plan": "pro"}})
	assert.Equal(t, mentions, f.Count(`mentions`), "a tagging has no use for those of other fields")
	put(2, subscriber.Changes{AddTags: []string{"new"}})
	put(3, subscriber.Changes{RemoveTags: []string{"old"}})
	put(4, subscriber.Changes{Tags: &[]string{"new"}})
	fifth := audience.Selection{Include: []audience.Rule{{Kind: audience.RuleAttribute, Attribute: "n", Values: []string{"5"}}}}
	f.finish(f.start(tagging.Request{Selection: fifth, Add: []string{"new"}, Subscribers: 1}))
	_, err := subscriber.PruneMentions(f.Tx)
	require.NoError(t, err)
	f.Load("chat_id,tags\n6,new\n")
	_, err = f.Imports.Undo(t.Context(), operator, f.Load("chat_id,tags\n7,new\n").ID, importer.UndoRequest{})
	for worked := true; worked && err == nil; {
		worked, err = f.Imports.UndoNext(t.Context())
	}
	require.NoError(t, err)

	assert.EqualValues(t, 6, f.undo(mistake).Changed)
	for chatID, tags := range map[int64]string{1: "old", 2: "new, old", 3: "", 4: "new", 5: "new, old", 6: "new, old", 7: "old"} {
		assert.Equal(t, tags, f.Chat(chatID).Tags.String(), "chat %d", chatID)
	}
}

func TestChangesAreUndoneOneAfterTheOther(t *testing.T) {
	f := setup(t, 2)
	imp := f.Load("chat_id,tags\n1,filed\n")
	adding := f.start(tagging.Request{Add: []string{"vip"}, Subscribers: 2})
	removing := f.finish(f.start(tagging.Request{Remove: []string{"vip", "filed"}, Subscribers: 2}))
	f.undo(removing)
	assert.EqualValues(t, 2, f.having("vip"))
	undo := f.undo(adding)
	assert.Zero(t, f.having("vip"))
	f.undo(undo)
	assert.EqualValues(t, 2, f.having("vip"))

	_, err := f.Imports.Undo(t.Context(), operator, imp.ID, importer.UndoRequest{})
	for worked := true; worked && err == nil; {
		worked, err = f.Imports.UndoNext(t.Context())
	}
	require.NoError(t, err)
	assert.Zero(t, f.having("filed"))
}
