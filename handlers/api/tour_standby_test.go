package api_test

import (
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/standby"
)

func (s *tour) goLive() {
	s.get("/standby")
	require.NoError(s.t, s.app.DB.Tx(s.t.Context(), func(tx *gorm.DB) error {
		_, err := standby.Begin(tx, installation.Copied, time.Now(), s.t.TempDir())
		return err
	}))
	s.get("/standby")
	s.call("POST", "/standby/go-live", `{"ran_on":false}`)
}
