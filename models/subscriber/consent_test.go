package subscriber_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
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
	f := peopletest.New(t)
	began := f.Now().Add(-time.Hour)
	minute := func(n int) time.Time { return began.Add(time.Duration(n) * time.Minute) }
	put := func(chatID int64, consentedAt *time.Time) {
		_, err := f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, chatID, subscriber.Changes{Topics: &[]string{"news", "offers"}, Consent: "Form", ConsentedAt: consentedAt})
		require.NoError(t, err)
	}
	arrivals := []func(chatID int64){
		func(chatID int64) { put(chatID, new(minute(1))) },
		func(chatID int64) {
			f.Edit(chatID, &subscriber.Update{ID: 2, Date: minute(2).Unix()}, (*subscriber.Editor).LeaveAll)
		},
		func(chatID int64) {
			require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
				return f.Subscribers.RecordConsent(tx, peopletest.BotID, chatID, peopletest.Offers, subscriber.Thread{}, minute(3))
			}))
		},
		func(chatID int64) { put(chatID, nil) },
	}
	for i, order := range orders(len(arrivals)) {
		chatID := int64(i + 1)
		for _, next := range order {
			arrivals[next](chatID)
		}
		assert.Equal(t, []string{"offers"}, f.Chat(chatID).Topics, "order %v", order)
	}
}

func TestConsentFromAClockThatRunsAheadOutranksNoLaterStop(t *testing.T) {
	f := peopletest.New(t)
	_, err := f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, 1, subscriber.Changes{Topics: &[]string{"news"}, Consent: "Form", ConsentedAt: new(f.Now().Add(time.Minute))})
	require.NoError(t, err)
	f.Edit(1, &subscriber.Update{ID: 1, Date: f.Now().Unix()}, (*subscriber.Editor).LeaveAll)
	assert.Empty(t, f.Chat(1).Topics)
}
