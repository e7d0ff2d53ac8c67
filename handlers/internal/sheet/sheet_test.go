package sheet

import (
	"context"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/pool"
)

func TestNoCellReadsAsAFormula(t *testing.T) {
	t.Parallel()
	for _, cell := range []string{"=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r\n=1", " =1", "＝1"} {
		assert.Equal(t, []string{"'" + cell}, defuse([]string{cell}))
	}
	plain := []string{"", "a=b", "-1001234567890", "42", "Привет"}
	assert.Equal(t, plain, defuse(plain))
}

func TestLargeWorkbookSpillsOnlyWhereASweepReaches(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	var spilled []string
	stop := models.NotFound("There is no such list.")

	err := Download[string]{
		Headings: []string{"name"},
		Row:      func(cell string) []string { return []string{cell} },
		Read: func(_ context.Context, request models.PageRequest) (models.Page[string], error) {
			if request.After == "" {
				return models.Page[string]{Items: slices.Repeat([]string{strings.Repeat("a", 30_000)}, 600), Next: "more"}, nil
			}
			spilled, _ = filepath.Glob(filepath.Join(temporary, ".sluice-scratch-*", "*"))
			return models.Page[string]{}, stop
		},
	}.SendWorkbook(t.Context(), httptest.NewRecorder())

	require.ErrorIs(t, err, stop)
	require.Len(t, spilled, 1)
	require.NoDirExists(t, filepath.Dir(spilled[0]))
}

func TestRefusedDownloadWritesNothing(t *testing.T) {
	t.Parallel()
	refusal, response := models.NotFound("There is no such list."), httptest.NewRecorder()

	err := Download[string]{
		Headings: []string{"name"},
		Read: func(context.Context, models.PageRequest) (models.Page[string], error) {
			return models.Page[string]{}, refusal
		},
	}.Send(t.Context(), response)

	require.ErrorIs(t, err, refusal)
	require.Empty(t, response.Header())
	require.Empty(t, response.Body.String())
}

// slowClient does something else before it takes each piece of an answer.
type slowClient struct {
	*httptest.ResponseRecorder
	meanwhile func()
}

func (c slowClient) Write(piece []byte) (int, error) {
	c.meanwhile()
	return c.ResponseRecorder.Write(piece)
}

func TestAnExportHoldsNoTurnWhileItWaitsForItsClient(t *testing.T) {
	t.Parallel()
	ctx := heavy.NewQueue(pool.DefaultConnections, func() bool { return false }).For(t.Context(), "ann")
	download := Download[string]{
		Headings: []string{"name"},
		Row:      func(cell string) []string { return []string{cell} },
		Read: func(_ context.Context, request models.PageRequest) (models.Page[string], error) {
			if request.After == "" {
				return models.Page[string]{Items: []string{"a"}, Next: "more"}, nil
			}
			return models.Page[string]{Items: []string{"b"}}, nil
		},
	}
	anotherExport := func() {
		answer := httptest.NewRecorder()
		require.NoError(t, download.Send(ctx, answer))
		require.Equal(t, "\uFEFFname\na\nb\n", answer.Body.String())
	}
	require.NoError(t, download.Send(ctx, slowClient{httptest.NewRecorder(), anotherExport}))
	require.NoError(t, download.SendWorkbook(ctx, slowClient{httptest.NewRecorder(), anotherExport}))
}
