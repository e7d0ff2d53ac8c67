package audience_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/audience"
)

func orders(n int) [][]int {
	if n == 0 {
		return [][]int{nil}
	}
	var all [][]int
	for _, order := range orders(n - 1) {
		for at := range n {
			all = append(all, slices.Insert(slices.Clone(order), at, n-1))
		}
	}
	return all
}

func TestLatestOwnWordWinsInEveryOrderOfArrival(t *testing.T) {
	f := setup(t)
	began := f.now().Add(-time.Hour)
	minute := func(n int) time.Time { return began.Add(time.Duration(n) * time.Minute) }
	put := func(chatID int64, consentedAt *time.Time) {
		_, err := f.Put(t.Context(), operator, botID, chatID, audience.Changes{Topics: &[]string{"news", "offers"}, Consent: "Form", ConsentedAt: consentedAt})
		require.NoError(t, err)
	}
	arrivals := []func(chatID int64){
		func(chatID int64) { put(chatID, new(minute(1))) },
		func(chatID int64) {
			f.edit(chatID, &audience.Update{ID: 2, Date: minute(2).Unix()}, (*audience.Editor).LeaveAll)
		},
		func(chatID int64) {
			require.NoError(t, f.db.Tx(t.Context(), func(tx *gorm.DB) error { return f.RecordConsent(tx, botID, chatID, offers, minute(3)) }))
		},
		func(chatID int64) { put(chatID, nil) },
	}
	for i, order := range orders(len(arrivals)) {
		chatID := int64(i + 1)
		for _, next := range order {
			arrivals[next](chatID)
		}
		assert.Equal(t, []string{"offers"}, f.chat(chatID).Topics, "order %v", order)
	}
}

func TestConsentFromAClockThatRunsAheadOutranksNoLaterStop(t *testing.T) {
	f := setup(t)
	_, err := f.Put(t.Context(), operator, botID, 1, audience.Changes{Topics: &[]string{"news"}, Consent: "Form", ConsentedAt: new(f.now().Add(time.Minute))})
	require.NoError(t, err)
	f.edit(1, &audience.Update{ID: 1, Date: f.now().Unix()}, (*audience.Editor).LeaveAll)
	assert.Empty(t, f.chat(1).Topics)
}
