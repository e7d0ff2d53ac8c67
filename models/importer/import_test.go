package importer_test

import (
	"bytes"
	"fmt"
	"io"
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
	"example.com/sluice/web/localdb/dbtest"
)

// list is a file of made-up people, whose ids are in no order.
func list(rows int) string {
	var file strings.Builder
	file.WriteString("chat_id,first_name,language,timezone\n")
	for i := range int64(rows) {
		id := 100_000_000 + i*2_654_435_761%7_000_000_001
		fmt.Fprintf(&file, "%d,Name%x,%s,Europe/Berlin\n", id, id*31%1_000_003, []string{"en", "ru", "ja", "zh-hans"}[i%4])
	}
	return file.String()
}

func TestImportKeepsGoodRowsAndListsTheRest(t *testing.T) {
	f := peopletest.New(t)
	imp := f.Load("chat_id,first_name,Plan\n11,Ann,pro\n@someone,Bo,\n11,,\n\n1.23E+12,Cy,\n-10012,Club,\n")
	assert.Equal(t, []int64{3, 2, 2}, []int64{imp.Imported, imp.Rejected, imp.Subscribed})

	rejections, err := f.Imports.Remarks(t.Context(), peopletest.Operator, imp.ID, importer.RowRejected, models.PageRequest{})
	require.NoError(t, err)
	require.Len(t, rejections.Items, 2)
	assert.Equal(t, []int64{3, 6}, []int64{rejections.Items[0].Line, rejections.Items[1].Line})
	assert.Contains(t, rejections.Items[0].Reason, "username")

	record, err := f.Subscribers.Record(t.Context(), peopletest.Operator, peopletest.BotID, 11)
	require.NoError(t, err)
	assert.Equal(t, "Ann", record.Subscriber.FirstName)
	assert.Equal(t, subscriber.Attributes{"plan": "pro"}, record.Subscriber.Attributes)
	require.Len(t, record.Consents, 1)
	assert.Equal(t, "Made up", record.Consents[0].Note)
	assert.Zero(t, f.Count(`blobs`))
}

func TestNewAndKnownChatsOfOnePartBothGetTheTopicOnTheirRow(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(11, nil, peopletest.Unblock)
	f.Load("11\n12\n")
	assert.EqualValues(t, 2, f.Count(`subscribers WHERE cardinality(topic_ids) = 1`))
}

func TestKnownChatsKeepTheirTopicsAndGetAnother(t *testing.T) {
	f := peopletest.New(t)
	for _, chat := range []int64{11, 12, 13} {
		f.Edit(chat, nil, func(e *subscriber.Editor) { e.Join(2) })
	}
	// A script gives the third chat the import's topic, and takes it away again.
	for _, topics := range [][]string{{"news", "offers"}, {"offers"}} {
		_, err := f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, 13, subscriber.Changes{Topics: &topics, Consent: "Made up"})
		require.NoError(t, err)
	}

	imp := f.Load("chat_id,plan\n11,\n12,pro\n13,\n")
	assert.Equal(t, []int64{3, 1}, []int64{imp.Subscribed, imp.Changed})
	assert.EqualValues(t, 3, f.Count(`subscribers WHERE topic_ids = '{2,1}'`))
	assert.EqualValues(t, 6, f.Count(`subscriptions WHERE active`))
	assert.EqualValues(t, 3, f.Count(`subscriber_events WHERE kind = 'subscribed' AND topic_id = 1 AND import_id IS NOT NULL`))
}

func TestImportingTwiceChangesNothing(t *testing.T) {
	f := peopletest.New(t)
	versions := func() (all string) {
		require.NoError(t, f.Tx.Raw(`SELECT string_agg(v, ' ' ORDER BY v) FROM (
			SELECT xmin::text v FROM subscribers UNION ALL SELECT xmin::text FROM subscriptions UNION ALL SELECT xmin::text FROM subscriber_events) t`).Scan(&all).Error)
		return all
	}
	const file = "chat_id,first_name,language,plan\n11,Ann,en,pro\n12,,,\n11,Anna,de,\n"
	f.Load(file)
	before := versions()
	again := f.Load(file)
	assert.Equal(t, before, versions())
	assert.Equal(t, []int64{3, 0}, []int64{again.Imported, again.Subscribed})
}

func TestImportNeverUndoesAnOptOutOrABlock(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(11, nil, peopletest.Join)
	f.Edit(11, nil, peopletest.Leave)
	f.Edit(12, nil, peopletest.Block)
	f.Edit(13, nil, (*subscriber.Editor).LeaveAll)
	f.Edit(14, nil, peopletest.Leave)
	f.Edit(15, nil, func(e *subscriber.Editor) { e.Leave(peopletest.Offers) })

	assert.EqualValues(t, 4, f.Load("11\n12\n13\n14\n15\n").OptedOut)
	assert.Equal(t, []int64{15}, f.Members(peopletest.Everyone, f.Now()))
	assert.Equal(t, subscriber.StatusBlocked, f.Chat(12).Status)
}

func TestOptOutThatRacesAnImportHolds(t *testing.T) {
	for name, known := range map[string]bool{"KnownChat": true, "NewChat": false} {
		t.Run(name, func(t *testing.T) {
			f := peopletest.New(t)
			if known {
				f.Edit(11, nil, peopletest.Unblock)
			}
			imp, err := f.Upload("11\n12\n")
			require.NoError(t, err)
			var step errgroup.Group
			require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
				err := f.Subscribers.Edit(tx, peopletest.BotID, 11, subscriber.Origin{Source: subscriber.SourceCommand}, func(e *subscriber.Editor) error {
					e.LeaveAll()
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
			assert.Equal(t, importer.StatusDone, f.Finish(imp, step.Wait()).Status)
			assert.Equal(t, []int64{12}, f.Members(peopletest.Everyone, f.Now()))
		})
	}
}

func TestAnotherProcessFinishesAnImport(t *testing.T) {
	f := peopletest.New(t)
	imp, err := f.Upload(list(8500) + "bad\n")
	require.NoError(t, err)
	require.True(t, f.Step())

	other := f
	other.Imports = importer.NewStore(f.DB, installation.ChatKey{})
	f.Exec(`UPDATE imports SET leased_until = 'infinity'`)
	assert.False(t, other.Step(), "the lease is another's")
	f.Exec(`UPDATE imports SET leased_until = now()`)
	require.True(t, other.Step(), "it finds the place")
	require.True(t, other.Step())

	// The first process wakes up with its reader a chunk behind.
	f.Exec(`UPDATE imports SET leased_until = now()`)
	imp = f.Finish(imp, nil)
	assert.Equal(t, []int64{8500, 8500, 1}, []int64{imp.Imported, imp.Subscribed, imp.Rejected})
	assert.EqualValues(t, 8500, f.Count(`subscriber_events`))
	assert.Positive(t, f.Count(`pg_stats WHERE tablename = 'subscriptions'`))
}

func TestRowsOfOneChatKeepTheirOrderInALargeChunk(t *testing.T) {
	f := peopletest.New(t)
	var file strings.Builder
	file.WriteString("chat_id,first_name\n")
	for line := range 3001 {
		fmt.Fprintf(&file, "%d,Name%d\n", 5100000000+line%3, line)
	}
	assert.EqualValues(t, 3, f.Load(file.String()).Subscribed)
	assert.Equal(t, []string{"Name3000", "Name2998", "Name2999"}, []string{f.Chat(5100000000).FirstName, f.Chat(5100000001).FirstName, f.Chat(5100000002).FirstName})
}

func TestFaultInARowAheadSparesTheChunksBeforeIt(t *testing.T) {
	f := peopletest.New(t)
	imp, err := f.Upload(list(4000) + strings.Repeat("5100000000,"+strings.Repeat("x", 200)+"\n", 3000))
	require.NoError(t, err)
	f.Exec(`UPDATE blob_chunks SET number = -1 WHERE number = 1`)
	require.True(t, f.Step())
	assert.EqualValues(t, 4000, f.Count(`subscribers`))
	_, err = f.Imports.ImportNext(t.Context())
	require.ErrorContains(t, err, "has no chunk 1")

	f.Exec(`UPDATE blob_chunks SET number = 1 WHERE number = -1`)
	assert.EqualValues(t, 7000, f.Finish(imp, nil).Imported)
}

func TestPanicFailsOneImportOnce(t *testing.T) {
	f := peopletest.New(t)
	broken, err := f.Upload("11\n")
	require.NoError(t, err)
	// No upload is without a separator, and the reader indexes it.
	f.Exec(`UPDATE imports SET layout = layout || '{"separator": ""}'`)
	sound, err := f.Upload("12\n")
	require.NoError(t, err)

	_, err = f.Imports.ImportNext(t.Context())
	require.ErrorIs(t, err, models.ErrPanic, "the log gets the stack")
	broken = f.Finish(broken, nil)
	assert.Equal(t, importer.StatusFailed, broken.Status)
	assert.Equal(t, "Something in this file set off a bug in Sluice. Save the list as CSV, import that, and please report the bug.", broken.Error)
	assert.EqualValues(t, 1, f.Finish(sound, nil).Subscribed)
}

func TestChunkOfAProcessThatLostItsLeaseIsDropped(t *testing.T) {
	f := peopletest.New(t)
	imp, err := f.Upload("11\n12\n")
	require.NoError(t, err)
	var steps errgroup.Group
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		// Both processes take the lease, and then stall on reading the file.
		require.NoError(t, tx.Exec(`LOCK blob_chunks`).Error)
		for stalled := range int64(2) {
			f.Exec(`UPDATE imports SET leased_until = now()`)
			steps.Go(func() error {
				_, err := importer.NewStore(f.DB, installation.ChatKey{}).ImportNext(t.Context())
				return err
			})
			require.Eventually(t, func() bool {
				return f.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > stalled
			}, 20*time.Second, 5*time.Millisecond)
		}
		return nil
	}))
	require.NoError(t, steps.Wait())
	f.Exec(`UPDATE imports SET leased_until = now()`)
	assert.EqualValues(t, 2, f.Finish(imp, nil).Imported)
}

func TestDryRunPredictsTheImportAndChangesNothing(t *testing.T) {
	f := peopletest.New(t)
	ctx := t.Context()
	f.Edit(12, nil, peopletest.Leave)
	const file = "id,user_id,note\n1,11,a\n2,12,b\n3,x,c\n"
	_, err := f.Upload(file)
	require.ErrorContains(t, err, `Either "user_id" (column 2) or "id" (column 1)`)
	assert.Zero(t, f.Count(`blobs`))

	imp, err := f.Imports.Create(ctx, peopletest.Operator, peopletest.BotID, importer.Upload{Topic: "news", Consent: "Made up", File: strings.NewReader(file), Draft: true})
	require.NoError(t, err)
	_, err = f.Imports.Start(ctx, peopletest.Operator, imp.ID)
	require.ErrorContains(t, err, "Either")
	_, err = f.Imports.Map(ctx, peopletest.Operator, imp.ID, importer.Mapping{Columns: []importer.Field{importer.FieldChatID, importer.FieldChatID, importer.FieldIgnore}})
	require.ErrorContains(t, err, "Choose one")
	_, err = f.Imports.Map(ctx, peopletest.Operator, imp.ID, importer.Mapping{Columns: []importer.Field{importer.FieldIgnore, importer.FieldChatID, importer.FieldFirstName}})
	require.NoError(t, err)

	dry := f.Finish(f.Imports.Check(ctx, peopletest.Operator, imp.ID))
	assert.Equal(t, importer.StatusChecked, dry.Status)
	assert.EqualValues(t, 1, f.Count(`subscribers`))

	_, err = f.Imports.Start(ctx, peopletest.Operator, imp.ID)
	require.NoError(t, err)
	done := f.Finish(f.Imports.Start(ctx, peopletest.Operator, imp.ID))
	for _, run := range []importer.Import{dry, done} {
		assert.Equal(t, []int64{2, 1, 1, 1}, []int64{run.Imported, run.Subscribed, run.OptedOut, run.Rejected})
	}
	assert.Equal(t, "a", f.Chat(11).FirstName)
	assert.EqualValues(t, 1, f.Count(`import_rejections`))
	assert.EqualValues(t, 1, f.Count(`audit_entries WHERE action = 'import.start'`))
}

func TestDryRunRemembersEarlierChunksEvenInAnotherProcess(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,first_name\n9100000001,Old\n9100000002,Old\n")
	var rows strings.Builder
	rows.WriteString("9100000001,New,active\n9100000002,,blocked\n9100000003,,active\n9100000004,,unsubscribed\n")
	for i := range 4000 {
		fmt.Fprintf(&rows, "%d,,active\n", 5100000000+i)
	}
	imp := uploadDraft(f, "chat_id,first_name,status\n"+rows.String()+rows.String()+"9100000003,,unsubscribed\n9100000004,,active\n")
	_, err := f.Imports.Check(t.Context(), peopletest.Operator, imp.ID)
	require.NoError(t, err)
	require.True(t, f.Step())

	f.Imports = importer.NewStore(f.DB, installation.ChatKey{})
	f.Exec(`UPDATE imports SET leased_until = now()`)
	dry := f.Finish(imp, nil)
	for _, run := range []importer.Import{dry, f.Finish(f.Imports.Start(t.Context(), peopletest.Operator, imp.ID))} {
		assert.Equal(t, []int64{8010, 4001, 6, 2, 1}, []int64{run.Imported, run.Subscribed, run.OptedOut, run.Removed, run.Changed}, run.Status)
	}
}

func TestCancelledAndAbandonedImportsDropTheirFiles(t *testing.T) {
	f := peopletest.New(t)
	running, err := f.Upload(list(4500))
	require.NoError(t, err)
	require.True(t, f.Step())
	running = f.Finish(f.Imports.Cancel(t.Context(), peopletest.Operator, running.ID))
	assert.Equal(t, importer.StatusFailed, running.Status)
	assert.Equal(t, running.Imported, f.Count(`subscribers`))
	assert.Less(t, running.Imported, int64(4500))

	draft, err := f.Imports.Create(t.Context(), peopletest.Operator, peopletest.BotID, importer.Upload{Topic: "news", Consent: "Made up", File: strings.NewReader("11\n"), Draft: true})
	assert.Equal(t, importer.StatusDraft, f.Finish(draft, err).Status)
	f.Exec(`UPDATE imports SET created_at = now() - interval '8 days'`)
	assert.Contains(t, f.Finish(draft, nil).Error, "7 days")
	assert.Zero(t, f.Count(`blobs`))
}

func TestUploadIsRefusedWholeIfTooLongOrCutOff(t *testing.T) {
	f := peopletest.New(t)
	upload := importer.Upload{Topic: "news", Consent: "Made up", File: bytes.NewReader(bytes.Repeat([]byte("\n"), 11_000_000))}
	_, err := f.Imports.Create(t.Context(), peopletest.Operator, peopletest.BotID, upload)
	assert.Equal(t, models.CodeTooLarge, models.CodeOf(err))

	body, sender := io.Pipe()
	sender.CloseWithError(io.ErrUnexpectedEOF)
	upload.File = io.MultiReader(strings.NewReader("123456789\n1234"), body)
	_, err = f.Imports.Create(t.Context(), peopletest.Operator, peopletest.BotID, upload)
	require.Error(t, err)
	assert.Zero(t, f.Count(`blobs`)+f.Count(`imports`))
}

// Statistics know nothing of a new bot's rows until its first import has ended.
func TestChatOfANewBotIsFoundWithoutReadingItsOthers(t *testing.T) {
	f := peopletest.New(t)
	f.Load(list(5000))
	var plan []string
	require.NoError(t, f.Tx.Raw(`EXPLAIN SELECT id FROM subscribers WHERE bot_id = 2 AND chat_id = 7`).Scan(&plan).Error)
	require.Contains(t, plan[0], "subscribers_chat_unique")
}

func BenchmarkImportMillion(b *testing.B) {
	file := list(1_000_000)
	for b.Loop() {
		b.StopTimer()
		f := peopletest.On(b, dbtest.Open(b, dbtest.NewServer(b).URL()))
		b.StartTimer()
		require.EqualValues(b, 1_000_000, f.Load(file).Subscribed)
	}
}
