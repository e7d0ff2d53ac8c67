package models_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
)

func TestPauseAndCancelTellSendersToStartNoClaimedCall(t *testing.T) {
	w := sendtest.New(t, 1)
	id, heard := w.Launch(broadcast.Options{}), listen(t, w)

	w.Must(w.Broadcasts.Pause(t.Context(), sendtest.Operator, id))
	require.Contains(t, heard(), "stop 1")
	w.Must(w.Broadcasts.Cancel(t.Context(), sendtest.Operator, id))
	require.Contains(t, heard(), "stop 1")
}
