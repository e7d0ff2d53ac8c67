package subscriber_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb/dbtest"
)

// syncScript keeps a copy of the list, knowing only updated_since and updated_at.
type syncScript struct {
	f peopletest.Fixture
	// byClock passes the time of its previous call, in place of the latest date that it has seen.
	byClock bool
	filter  subscriber.Filter
	since   time.Time
	copy    map[int64]subscriber.Subscriber
}

func newSyncScript(f peopletest.Fixture, byClock bool) *syncScript {
	return &syncScript{f: f, byClock: byClock, copy: map[int64]subscriber.Subscriber{}}
}

// poll walks every page, and returns what it heard as "CHAT STATUS".
func (s *syncScript) poll(limit int) (heard []string) {
	s.f.T.Helper()
	began, filter := s.f.Now(), s.filter
	filter.UpdatedSince = s.since.UTC().Format(time.RFC3339Nano)
	for request := (models.PageRequest{Limit: limit}); ; {
		page, err := s.f.Subscribers.ListChanged(s.f.T.Context(), peopletest.Operator, peopletest.BotID, filter, request)
		require.NoError(s.f.T, err)
		for _, chat := range page.Items {
			switch chat := chat.(type) {
			case subscriber.Subscriber:
				s.copy[chat.ChatID], s.since, heard = chat, chat.UpdatedAt, append(heard, fmt.Sprint(chat.ChatID, " ", chat.Status))
			case subscriber.Departure:
				delete(s.copy, chat.ChatID)
				s.since, heard = chat.UpdatedAt, append(heard, fmt.Sprint(chat.ChatID, " ", chat.Status))
			}
		}
		if request.After = page.Next; page.Next == "" {
			break
		}
	}
	if s.byClock {
		s.since = began
	}
	return heard
}

func (s *syncScript) requireInStep() {
	s.f.T.Helper()
	all, err := subscriber.Read(s.f.Tx, `SELECT * FROM subscribers WHERE bot_id = 1`)
	require.NoError(s.f.T, err)
	require.Len(s.f.T, s.copy, len(all))
	for _, chat := range all {
		require.Equal(s.f.T, chat, s.copy[chat.ChatID])
	}
}

func putNamed(f peopletest.Fixture, chatID int64, name string, topics ...string) subscriber.Subscriber {
	f.T.Helper()
	changes := subscriber.Changes{FirstName: &name, Consent: "Form"}
	if topics != nil {
		changes.Topics = &topics
	}
	result, err := f.Subscribers.Put(f.T.Context(), peopletest.Operator, peopletest.BotID, chatID, changes)
	require.NoError(f.T, err)
	return result.Subscriber
}

func TestAScriptHearsOfEachChangeOnceAndOfNothingElse(t *testing.T) {
	f := peopletest.New(t)
	ctx, script := t.Context(), newSyncScript(f, false)
	answered := func(answer subscriber.Subscriber, err error) {
		require.NoError(t, err)
		require.Equal(t, f.Chat(answer.ChatID).UpdatedAt, answer.UpdatedAt, "an answer has the date of its commit")
	}
	move := func(from, to int64) {
		require.NoError(t, f.DB.Tx(ctx, func(tx *gorm.DB) error { return subscriber.MoveChat(tx, peopletest.BotID, from, to) }))
	}
	for _, step := range []struct {
		name string
		do   func()
		want []string
	}{
		{"import", func() { f.Load("chat_id,first_name\n11,A\n12,B\n13,C\n-14,D\n") }, []string{"11 active", "12 active", "13 active", "-14 active"}},
		{"import of one new name", func() { f.Load("chat_id,first_name\n11,A\n12,Bee\n") }, []string{"12 active"}},
		{"put", func() { answered(putNamed(f, 15, "E", "offers"), nil) }, []string{"15 active"}},
		{"import into a second topic", func() { f.Load("chat_id\n15\n") }, []string{"15 active"}},
		{"put of what is stored", func() { answered(putNamed(f, 15, "E", "news", "offers"), nil) }, nil},
		{"command", func() { f.Edit(11, nil, peopletest.Leave) }, []string{"11 unsubscribed"}},
		{"support", func() {
			result, err := f.Subscribers.Unsubscribe(ctx, peopletest.Support, peopletest.BotID, 12, "")
			answered(result.Subscriber, err)
		}, []string{"12 unsubscribed"}},
		{"sender", func() {
			require.NoError(t, subscriber.MarkUndeliverable(f.Tx, []subscriber.Undeliverable{{BotID: 1, ChatID: 13, Reach: subscriber.Unreachable, At: f.Now()}}))
		}, []string{"13 unreachable"}},
		{"restore", func() { answered(f.Subscribers.Restore(ctx, peopletest.Operator, peopletest.BotID, 13)) }, []string{"13 active"}},
		{"a writer of subscriptions alone", func() { f.Exec(`UPDATE subscriptions SET active = false WHERE topic_id = 2`) }, []string{"15 active"}},
		{"move", func() { move(-14, -10014) }, []string{"-14 moved", "-10014 active"}},
		{"erasure of a group", func() { f.Erase(-10014) }, []string{"-14 erased", "-10014 erased"}},
		{"erasure of a stranger", func() { f.Erase(16) }, []string{"16 erased"}},
		{"erasure again, and a put that it outranks", func() { f.Erase(16); putNamed(f, 16, "F", "news") }, nil},
		{"erasure that going live repeats", func() {
			_, err := f.Subscribers.EraseAsOf(f.Tx, peopletest.BotID, 13, f.Now())
			require.NoError(t, err)
		}, []string{"13 erased"}},
	} {
		step.do()
		require.ElementsMatch(t, step.want, script.poll(1), step.name)
		script.requireInStep()
	}
}

// A new column that the JSON shows has to join the condition of the trigger number_change.
func TestTheDateMovesExactlyWhenTheJSONDoes(t *testing.T) {
	f := peopletest.New(t)
	putNamed(f, 11, "A", "news", "offers")
	var columns []struct{ Name, Type string }
	require.NoError(t, f.Tx.Raw(`
		SELECT column_name AS name, udt_name AS type FROM information_schema.columns
		WHERE table_name = 'subscribers' AND column_name NOT IN ('id', 'bot_id', 'chat_id', 'changed_in', 'change_number')`).Scan(&columns).Error)
	values := map[string][]string{
		"chat_type": {`'private'`, `'channel'`}, "reach": {`'blocked'`}, "topic_ids": {`'{2,1}'`, `'{2}'`}, "choices": {`'{"language": {}}'`},
		"text": {`'x'`}, "_text": {`'{x}'`}, "bool": {`true`}, "jsonb": {`'{"a": "b"}'`}, "timestamptz": {`now()`}, "int8": {`7`},
		"_timestamptz": {`ARRAY[now()]`},
	}
	read := func() (string, time.Time) {
		chat := f.Chat(11)
		date := chat.UpdatedAt
		chat.UpdatedAt = time.Time{}
		shown, err := json.Marshal(chat)
		require.NoError(t, err)
		return string(shown), date
	}
	for _, column := range columns {
		tried, special := values[column.Name]
		if !special {
			tried = values[column.Type]
		}
		require.NotEmpty(t, tried, "give %s a value here", column.Name)
		for _, value := range tried {
			was, wasDated := read()
			f.Exec(`UPDATE subscribers SET ` + column.Name + ` = ` + value)
			is, dated := read()
			assert.Equal(t, was != is, dated.After(wasDated), "%s = %s", column.Name, value)
		}
	}
}

// beginRenaming leaves a transaction open that has renamed a chat.
func beginRenaming(f peopletest.Fixture, chatID int64) *gorm.DB {
	f.T.Helper()
	tx := f.Tx.Begin()
	f.T.Cleanup(func() { tx.Rollback() })
	require.NoError(f.T, tx.Exec(`SET LOCAL lock_timeout = '20s'`).Error)
	require.NoError(f.T, tx.Exec(`UPDATE subscribers SET first_name = 'Late' WHERE chat_id = ?`, chatID).Error)
	return tx
}

func awaitLockWaiters(f peopletest.Fixture, n int64) {
	f.T.Helper()
	require.Eventually(f.T, func() bool {
		return f.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) == n
	}, 20*time.Second, 5*time.Millisecond)
}

func TestALateCommitIsNeitherWaitedForNorMissed(t *testing.T) {
	f := peopletest.New(t)
	scripts := []*syncScript{newSyncScript(f, false), newSyncScript(f, true)}
	putNamed(f, 11, "A")
	late := beginRenaming(f, 11)
	putNamed(f, 12, "B")
	for _, script := range scripts {
		require.Len(t, script.poll(0), 2)
	}
	require.NoError(t, late.Commit().Error)
	for _, script := range scripts {
		assert.Equal(t, []string{"11 unsubscribed"}, script.poll(0))
		assert.Empty(t, script.poll(0))
	}
}

// beginCommitting stops a commit between its date and its end, as a slow disk would.
func beginCommitting(f peopletest.Fixture, chatID int64) *gorm.DB {
	f.T.Helper()
	tx := beginRenaming(f, chatID)
	require.NoError(f.T, tx.Exec(`SET CONSTRAINTS ALL IMMEDIATE`).Error)
	return tx
}

func TestAStalledCommitHoldsUpNoWriterAndIsNotMissed(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id\n11\n12\n13\n")
	scripts := []*syncScript{newSyncScript(f, false), newSyncScript(f, true)}
	first := beginCommitting(f, 11)
	var polling sync.WaitGroup
	for _, script := range scripts {
		polling.Go(func() { script.poll(0) })
	}
	awaitLockWaiters(f, 2)

	// The scripts know nothing of the second commit, which the opt-out overtakes.
	second := beginCommitting(f, 12)
	f.Edit(13, nil, peopletest.Leave)
	require.NoError(t, first.Commit().Error)
	polling.Wait()
	require.NoError(t, second.Commit().Error)
	for _, script := range scripts {
		script.poll(0)
		script.requireInStep()
	}
}

func TestTransactionsThatBeganInOneMicrosecondAreBothHeard(t *testing.T) {
	f := peopletest.New(t)
	putNamed(f, 11, "A")
	putNamed(f, 12, "B")
	second := f.Tx.Begin()
	defer second.Rollback()
	var began time.Time
	require.NoError(t, second.Raw(`SELECT now()`).Scan(&began).Error)
	f.Exec(`
		WITH first AS (UPDATE subscribers SET changed_in = @began WHERE chat_id = 12 RETURNING change_number)
		INSERT INTO subscriber_changes SELECT 1, @began, change_number, take_dates(1) FROM first`, map[string]any{"began": began})
	script := newSyncScript(f, false)
	script.poll(0)

	require.NoError(t, second.Exec(`UPDATE subscribers SET first_name = 'Late' WHERE chat_id = 11`).Error)
	require.NoError(t, second.Commit().Error)
	script.poll(0)
	script.requireInStep()
}

func TestAScriptMayBeginWithThePlainList(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id\n11\n12\n")
	script := newSyncScript(f, false)
	readPage := func(after string) string {
		page, err := f.Subscribers.List(t.Context(), peopletest.Operator, peopletest.BotID, subscriber.Filter{}, models.PageRequest{Limit: 1, After: after})
		require.NoError(t, err)
		script.since = slices.MaxFunc([]time.Time{script.since, page.Items[0].UpdatedAt}, time.Time.Compare)
		return page.Next
	}
	next := readPage("")
	f.Edit(12, nil, peopletest.Leave)
	putNamed(f, 11, "Later")
	readPage(next)
	assert.Equal(t, []string{"12 unsubscribed", "11 active"}, script.poll(0))
}

func TestChatsFromBeforeTheUpgradeAreDatedWithoutBeingWritten(t *testing.T) {
	t.Parallel()
	db := dbtest.Open(t, dbtest.EmptyURL(t))
	migrate := func(version int64) {
		require.NoError(t, db.Tx(t.Context(), func(tx *gorm.DB) error { return models.MigrateWithin(tx, version) }))
	}
	migrate(40)
	f := peopletest.On(t, db)
	f.Exec(`INSERT INTO subscribers (bot_id, chat_id) VALUES (1, 11), (1, 12), (1, 13)`)
	f.Exec(`CREATE TABLE written AS SELECT xmin AS writer, pg_relation_filenode('subscribers') AS file FROM subscribers LIMIT 1`)
	migrate(41)
	assert.EqualValues(t, 3, f.Count(`subscribers s, written WHERE s.xmin = writer AND file = pg_relation_filenode('subscribers')`))
	known, err := models.KnownSchema()
	require.NoError(t, err)
	migrate(known)

	script := newSyncScript(f, false)
	assert.Len(t, script.poll(1), 3)
	f.Exec(`UPDATE subscribers SET first_name = 'A' WHERE chat_id = 11`)
	assert.Equal(t, []string{"11 unsubscribed"}, script.poll(1))
	script.requireInStep()
}

func TestScriptsStayInStepBesideAnImportAndPuts(t *testing.T) {
	f := peopletest.New(t)
	file := []byte("chat_id\n")
	for i := range 2500 {
		file = fmt.Appendln(file, 5100000000+i*7)
	}
	var writers sync.WaitGroup
	var writing atomic.Int32
	write := func(work func()) {
		writing.Add(1)
		writers.Go(func() { defer writing.Add(-1); work() })
	}
	write(func() { f.Load(string(file)) })
	for w := range int64(2) {
		write(func() {
			for i := range int64(20) {
				putNamed(f, 5100000000+(i*131+w)*7, fmt.Sprint("Name ", i))
			}
		})
	}
	scripts := []*syncScript{newSyncScript(f, false), newSyncScript(f, true)}
	for last := false; !last; {
		last = writing.Load() == 0
		for _, script := range scripts {
			script.poll(700)
		}
	}
	writers.Wait()
	dates := map[time.Time]bool{}
	for _, script := range scripts {
		script.requireInStep()
		for chat := range maps.Values(script.copy) {
			dates[chat.UpdatedAt] = true
		}
	}
	assert.Len(t, dates, 2500, "no two chats share a date, so a script may stop after any item")
}

func TestFiltersOfTheChangesHideNobodyWhoLeft(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,first_name\n11,Ann\n12,Bob\n13,Cy\n14,Di\n")
	since := f.Chat(14).UpdatedAt
	putNamed(f, 15, "Eve", "offers")
	putNamed(f, 11, "Anna")
	f.Edit(12, nil, peopletest.Leave)
	f.Erase(13)
	for filter, want := range map[subscriber.Filter][]string{
		{Topic: "news"}:                   {"11 active", "12 unsubscribed", "13 erased"},
		{Topic: "news", Status: "active"}: {"11 active"},
		{Status: "unsubscribed"}:          {"12 unsubscribed"},
		{Status: "erased"}:                {"13 erased"},
		{Search: "ann"}:                   {"11 active"},
		{Search: "13"}:                    {"13 erased"},
	} {
		script := newSyncScript(f, false)
		script.filter, script.since = filter, since
		assert.Equal(t, want, script.poll(1), "%+v", filter)
	}
}

func TestAnErasedIDIsKeptEncryptedForThirtyDaysAndOnlyWhereItWasKnown(t *testing.T) {
	f := peopletest.New(t)
	f.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (2, 'other_made_up_bot', '', 'off')`)
	const gone, back = 5100000011, 5100000022
	f.Load(fmt.Sprintf("chat_id\n%d\n%d\n5100000033\n", gone, back))
	f.Erase(gone)
	f.Erase(back)
	f.Edit(back, nil, peopletest.Join)
	var sealed []string
	require.NoError(t, f.Tx.Raw(`SELECT e::text FROM erased_chats e WHERE sealed_chat_id IS NOT NULL`).Scan(&sealed).Error)
	require.Len(t, sealed, 1, "none for the other bot, and none for one who came back")
	for _, readable := range []string{fmt.Sprint(gone), fmt.Sprintf("%x", gone), hex.EncodeToString(fmt.Append(nil, gone))} {
		assert.NotContains(t, sealed[0], readable)
	}

	heardAfter := func(age string) string {
		f.Exec(strings.ReplaceAll(`
			SET LOCAL session_replication_role = replica;
			UPDATE subscribers SET changed_in = changed_in - AGE; UPDATE erased_chats SET changed_in = changed_in - AGE;
			UPDATE subscriber_changes SET began_at = began_at - AGE, last_at = last_at - AGE`, "AGE", "interval '"+age+"'"))
		require.NoError(t, f.Subscribers.PruneChanges(t.Context()))
		return strings.Join(newSyncScript(f, false).poll(0), ", ")
	}
	assert.Equal(t, "5100000033 active, 5100000011 erased, 5100000022 active", heardAfter("719 hours"))
	assert.Equal(t, "5100000033 active, 5100000022 active", heardAfter("2 hours"))
	assert.Zero(t, f.Count(`erased_chats WHERE sealed_chat_id IS NOT NULL`))
	assert.EqualValues(t, 2, f.Count(`subscriber_changes`), "only the dates that a chat still has")
	assert.Equal(t, subscriber.StatusUnsubscribed, putNamed(f, gone, "A", "news").Status, "the erasure still stands")
}
