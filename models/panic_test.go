package models_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

func TestAPanicBecomesAnErrorThatSaysWhere(t *testing.T) {
	t.Parallel()
	err := models.CatchPanic(func() error { panic("out of cheese") })
	require.ErrorIs(t, err, models.ErrPanic)
	require.ErrorContains(t, err, "out of cheese")
	require.ErrorContains(t, err, "panic_test.go")

	require.Equal(t, io.EOF, models.CatchPanic(func() error { return io.EOF }))
}
