package importer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

// The people in these files are made up.

func uploadMirror(f peopletest.Fixture, file string, limit int, draft bool) (importer.Import, error) {
	return f.Imports.Create(f.T.Context(), peopletest.Operator, peopletest.BotID, importer.Upload{
		Mode: importer.ModeMirror, Topic: "news", Consent: "Made up", File: strings.NewReader(file), Draft: draft,
		Mapping: importer.Mapping{MaxRemovedPercent: &limit},
	})
}

func mirror(f peopletest.Fixture, file string, limit int) importer.Import {
	f.T.Helper()
	return f.Finish(uploadMirror(f, file, limit, false))
}

func checkMirror(f peopletest.Fixture, file string, limit int) importer.Import {
	f.T.Helper()
	draft, err := uploadMirror(f, file, limit, true)
	require.NoError(f.T, err)
	return f.Finish(f.Imports.Check(f.T.Context(), peopletest.Operator, draft.ID))
}

func inNews(f peopletest.Fixture) (chats []int64) {
	f.T.Helper()
	require.NoError(f.T, f.Tx.Raw(`
		SELECT chat_id FROM subscribers s JOIN subscriptions m ON m.subscriber_id = s.id WHERE topic_id = 1 AND active ORDER BY chat_id`).Scan(&chats).Error)
	return chats
}

// everything is all that is stored of people, down to the versions of the rows.
func everything(f peopletest.Fixture) (all string) {
	f.T.Helper()
	require.NoError(f.T, f.Tx.Raw(`SELECT string_agg(v, ' ' ORDER BY v) FROM (
		SELECT xmin::text v FROM subscribers UNION ALL SELECT xmin::text FROM subscriptions UNION ALL SELECT xmin::text FROM subscriber_events) t`).Scan(&all).Error)
	return all
}

func listed(f peopletest.Fixture, imp importer.Import, kind importer.RemarkKind) (values []string) {
	f.T.Helper()
	page, err := f.Imports.Remarks(f.T.Context(), peopletest.Operator, imp.ID, kind, models.PageRequest{})
	require.NoError(f.T, err)
	for _, remark := range page.Items {
		values = append(values, remark.Value)
	}
	return values
}

func putNews(f peopletest.Fixture, chatID int64, dated bool) {
	f.T.Helper()
	changes := subscriber.Changes{Topics: &[]string{"news"}, Consent: "Made up"}
	if dated {
		changes.ConsentedAt = new(f.Now())
	}
	_, err := f.Subscribers.Put(f.T.Context(), peopletest.Operator, peopletest.BotID, chatID, changes)
	require.NoError(f.T, err)
}

// inChat makes a change as the person's own update does.
func inChat(f peopletest.Fixture, chatID int64, change func(*subscriber.Editor)) {
	f.T.Helper()
	now := f.Now()
	f.Edit(chatID, &subscriber.Update{ID: now.UnixMicro(), Date: now.Unix()}, change)
}

func TestMirrorRemovesOnlyThoseWhomAnImportOrAScriptAdded(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id\n10\n11\n14\n15\n18\n-20\n")
	putNews(f, 12, false)
	putNews(f, 13, true)
	// 14 and 15 confirm what an import did, and 16 comes alone. A script then repeats the consent of 15.
	for _, chat := range []int64{14, 15, 16, 17} {
		inChat(f, chat, peopletest.Join)
	}
	putNews(f, 15, true)
	// 17 leaves, and it is a script that brings them back.
	inChat(f, 17, peopletest.Leave)
	putNews(f, 17, true)
	inChat(f, 18, func(e *subscriber.Editor) { e.Join(peopletest.Offers) })
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -20, -10020))

	const file = "chat_id\n10\n19\n-20\n"
	before := everything(f)
	dry := checkMirror(f, file, 100)
	require.Equal(t, before, everything(f))
	assert.Equal(t, []string{"11", "18", "12", "13", "17"}, listed(f, dry, importer.RowDropped))
	assert.Equal(t, []string{"19"}, listed(f, dry, importer.RowAdded))

	done := f.Finish(f.Imports.Start(t.Context(), peopletest.Operator, dry.ID))
	for _, imp := range []importer.Import{dry, done} {
		assert.Equal(t, []int64{1, 5, 5, 7}, []int64{imp.Subscribed, imp.Removed, imp.Dropped, imp.Removable})
	}
	assert.Equal(t, []int64{-10020, 10, 14, 15, 16, 19}, inNews(f))
	assert.Equal(t, []string{"offers"}, f.Chat(18).Topics)
	history, err := subscriber.History(f.Tx, peopletest.BotID, 11)
	require.NoError(t, err)
	assert.Contains(t, history[0].Detail().String(), "no longer has them")

	assert.EqualValues(t, 5, mirror(f, file+"11\n12\n13\n17\n18\n", 0).Subscribed, "a removal is no opt-out")
}

func TestMirrorClearsOnlyWhatAnEmptyCellStandsFor(t *testing.T) {
	f := peopletest.New(t)
	const header = "chat_id,first_name,language,timezone,plan,status"
	f.Load(header + ",city\n" + strings.ReplaceAll("11\n12\n13\n14\n15\n", "\n", ",Ann,de,Europe/Berlin,pro,trial,Oslo\n"))
	inChat(f, 12, func(e *subscriber.Editor) {
		e.Observe(subscriber.Profile{FirstName: "Own"})
		e.ChooseLanguage("ja")
	})

	imp := mirror(f, header+"\n11,,,,NULL,active\n12,,,,,trial\n13,Ann,de,Mars,#N/A,trial\n14,Ann,de,Europe/Berlin,pro,trial\n15,Ann,de,Europe/Berlin,pro,trial\n16,,,,,unsubscribed\n", 0)
	require.Equal(t, importer.StatusDone, imp.Status, imp.Error)
	assert.EqualValues(t, 2, imp.Changed)
	imp = mirror(f, "chat_id,first_name,plan\n11,,\n12,,\n13,Ann,pro\n14,Ann,pro\n15,", 0)
	require.Equal(t, importer.StatusDone, imp.Status, imp.Error)

	for chat, want := range map[int64]string{
		11: "   map[city:Oslo status:active]",
		12: "Own ja  map[city:Oslo status:trial]",
		13: "Ann de Europe/Berlin map[city:Oslo plan:pro status:trial]",
		15: "Ann de Europe/Berlin map[city:Oslo plan:pro status:trial]",
	} {
		p := f.Chat(chat)
		assert.Equal(t, want, fmt.Sprintf("%s %s %s %v", p.FirstName, p.Language, p.Timezone, p.Attributes), chat)
	}
}

func TestMirrorClearsAValueThatNobodyHasAnyMore(t *testing.T) {
	f := peopletest.New(t)
	for _, file := range []string{
		`[{"id": 5100000011, "chat_id": null, "first_name": "", "timezone": null, "code": null}]`,
		"chat_id,first_name,timezone,code\n5100000011,N/A,none,\n",
	} {
		f.Load("chat_id,first_name,timezone,code,city\n5100000011,Ann,Europe/Berlin,A1,Oslo\n")
		assert.Zero(t, f.Load(file).Changed, "only a mirror clears")
		mirror(f, file, 0)
		p := f.Chat(5100000011)
		assert.Equal(t, "map[city:Oslo]", fmt.Sprint(p.FirstName, p.Timezone, p.Attributes), file)
	}
}

func TestOwnExportMakesNoOptOutOfARemoval(t *testing.T) {
	f := peopletest.New(t)
	const all = "chat_id\n11\n12\n13\n14\n"
	f.Load(all)
	mirror(f, "chat_id\n11\n", 100)
	inChat(f, 13, peopletest.Leave)
	inChat(f, 14, (*subscriber.Editor).LeaveAll)
	page, err := f.Subscribers.ExportList(t.Context(), peopletest.Operator, peopletest.BotID, subscriber.Filter{}, models.PageRequest{})
	require.NoError(t, err)
	var layout importer.ListFile
	lines := []string{strings.Join(layout.Headings(), ",")}
	for _, person := range page.Items {
		lines = append(lines, strings.Join(layout.Row(person), ","))
	}
	export := strings.Join(lines, "\n")

	assert.Equal(t, 2, strings.Count(export, ",unsubscribed,"), "an opt-out after the removal is still told")

	require.Equal(t, importer.StatusDone, mirror(f, export, 0).Status)
	assert.Equal(t, []int64{11}, inNews(f))
	mirror(f, all, 0)
	assert.Equal(t, []int64{11, 12}, inNews(f))
}

// customers is a file of the first so many customers.
func customers(n int) string {
	var file strings.Builder
	file.WriteString("chat_id,plan,status\n")
	for i := range n {
		fmt.Fprintf(&file, "%d,pro,active\n", 5100000000+i)
	}
	return file.String()
}

func TestRefusedMirrorChangesNothing(t *testing.T) {
	f := peopletest.New(t)
	f.Load(customers(20))
	// Those who came by themselves do not make the share smaller.
	for chat := range int64(10) {
		f.Edit(11+chat, nil, peopletest.Join)
	}
	before := everything(f)
	const news = "5200000000,new,active\n5100000000,changed,active\n5100000001,pro,unsubscribed\n"
	for _, refused := range []struct {
		file  string
		limit int
		says  string
	}{
		{customers(17) + news, 10, `lacks 3 of the 20 .* limit of 10%.* \(max_removed_percent\) of 15\. .* 1 subscriber left`},
		{customers(19), 0, "lacks 1 of the 20"},
		{"chat_id,plan\n", 100, "no row with a good chat id"},
		{"chat_id,plan\nnobody,pro\n,pro\n", 100, "no row with a good chat id"},
		{customers(18) + news + "5100000018,p", 100, "middle of a row"},
		{customers(19) + "5.1E+09,pro,active\n", 100, "line 21 has lost its digits"},
	} {
		imp := mirror(f, refused.file, refused.limit)
		assert.Equal(t, importer.StatusFailed, imp.Status)
		assert.Regexp(t, refused.says, imp.Error)
		assert.Zero(t, imp.Removed+imp.Imported)
	}
	assert.EqualValues(t, 6, f.Count(`pending_events WHERE kind = 'mirror.failed'`))

	// The break comes after the first chunk, which an import that adds would have kept.
	broken := "[" + strings.Repeat("5200000000,", 5000) + `{"chat`
	if imp, err := uploadMirror(f, broken, 100, false); err == nil {
		assert.Equal(t, importer.StatusFailed, f.Finish(imp, nil).Status)
	}
	require.Equal(t, before, everything(f))

	dry := checkMirror(f, customers(17), 10)
	assert.Equal(t, importer.StatusChecked, dry.Status)
	assert.Contains(t, dry.Error, "lacks 3 of the 20")
	assert.Len(t, listed(f, dry, importer.RowDropped), 3)

	// Two of twenty are within the limit, but no longer once one of the others has left.
	dry = checkMirror(f, customers(18), 10)
	require.Empty(t, dry.Error)
	f.Edit(5100000000, nil, peopletest.Leave)
	before = everything(f)
	assert.Contains(t, f.Finish(f.Imports.Start(t.Context(), peopletest.Operator, dry.ID)).Error, "lacks 2 of the 19")
	assert.Equal(t, before, everything(f))
}

func TestMirrorKeepsThoseWhoseRowsAreRejectedOrSkipped(t *testing.T) {
	f := peopletest.New(t)
	f.Load(customers(5))
	imp := mirror(f, customers(1)+"5100000001,pro,active,one too many\n5 100 000 002,pro,active\n\"5100000003,pro,active\n", 20)
	assert.Equal(t, []int64{3, 1}, []int64{imp.Rejected, imp.Dropped}, imp.Error)
	assert.Equal(t, []int64{5100000000, 5100000001, 5100000002, 5100000003}, inNews(f))

	// An export lists the bot's other chats too.
	mirror(f, "chat_id,status,topics\n5100000000,active,news\n5100000001,active,offers\n", 100)
	assert.Equal(t, []int64{5100000000}, inNews(f))
}

func TestMirrorKnowsNothingOfWhatCameAfterItsUpload(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id\n11\n12\n13\n14\n")
	old, err := uploadMirror(f, "chat_id\n11\n", 100, true)
	require.NoError(t, err)
	// The earlier file adds 15 only after the later one has been uploaded.
	_, err = f.Upload("chat_id\n15\n")
	require.NoError(t, err)
	imp, err := uploadMirror(f, "chat_id\n11\n14\n", 100, false)
	require.NoError(t, err)
	putNews(f, 16, false)
	for f.Count(`imports WHERE stage = 'removing'`) == 0 {
		require.True(t, f.Step())
	}
	inChat(f, 12, peopletest.Join)
	f.Erase(14)

	imp = f.Finish(imp, nil)
	assert.Equal(t, []int64{3, 2}, []int64{imp.Missing, imp.Dropped}, imp.Error)
	assert.Equal(t, []int64{11, 12, 16}, inNews(f))
	_, err = f.Imports.Start(t.Context(), peopletest.Operator, old.ID)
	assert.ErrorContains(t, err, "out of date")

	f.Erase(13)
	assert.Equal(t, []string{"15"}, listed(f, imp, importer.RowDropped))
}

func TestChoiceThatRacesARemovalHolds(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id\n11\n12\n")
	imp, err := uploadMirror(f, "chat_id\n11\n", 100, false)
	require.NoError(t, err)
	for f.Count(`imports WHERE stage = 'removing'`) == 0 {
		require.True(t, f.Step())
	}
	var step errgroup.Group
	origin := subscriber.Origin{Source: subscriber.SourceCommand, Update: &subscriber.Update{ID: 1}}
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		err := f.Subscribers.Edit(tx, peopletest.BotID, 12, origin, func(e *subscriber.Editor) error {
			peopletest.Join(e)
			return nil
		})
		step.Go(func() error {
			_, err := f.Imports.ImportNext(t.Context())
			return err
		})
		require.Eventually(t, func() bool {
			return f.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
		}, 20*time.Second, 5*time.Millisecond)
		return err
	}))
	require.NoError(t, step.Wait())
	assert.Zero(t, f.Finish(imp, nil).Dropped)
	assert.Equal(t, []int64{11, 12}, inNews(f))
}

func TestMirrorWaitsForAnEarlierFileOfItsTopic(t *testing.T) {
	f := peopletest.New(t)
	_, err := uploadMirror(f, "chat_id\n11\n", 100, false)
	require.NoError(t, err)
	f.Exec(`UPDATE imports SET worker = 'another', leased_until = now() + interval '1 hour'`)
	later, err := uploadMirror(f, "chat_id\n12\n", 100, false)
	require.NoError(t, err)
	require.False(t, f.Step())

	f.Exec(`UPDATE imports SET leased_until = DEFAULT`)
	f.Finish(later, nil)
	assert.Equal(t, []int64{12}, inNews(f))
}

func TestAnotherReplicaGoesOnWithAMirrorThatHasBegunToRemove(t *testing.T) {
	f := peopletest.New(t)
	f.Load(customers(1500))
	imp, err := uploadMirror(f, customers(300), 80, false)
	require.NoError(t, err)
	for f.Count(`imports WHERE dropped > 0`) == 0 {
		require.True(t, f.Step())
	}
	require.Len(t, inNews(f), 500)

	f.Exec(`UPDATE imports SET leased_until = DEFAULT`)
	f.Imports = importer.NewStore(f.DB, installation.ChatKey{})
	imp = f.Finish(imp, nil)
	assert.Equal(t, []int64{300, 1200, 1200}, []int64{imp.Imported, imp.Dropped, imp.Missing}, imp.Error)
	assert.Len(t, inNews(f), 300)
	assert.EqualValues(t, 1200, f.Count(`import_rejections WHERE kind = 'dropped'`))
}

func TestStoppedMirrorRemovesNobodyElse(t *testing.T) {
	f := peopletest.New(t)
	f.Load(customers(1100))
	imp, err := uploadMirror(f, customers(10), 100, false)
	require.NoError(t, err)
	for f.Count(`imports WHERE dropped > 0`) == 0 {
		require.True(t, f.Step())
	}
	imp, err = f.Imports.Cancel(t.Context(), peopletest.Operator, imp.ID)
	require.NoError(t, err)
	require.False(t, f.Step())
	assert.EqualValues(t, 1000, imp.Dropped)
	assert.Len(t, inNews(f), 100)
	assert.EqualValues(t, 1000, f.Count(`import_rejections WHERE kind = 'dropped'`))
}

func TestUpdateChangesDetailsAndSubscribesNobody(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,first_name,plan\n11,Ann,pro\n12,Bo,pro\n")
	f.Edit(13, nil, peopletest.Unblock)
	draft, err := f.Imports.Create(t.Context(), peopletest.Operator, peopletest.BotID, importer.Upload{
		Mode: importer.ModeUpdate, Draft: true,
		File: strings.NewReader("chat_id,first_name,plan,status\n11,,max,active\n12,,,unsubscribed\n13,Cy,,active\n14,Dee,pro,active\n15,,,unsubscribed\n"),
	})
	require.NoError(t, err)
	dry := f.Finish(f.Imports.Check(t.Context(), peopletest.Operator, draft.ID))
	done := f.Finish(f.Imports.Start(t.Context(), peopletest.Operator, draft.ID))
	for _, imp := range []importer.Import{dry, done} {
		assert.Equal(t, []int64{5, 0, 2, 1, 1}, []int64{imp.Imported, imp.Subscribed, imp.Changed, imp.Unknown, imp.Removed}, imp.Error)
	}
	assert.Equal(t, []string{"14"}, listed(f, done, importer.RowUnknown))
	assert.Equal(t, []int64{11}, inNews(f))
	assert.Equal(t, "Ann max Cy", f.Chat(11).FirstName+" "+f.Chat(11).Attributes["plan"]+" "+f.Chat(13).FirstName)
	assert.Zero(t, f.Count(`subscribers WHERE chat_id = 14`))
	assert.EqualValues(t, 2, f.Load("chat_id\n12\n15\n").OptedOut, "a stranger who left is heard too")
}
