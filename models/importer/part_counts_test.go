package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
)

// halfDone is an import whose parts are in, and whose chunk is not. It adds 2,500 chats, renames one and removes two.
func halfDone(t *testing.T) (peopletest.Fixture, importer.Import) {
	t.Helper()
	f := peopletest.New(t)
	f.Load("chat_id,first_name\n9100000001,Old\n9100000002,Old\n9100000003,Old\n")
	var file strings.Builder
	file.WriteString("chat_id,first_name,status\n9100000001,New,active\n9100000002,,blocked\n9100000003,,unsubscribed\n")
	for i := range 2500 {
		fmt.Fprintf(&file, "%d,,active\n", 5100000000+i)
	}
	imp, err := f.Upload(file.String())
	require.NoError(t, err)
	f.Exec(`ALTER TABLE imports ADD CONSTRAINT no_progress CHECK (rows_read = 0) NOT VALID`)
	_, err = f.Imports.ImportNext(t.Context())
	require.Error(t, err)
	require.EqualValues(t, 2503, f.Count(`subscribers`))
	f.Exec(`ALTER TABLE imports DROP CONSTRAINT no_progress`)
	return f, imp
}

func countsOf(imp importer.Import) []int64 {
	return []int64{imp.Imported, imp.Subscribed, imp.OptedOut, imp.Removed, imp.Changed}
}

func TestChunkThatFailsHalfwayIsCountedOnce(t *testing.T) {
	f, imp := halfDone(t)
	entries := f.Count(`subscriber_events`)
	assert.Equal(t, []int64{2503, 2500, 2, 2, 1}, countsOf(f.Finish(imp, nil)))
	assert.Equal(t, entries, f.Count(`subscriber_events`))
	assert.Zero(t, f.Count(`import_parts`))
}

func TestImportCancelledWithHalfAChunkInCountsWhatThatDid(t *testing.T) {
	f, imp := halfDone(t)
	imp = f.Finish(f.Imports.Cancel(t.Context(), peopletest.Operator, imp.ID))
	assert.Equal(t, []int64{2502, 2500, 2, 2, 1}, countsOf(imp))
	assert.Zero(t, f.Count(`import_parts`))
}
