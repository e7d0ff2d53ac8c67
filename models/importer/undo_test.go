package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

// undoing is a bot whose imports are undone. Its chats are made up.
type undoing struct{ peopletest.Fixture }

type counts = subscriber.UndoCounts

var withOptOuts = importer.UndoRequest{OptOuts: true, Reason: "The wrong file"}

func (f undoing) load(mode importer.Mode, topic, file string) importer.Import {
	f.T.Helper()
	upload := importer.Upload{Mode: mode, Topic: topic, Consent: "Made up", File: strings.NewReader(file)}
	if mode == importer.ModeMirror {
		upload.MaxRemovedPercent = new(100)
	}
	imp := f.Finish(f.Imports.Create(f.T.Context(), peopletest.Operator, peopletest.BotID, upload))
	require.Equal(f.T, importer.StatusDone, imp.Status, imp.Error)
	return imp
}

func (f undoing) put(chatID int64, changes subscriber.Changes) {
	f.T.Helper()
	changes.Consent = "A form"
	_, err := f.Subscribers.Put(f.T.Context(), peopletest.Operator, peopletest.BotID, chatID, changes)
	require.NoError(f.T, err)
}

func (f undoing) begin(imp importer.Import, request importer.UndoRequest) {
	f.T.Helper()
	_, err := f.Imports.Undo(f.T.Context(), peopletest.Operator, imp.ID, request)
	require.NoError(f.T, err)
}

func (f undoing) step() bool {
	f.T.Helper()
	worked, err := f.Imports.UndoNext(f.T.Context())
	require.NoError(f.T, err)
	return worked
}

func (f undoing) end(imp importer.Import) counts {
	f.T.Helper()
	for f.step() {
	}
	now := f.Finish(imp, nil)
	require.Equal(f.T, importer.StatusDone, now.Undo.Status)
	require.Equal(f.T, imp.Status, now.Status)
	return now.Undo.Counts
}

// undo also holds the plan of a first run against what is then done.
func (f undoing) undo(imp importer.Import, request importer.UndoRequest) counts {
	f.T.Helper()
	plan, err := f.Imports.PlanUndo(f.T.Context(), peopletest.Operator, imp.ID)
	require.NoError(f.T, err)
	f.begin(imp, request)
	done := f.end(imp)
	if plan.Import.Undo == nil && !request.OptOuts {
		assert.Equal(f.T, plan.Counts, done)
	}
	return done
}

func (f undoing) members() []int64 {
	f.T.Helper()
	return f.Members(peopletest.Everyone, f.Now())
}

// state is all that an undo must bring back of the chats.
func (f undoing) state(chatIDs ...int64) (rows []string) {
	f.T.Helper()
	require.NoError(f.T, f.Tx.Raw(`
		SELECT (chat_id, first_name, last_name, username, language, language_inferred, timezone, quiet_hours, attributes, choices, reach,
			ARRAY(SELECT unnest(topic_ids) ORDER BY 1))::text
		FROM subscribers WHERE chat_id IN ? ORDER BY chat_id`, chatIDs).Scan(&rows).Error)
	return rows
}

func (f undoing) requireGrowthAddsUp() {
	f.T.Helper()
	days, err := f.Subscribers.Growth(f.T.Context(), peopletest.Operator, peopletest.BotID, "news", 2)
	require.NoError(f.T, err)
	require.EqualValues(f.T, len(f.members()), days[0].Change+days[1].Change)
}

func TestUndoTakesBackOnlyWhatNobodyHasSetSince(t *testing.T) {
	f := undoing{peopletest.New(t)}
	news := &[]string{"news"}
	f.put(1, subscriber.Changes{Topics: news})
	f.Edit(7, nil, peopletest.Join)
	f.put(7, subscriber.Changes{Topics: &[]string{}})
	wrong := f.Load("chat_id,plan\n1,\n2,x\n3,\n4,\n5,\n6,\n7,\n8,\n9,\n10,\n-11,\n-12,\n")
	f.Edit(3, &subscriber.Update{ID: 1, Date: f.Now().Unix() - 3600}, peopletest.Join)
	f.Edit(4, nil, peopletest.Leave)
	f.put(5, subscriber.Changes{Topics: news})
	f.Load("chat_id\n6\n-12\n")
	f.Erase(8)
	f.Edit(9, nil, peopletest.Block)
	f.put(10, subscriber.Changes{FirstName: new("Named")})
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -11, -10011))
	f.Edit(-10012, nil, func(e *subscriber.Editor) { e.Wrote() })
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -12, -10012))

	assert.Equal(t, counts{Unsubscribed: 5, DetailsRestored: 1, LeftForChoice: 2, LeftForScript: 1, LeftForImport: 2}, f.undo(wrong, importer.UndoRequest{}))
	assert.Equal(t, []int64{1, 3, 5, 6, -10012}, f.members())
	assert.Empty(t, f.Chat(2).Attributes)
	assert.Equal(t, "Named", f.Chat(10).FirstName)
	f.requireGrowthAddsUp()
	history, err := subscriber.History(f.Tx, peopletest.BotID, 2)
	require.NoError(t, err)
	assert.Equal(t, "Import 1 was undone.", history[0].Detail().String())

	assert.EqualValues(t, 1, f.Load("chat_id\n2\n4\n8\n").Subscribed, "an undo is no opt-out, and lifts none")
}

func TestUndoOfAMirrorGivesBackPeopleAndDetails(t *testing.T) {
	f := undoing{peopletest.New(t)}
	const headings = "chat_id,first_name,language,timezone,plan\n"
	f.Load(headings + "1,Ann,,Europe/Paris,pro\n2,Bo,de,,pro\n3,Cy,de,,pro\n4,Di,de,,pro\n5,,,,\n6,,,,\n7,,,,\n8,,,,\n9,,,,\n")
	f.Exec(`UPDATE subscribers SET language = 'fr', language_inferred = true WHERE chat_id = 1`)
	before := f.state(1, 5)
	wrong := f.load(importer.ModeMirror, "news", headings+"1,Anna,en,,\n2,X,en,,free\n3,X,en,,free\n4,X,en,,free\n")
	f.Edit(2, nil, func(e *subscriber.Editor) { e.ChooseLanguage("en") })
	f.put(3, subscriber.Changes{Attributes: subscriber.Attributes{"plan": "free"}})
	f.load(importer.ModeUpdate, "", "chat_id,first_name,plan\n4,X,\n")
	f.Edit(6, nil, (*subscriber.Editor).LeaveAll)
	f.put(7, subscriber.Changes{Topics: &[]string{"offers"}})
	f.Erase(8)
	f.Edit(9, nil, peopletest.Block)

	assert.Equal(t, counts{Resubscribed: 1, DetailsRestored: 4, LeftForChoice: 3, LeftForScript: 2, LeftForImport: 1}, f.undo(wrong, importer.UndoRequest{}))
	assert.Equal(t, before, f.state(1, 5))
	assert.Equal(t, []int64{1, 2, 3, 4, 5}, f.members())
	for chatID, want := range map[int64]string{2: "Bo en pro", 3: "Cy de free", 4: "X de pro"} {
		chat := f.Chat(chatID)
		assert.Equal(t, want, strings.Join([]string{chat.FirstName, chat.Language, chat.Attributes["plan"]}, " "))
	}
	record, err := f.Subscribers.Record(t.Context(), peopletest.Operator, peopletest.BotID, 5)
	require.NoError(t, err)
	assert.Equal(t, "Made up", record.Consents[0].Note, "the consent is the one that they gave")
	f.requireGrowthAddsUp()
}

func TestUndoingImportsInEitherOrderComesToTheSame(t *testing.T) {
	for _, order := range [][]int{{1, 0}, {0, 1, 0}} {
		t.Run(fmt.Sprint(order), func(t *testing.T) {
			f := undoing{peopletest.New(t)}
			f.Load("chat_id,plan\n1,free\n2,free\n")
			before := f.state(1, 2)
			imports := []importer.Import{
				f.load(importer.ModeMirror, "news", "chat_id,plan\n1,pro\n3,pro\n4,pro\n"),
				f.load(importer.ModeMirror, "news", "chat_id,plan\n1,gold\n3,pro\n"),
			}
			for n, i := range order {
				if f.undo(imports[i], importer.UndoRequest{}); n == 0 && i == 0 {
					assert.Equal(t, []int64{1, 3}, f.members(), "the later mirror stands")
					plan, err := f.Imports.PlanUndo(t.Context(), peopletest.Operator, imports[1].ID)
					require.NoError(t, err)
					assert.Contains(t, i18n.Sentences(plan.Limits...).String(), "Import 2 was undone only in part")
				}
			}
			assert.Equal(t, before, f.state(1, 2))
			assert.Equal(t, []int64{1, 2}, f.members())
		})
	}
}

func manyChats(n int) string {
	var file strings.Builder
	for i := range n {
		fmt.Fprintln(&file, 5_100_000_000+i*7)
	}
	return "chat_id\n" + file.String()
}

func TestUndoOfACancelledImportRunsOnceAndWaitsForOthers(t *testing.T) {
	f := undoing{peopletest.New(t)}
	imp, err := f.Upload(manyChats(4001))
	require.NoError(t, err)
	f.Step()
	_, err = f.Imports.Undo(t.Context(), peopletest.Operator, imp.ID, importer.UndoRequest{})
	require.ErrorContains(t, err, "still running")
	imp, err = f.Imports.Cancel(t.Context(), peopletest.Operator, imp.ID)
	require.NoError(t, err)
	f.begin(imp, importer.UndoRequest{})
	f.begin(imp, importer.UndoRequest{})
	require.True(t, f.step())

	// The undo has passed the first of these, and not the last.
	var members []int64
	require.NoError(t, f.Tx.Table("subscribers").Order("id").Pluck("chat_id", &members).Error)
	right, err := f.Upload(fmt.Sprintf("chat_id\n%d\n%d\n", members[0], members[len(members)-1]))
	require.False(t, f.step(), "it waits for an import")
	f.Finish(right, err)
	var replicas errgroup.Group
	for range 2 {
		replicas.Go(func() (err error) {
			// Each step is that of a process that has just started.
			for worked := true; worked && err == nil; {
				worked, err = importer.NewStore(f.DB, installation.ChatKey{}).UndoNext(t.Context())
			}
			return err
		})
	}
	require.NoError(t, replicas.Wait())
	f.begin(imp, importer.UndoRequest{})
	assert.False(t, f.step())
	assert.Equal(t, counts{Unsubscribed: 3999, LeftForImport: 1}, f.end(imp))
	assert.EqualValues(t, 2, f.Count(`subscriptions WHERE active`))
	assert.EqualValues(t, 3999, f.Count(`subscriber_events WHERE undo`))
	assert.EqualValues(t, 1, f.Count(`audit_entries WHERE action = 'import.undo'`))
}

func TestUndoSaysWhatItCannotDo(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Load("chat_id,plan\n1,free\n3,\n")
	old := f.Load("chat_id,plan,status\n1,pro,active\n2,pro,active\n3,,unsubscribed\n")
	// This is all that an import recorded before it could be undone.
	f.Exec(`UPDATE imports SET undo_record = 'subscriptions'`)
	f.Exec(`UPDATE subscriber_events SET replaced = NULL, import_id = CASE WHEN kind <> 'changed' THEN import_id END`)
	plan, err := f.Imports.PlanUndo(t.Context(), peopletest.Operator, old.ID)
	require.NoError(t, err)
	assert.Contains(t, plan.Limits[0].String(), "its details and its opt-outs stay")
	assert.False(t, plan.CanTakeBackOptOuts)
	_, err = f.Imports.Undo(t.Context(), peopletest.Operator, old.ID, withOptOuts)
	require.ErrorContains(t, err, "cannot be told from people's own")

	f.Load("chat_id\n1\n")
	looked := peopletest.Operator
	looked.Seen = plan.Facts().Seen()
	_, err = f.Imports.Undo(t.Context(), looked, old.ID, importer.UndoRequest{})
	require.ErrorContains(t, err, "the imports that came after it")
	assert.Equal(t, counts{Unsubscribed: 1, OptOutsKept: 1}, f.undo(old, importer.UndoRequest{}))
	assert.Equal(t, "pro", f.Chat(2).Attributes["plan"])

}

func TestAnImportBecomesFinalAndThenCostsNothing(t *testing.T) {
	f := undoing{peopletest.New(t)}
	old, recent := f.Load("chat_id\n1\n"), f.Load("chat_id\n1\n2\n")
	f.put(2, subscriber.Changes{Topics: &[]string{"news"}})
	age := func(imp importer.Import) {
		f.Exec(`UPDATE imports SET finished_at = finished_at - interval '30 days' WHERE id = ?`, imp.ID)
		_, err := f.Imports.ExpireUndos(t.Context())
		require.NoError(t, err)
	}

	age(old)
	_, err := f.Imports.Undo(t.Context(), peopletest.Operator, old.ID, importer.UndoRequest{})
	assert.Equal(t, models.CodeConflict, models.CodeOf(err))
	assert.Equal(t, counts{LeftForScript: 1}, f.undo(recent, importer.UndoRequest{}))

	age(recent)
	f.put(2, subscriber.Changes{Topics: &[]string{"news"}})
	assert.Zero(t, f.Count(`mentions`))
}
