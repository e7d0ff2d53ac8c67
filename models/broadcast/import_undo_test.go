package broadcast_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/sendtest"
)

func TestAnImportThatIsUndoneMidRunGetsNoMoreCopiesAndNobodyLeft(t *testing.T) {
	w := sendtest.New(t)
	imports := importer.NewStore(w.DB, installation.ChatKey{})
	finish := func(step func(context.Context) (bool, error)) {
		for {
			worked, err := step(t.Context())
			require.NoError(t, err)
			if !worked {
				return
			}
		}
	}
	imp, err := imports.Create(t.Context(), sendtest.Operator, w.BotID, importer.Upload{Topic: "news", Consent: "Made up", File: strings.NewReader("chat_id\n1\n2\n3\n")})
	require.NoError(t, err)
	finish(imports.ImportNext)
	id := w.Launch(broadcast.Options{})
	w.Settle(w.Next(), sendtest.Delivered)

	_, err = imports.Undo(t.Context(), sendtest.Operator, imp.ID, importer.UndoRequest{})
	require.NoError(t, err)
	finish(imports.UndoNext)
	w.Drain()

	assert.EqualValues(t, 2, w.Get(id).Counts.Unsubscribed)
	aftermath, err := w.Broadcasts.Aftermath(t.Context(), sendtest.Operator, id)
	require.NoError(t, err)
	assert.Equal(t, broadcast.Aftermath{Sent: 1}, aftermath)
}
