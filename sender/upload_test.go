package sender

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

func TestAnUploadKeepsItsLeaseAndGivesWayToAShutdown(t *testing.T) {
	f := setup(t)
	_, job := f.claim(11)
	endless, _ := io.Pipe()
	defer endless.Close()
	job.Call.Message.Media = []content.Media{{ID: 1, Kind: content.MediaVideo}}
	job.Call.Files = []outbox.File{{Open: func() io.Reader { return endless }}}
	f.exec(`UPDATE deliveries SET lease_until = now()`)
	credentials, err := f.config.Bots.Credentials(t.Context(), f.botID)
	require.NoError(t, err)
	stopping, outcome := make(chan struct{}), make(chan outbox.Outcome, 1)
	f.dispatcher.stopping = stopping
	go func() { outcome <- f.dispatcher.deliver(t.Context(), credentials, job) }()

	f.eventually("the lease is renewed", func() bool {
		var renewed bool
		err := f.config.DB.With(t.Context()).Raw(`SELECT lease_until > now() FROM deliveries`).Scan(&renewed).Error
		return err == nil && renewed
	})
	close(stopping)
	assert.Equal(t, outbox.GivenBack, (<-outcome).Kind)
	assert.Empty(t, f.telegram.AllMessages())
}
