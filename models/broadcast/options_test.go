package broadcast_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
)

func TestAnExpiryThatJSONCannotHoldIsRefused(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(broadcast.Options{}).ID
	w.Preview(id)
	expireAt := func(expiry time.Time) error {
		_, err := w.Broadcasts.Revise(t.Context(), sendtest.Operator, id, func(plan *broadcast.Plan) error {
			plan.ExpiresAt = &expiry
			return nil
		})
		return err
	}
	farWest, farEast := time.FixedZone("", -12*60*60), time.FixedZone("", 16*60*60)
	assert.Equal(t, models.CodeInvalid, models.CodeOf(expireAt(time.Date(9999, 12, 31, 23, 59, 0, 0, farWest))))
	assert.Equal(t, models.CodeInvalid, models.CodeOf(expireAt(time.Date(0, 1, 1, 0, 0, 0, 0, farEast))))

	require.NoError(t, expireAt(time.Date(9999, 12, 30, 0, 0, 0, 0, time.UTC)))
	w.Must(w.Broadcasts.RequestApproval(t.Context(), sendtest.Operator, id))
}
