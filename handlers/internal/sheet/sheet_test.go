package sheet

import (
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

func TestNoCellReadsAsAFormula(t *testing.T) {
	t.Parallel()
	for _, cell := range []string{"=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r\n=1", " =1", "＝1"} {
		assert.Equal(t, []string{"'" + cell}, defuse([]string{cell}))
	}
	plain := []string{"", "a=b", "-1001234567890", "42", "Привет"}
	assert.Equal(t, plain, defuse(plain))
}

func TestRefusedDownloadWritesNothing(t *testing.T) {
	t.Parallel()
	refusal, response := models.NotFound("list"), httptest.NewRecorder()

	err := Download[string]{
		Headings: []string{"name"},
		Read:     func(models.PageRequest) (models.Page[string], error) { return models.Page[string]{}, refusal },
	}.Send(response)

	require.ErrorIs(t, err, refusal)
	require.Empty(t, response.Header())
	require.Empty(t, response.Body.String())
}
