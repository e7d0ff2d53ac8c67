package tagging_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/models/tagging"
)

const botID = peopletest.BotID

var operator = peopletest.Operator

type fixture struct {
	peopletest.Fixture
	store *tagging.Store
}

// setup has the chats 1 to n, of which a part holds 500.
func setup(t *testing.T, n int) fixture {
	f := peopletest.New(t)
	f.Exec(`INSERT INTO subscribers (bot_id, chat_id) SELECT 1, generate_series(1, ?::int)`, n)
	return fixture{f, tagging.NewStore(f.DB, f.Subscribers)}
}

func (f fixture) start(r tagging.Request) tagging.Tagging {
	f.T.Helper()
	started, err := f.store.Start(f.T.Context(), operator, botID, r)
	require.NoError(f.T, err)
	return started
}

func (f fixture) step() tagging.Progress {
	f.T.Helper()
	progress, err := f.store.Step(f.T.Context())
	require.NoError(f.T, err)
	return progress
}

func (f fixture) finish(t tagging.Tagging) tagging.Tagging {
	f.T.Helper()
	for f.step() == tagging.Worked {
	}
	t, err := f.store.Get(f.T.Context(), operator, botID, t.ID)
	require.NoError(f.T, err)
	return t
}

func (f fixture) having(tag string) int64 {
	return f.Count(`subscribers WHERE '` + tag + `' = ANY(tags)`)
}

func tagged(tag string) []audience.Rule {
	return []audience.Rule{{Kind: audience.RuleTag, Values: []string{tag}}}
}

func TestItIsForThoseWhoMatchedWhenItWasConfirmed(t *testing.T) {
	f := setup(t, 600)
	f.Exec(`UPDATE subscribers SET tags = '{vip}' WHERE chat_id <= 50`)
	f.Exec(`UPDATE subscribers SET tags = ARRAY(SELECT generate_series(100, 199)::text) WHERE chat_id = 51`)
	request := tagging.Request{Selection: audience.Selection{Exclude: tagged("vip")}, Add: []string{"VIP"}, Subscribers: 540}
	_, err := f.store.Start(t.Context(), operator, botID, request)
	assert.ErrorContains(t, err, "confirmed 540 subscribers, and there are 550 now")
	require.Equal(t, tagging.Idle, f.step())

	request.Subscribers = 548
	started, before := f.start(request), f.Chat(60)
	then := f.Now()
	f.Edit(601, nil, peopletest.Join)
	f.Edit(1, nil, func(e *subscriber.Editor) { e.RemoveTags(subscriber.Tags{"vip"}) })
	f.Erase(600)
	done := f.finish(started)
	assert.Equal(t, tagging.Done, done.Status)
	assert.Equal(t, []int64{550, 550, 548, 1}, []int64{done.Subscribers, done.Processed, done.Changed, done.NoRoom})
	assert.EqualValues(t, 49+548, f.having("vip"))
	assert.Empty(t, f.Chat(1).Tags)
	assert.Empty(t, f.Chat(601).Tags)

	assert.True(t, f.Chat(60).UpdatedAt.After(before.UpdatedAt))
	history, err := subscriber.History(f.Tx, botID, 60)
	require.NoError(t, err)
	assert.Equal(t, "By operator: tag added: vip", history[0].Detail().String())
	var hadIt int64
	require.NoError(t, f.Tx.Raw(`SELECT count(*) FROM ? s WHERE 'vip' = ANY(tags)`, subscriber.TableAt(then)).Scan(&hadIt).Error)
	assert.EqualValues(t, 50, hadIt, "Look up reads the tags of that moment")
}

func TestADoubleClickAndTwoProcessesTagEachChatOnce(t *testing.T) {
	f := setup(t, 1100)
	request := tagging.Request{Add: []string{"vip"}, Subscribers: 1100, Key: "once"}
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			_, err := f.store.Start(t.Context(), operator, botID, request)
			for progress := tagging.Worked; err == nil && progress != tagging.Idle; {
				progress, err = f.store.Step(t.Context())
			}
			assert.NoError(t, err)
		})
	}
	both.Wait()
	assert.EqualValues(t, 1, f.Count(`taggings`))
	assert.EqualValues(t, 1, f.Count(`taggings WHERE processed = 1100 AND changed = 1100`))
	assert.EqualValues(t, 1100, f.Count(`subscriber_events`))

	request.Add = []string{"other"}
	_, err := f.store.Start(t.Context(), operator, botID, request)
	assert.ErrorContains(t, err, "used for another change")
}

func TestAnUndoTakesBackOnlyWhatWasChanged(t *testing.T) {
	f := setup(t, 600)
	f.Exec(`UPDATE subscribers SET tags = (CASE chat_id % 4 WHEN 0 THEN '{new}' WHEN 1 THEN '{old}' WHEN 2 THEN '{new,old}' ELSE '{}' END)::text[]`)
	f.Exec(`CREATE TABLE before AS SELECT id, tags FROM subscribers`)
	started := f.start(tagging.Request{Add: []string{"new"}, Remove: []string{"old"}, Subscribers: 600})
	require.Equal(t, tagging.Worked, f.step())
	_, err := f.store.Undo(t.Context(), operator, botID, started.ID)
	assert.ErrorContains(t, err, "still running")

	stopped, err := f.store.Cancel(t.Context(), operator, botID, started.ID)
	require.NoError(t, err)
	assert.Equal(t, stopped, f.finish(stopped))
	assert.EqualValues(t, 375, stopped.Changed)
	assert.EqualValues(t, 50, f.having("old"))

	undo := func() tagging.Tagging {
		undo, err := f.store.Undo(t.Context(), operator, botID, started.ID)
		require.NoError(t, err)
		return undo
	}
	_, err = f.store.Cancel(t.Context(), operator, botID, undo().ID)
	require.NoError(t, err)
	again := undo()
	require.Equal(t, again.ID, undo().ID, "an undo that was stopped can be asked for again, and runs once")
	assert.Equal(t, tagging.Done, f.finish(undo()).Status)
	assert.Zero(t, f.Count(`subscribers s JOIN before b USING (id) WHERE s.tags <> b.tags`))

	f.Exec(`UPDATE taggings SET finished_at = finished_at - interval '31 days' WHERE id = ?`, started.ID)
	_, err = f.store.Prune(t.Context())
	require.NoError(t, err)
	assert.EqualValues(t, 2, f.Count(`taggings`))
}

func TestItKeepsItsOrderAndGivesWay(t *testing.T) {
	f := setup(t, 3)
	adding := f.start(tagging.Request{Add: []string{"vip"}, Subscribers: 3})
	assert.True(t, f.start(tagging.Request{Remove: []string{"vip"}, Subscribers: 3}).Waiting)
	_, err := f.store.Start(t.Context(), operator, botID, tagging.Request{Selection: audience.Selection{Exclude: []audience.Rule{{Kind: audience.RuleAny, Rules: append(tagged("other"), tagged("vip")...)}}}, Add: []string{"x"}, Subscribers: 3})
	assert.ErrorContains(t, err, "still being changed")

	for _, held := range []string{`subscribers WHERE chat_id = 3`, `taggings WHERE id = 1`} {
		other := f.Tx.Begin()
		require.NoError(t, other.Exec(`SELECT FROM `+held+` FOR UPDATE`).Error)
		assert.Equal(t, tagging.HeldUp, f.step(), held)
		require.NoError(t, other.Rollback().Error)
	}
	f.Exec(`UPDATE broadcasts SET copy_cursor = 0 WHERE id = ?`, f.Broadcast(nil))
	assert.Equal(t, tagging.HeldUp, f.step())

	// It stands still, as on standby.
	f.Exec(`UPDATE broadcasts SET launched_at = launched_at - interval '11 minutes'`)
	assert.EqualValues(t, 3, f.finish(adding).Changed)
	assert.Zero(t, f.having("vip"))
}

func TestWhatMayNameAPersonIsNotKept(t *testing.T) {
	f := setup(t, 3)
	f.Exec(`UPDATE subscribers SET first_name = 'Secret', source = 'secret-77', attributes = '{"email": "secret@example.com"}' WHERE chat_id = 2`)
	request := tagging.Request{Selection: audience.Selection{Filter: subscriber.Filter{Search: "secret"}}, Subscribers: 1, Key: "secret"}
	_, err := f.store.Start(t.Context(), operator, botID, request)
	assert.Equal(t, models.CodeInvalid, models.CodeOf(err), "it names no tag")

	request.Add = []string{"vip"}
	request.Selection.Include = []audience.Rule{
		{Kind: audience.RuleAttribute, Attribute: "email", Values: []string{"secret@example.com"}},
		{Kind: audience.RuleAny, Rules: []audience.Rule{
			{Kind: audience.RuleSource, Values: []string{"secret-77"}},
			{Kind: audience.RuleAttribute, Attribute: "email", Compare: audience.Contains, Values: []string{"secret@"}},
		}},
	}
	assert.Contains(t, f.finish(f.start(request)).Chosen.String(), "“email” set to …")
	assert.Equal(t, subscriber.Tags{"vip"}, f.Chat(2).Tags)
	assert.Zero(t, f.Count(`(SELECT t::text FROM taggings t UNION SELECT e::text FROM audit_entries e) r WHERE t ILIKE '%secret%'`))
}
