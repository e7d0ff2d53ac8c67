package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb/dbtest"
)

func TestAFilesOptOutsGoOnlyOnRequestAndNeverAPersonsOwn(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Load("chat_id\n1\n2\n3\n4\n5\n6\n7\n8\n")
	f.Edit(2, nil, (*subscriber.Editor).LeaveAll)
	f.Edit(3, nil, (*subscriber.Editor).LeaveAll)
	f.Edit(3, nil, peopletest.Join)
	f.Edit(4, nil, peopletest.Leave)
	before := f.state(1, 3, 4, 8)
	wrong := f.load(importer.ModeOptOut, "", "chat_id,status\n1,left\n2,left\n3,left\n4,left\n5,left\n6,left\n7,left\n8,blocked\n9,left\n")
	f.Edit(5, nil, (*subscriber.Editor).LeaveAll)
	// This was sent days before the import, and so changes no choice that shows.
	f.Edit(6, &subscriber.Update{ID: 1, Date: f.Now().Unix() - 3*86400}, peopletest.Leave)
	again := f.load(importer.ModeOptOut, "", "chat_id\n7\n")

	assert.Equal(t, counts{OptOutsKept: 5, LeftForChoice: 2, LeftForImport: 1}, f.undo(wrong, importer.UndoRequest{}))
	assert.Empty(t, f.members())
	_, err := f.Imports.Undo(t.Context(), peopletest.Operator, wrong.ID, importer.UndoRequest{OptOuts: true})
	require.ErrorContains(t, err, "Say why")
	_, err = f.Imports.Undo(t.Context(), peopletest.Support, wrong.ID, withOptOuts)
	require.Error(t, err)

	assert.Equal(t, counts{OptOutsTakenBack: 5, LeftForChoice: 2, LeftForImport: 1}, f.undo(wrong, withOptOuts))
	assert.Equal(t, before, f.state(1, 3, 4, 8))
	assert.Equal(t, []int64{1, 3, 8}, f.members())
	f.undo(again, importer.UndoRequest{})
	plan, err := f.Imports.PlanUndo(t.Context(), peopletest.Operator, again.ID)
	require.NoError(t, err)
	assert.True(t, plan.Import.CanUndo() && plan.CanTakeBackOptOuts, "though it has only repeated an opt-out")
	f.undo(again, withOptOuts)
	assert.Equal(t, counts{OptOutsTakenBack: 6, LeftForChoice: 2}, f.undo(wrong, withOptOuts), "the same mistake twice is no dead end")
	f.Load("chat_id\n2\n4\n5\n6\n9\n")
	assert.Equal(t, []int64{1, 3, 7, 8, 9}, f.members())
	f.requireGrowthAddsUp()

	f.Edit(1, &subscriber.Update{ID: 2, Date: wrong.CreatedAt.Unix() - 60}, (*subscriber.Editor).LeaveAll)
	assert.Empty(t, f.Chat(1).Topics, "a /stop that was still on its way is heard")
}

func TestAStopBetweenTwoRowsOfAFileIsNotTakenBack(t *testing.T) {
	f := undoing{peopletest.New(t)}
	const chatID = 5_200_000_000
	f.put(chatID, subscriber.Changes{Topics: &[]string{"news"}})
	between := strings.TrimPrefix(strings.ReplaceAll(manyChats(4000), "\n", ",active\n"), "chat_id,active\n")
	file := fmt.Sprintf("chat_id,status\n%d,left\n%s%[1]d,blocked\n", chatID, between)
	wrong, err := f.Imports.Create(t.Context(), peopletest.Operator, peopletest.BotID, importer.Upload{Mode: importer.ModeUpdate, File: strings.NewReader(file)})
	f.Step()
	require.EqualValues(t, 1, f.Count(`subscribers WHERE topic_ids = '{}' AND reach = 'ok'`))
	f.Edit(chatID, nil, (*subscriber.Editor).LeaveAll)

	assert.Equal(t, counts{LeftForChoice: 1}, f.undo(f.Finish(wrong, err), withOptOuts))
	assert.Empty(t, f.members())
}

func TestAnOptOutThatABrokenImportRepeatedIsNotTakenBack(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Load("chat_id\n1\n2\n")
	wrong := f.load(importer.ModeOptOut, "", "chat_id\n1\n2\n")
	// The chunk's part commits, and the chunk does not.
	f.Exec(`ALTER TABLE imports ADD CONSTRAINT crash CHECK (imported = 0) NOT VALID`)
	right, err := f.Imports.Create(t.Context(), peopletest.Operator, peopletest.BotID, importer.Upload{Mode: importer.ModeOptOut, File: strings.NewReader("chat_id\n2\n")})
	require.NoError(t, err)
	_, err = f.Imports.ImportNext(t.Context())
	require.ErrorContains(t, err, "crash")
	f.Exec(`ALTER TABLE imports DROP CONSTRAINT crash`)
	_, err = f.Imports.Cancel(t.Context(), peopletest.Operator, right.ID)
	require.NoError(t, err)

	assert.Equal(t, counts{OptOutsTakenBack: 1, LeftForImport: 1}, f.undo(wrong, withOptOuts))
}

func TestARestoreRepeatsNoOptOutThatWasTakenBack(t *testing.T) {
	t.Parallel()
	url, dir := dbtest.URL(t), t.TempDir()
	f := undoing{peopletest.On(t, dbtest.Open(t, url))}
	f.Load("chat_id\n1\n2\n3\n4\n")
	f.Exec(`UPDATE installation SET term = gen_random_uuid()`)
	backup := dbtest.Open(t, dbtest.Dumped(t, url))
	flush := func() { require.NoError(t, journal.NewWriter(f.DB, installation.ChatKey{}, dir).Flush(t.Context())) }

	const file = "chat_id,unsubscribed_at\n1,2020-01-15\n2,2020-01-15\n3,2020-01-15\n4,2020-01-15\n5,2020-01-15\n"
	wrong := f.load(importer.ModeOptOut, "", file)
	f.Edit(2, nil, peopletest.Leave)
	flush()
	f.undo(wrong, withOptOuts)
	flush()
	f.Edit(3, nil, peopletest.Leave)
	f.load(importer.ModeOptOut, "", "chat_id,unsubscribed_at\n4,2020-01-15\n")
	flush()
	require.Equal(t, []int64{1}, f.members())

	f.DB, f.Tx, f.Imports = backup, backup.With(t.Context()), importer.NewStore(backup, installation.ChatKey{})
	require.NoError(t, backup.Tx(t.Context(), func(tx *gorm.DB) error {
		lost, err := journal.FindLost(tx, journal.ReadOwn(dir))
		if err == nil {
			_, err = lost.Replay(tx, f.Subscribers, installation.ChatKey{})
		}
		return err
	}))
	f.Load("chat_id\n2\n3\n4\n5\n")
	assert.Equal(t, []int64{1, 5}, f.members())
}
