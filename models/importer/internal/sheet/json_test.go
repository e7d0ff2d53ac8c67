package sheet

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestArrayOnOneLineHasALimitOfItems(t *testing.T) {
	t.Parallel()
	const array = `[1,2,3]`
	file := JSONFile{File: io.NewSectionReader(strings.NewReader(array), 0, int64(len(array)))}
	_, err := file.Keys(3)
	require.NoError(t, err)
	_, err = file.Keys(2)
	require.ErrorContains(t, err, "more than 2 items")
}
