package audience_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func TestRandomAudiencesMeanTheSameEverywhere(t *testing.T) {
	t.Run("InASmallTopic", func(t *testing.T) { testRandomAudiences(t, 1, 0) })
	t.Run("InATopicThatIsScanned", func(t *testing.T) { testRandomAudiences(t, 2, audience.SmallTopic) })
}

func testRandomAudiences(t *testing.T, seed uint64, leavers int) {
	f := peopletest.New(t)
	// A count keeps 64 ids to a row. These ids fill several rows, and share their bits, the last one included.
	f.Exec(`ALTER TABLE subscribers ALTER id RESTART WITH 15 SET INCREMENT BY 16`)
	c := newCrowd(f, seed)
	f.Exec(`INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 1, 1000 + n, false FROM generate_series(1, ?::integer) n`, leavers)
	var audiences []audience.Definition
	for range 30 {
		d, err := audience.Resolve(f.Tx, account.Sluice(), peopletest.BotID, audience.Definition{Topic: "news", Include: c.someRules(2), Exclude: c.someRules(2)})
		require.NoError(t, err)
		audiences = append(audiences, d)
		want, wantMeeting := c.expect(d)

		counted, err := f.Audiences.Estimate(t.Context(), peopletest.Operator, peopletest.BotID, d)
		require.NoError(t, err)
		assert.EqualValues(t, len(want), counted.Recipients, "%+v", d)
		for i, rule := range slices.Concat(counted.Rules.Include, counted.Rules.Exclude) {
			assert.Equal(t, wantMeeting[i], rule.Chats, rule.Rule)
		}
		sel := audience.Selection{Filter: subscriber.Filter{Topic: "news", Status: subscriber.StatusActive}, Include: d.Include, Exclude: d.Exclude}
		assert.ElementsMatch(t, want, listed(f, sel), "%+v", d)
	}

	launch := f.Now()
	c.changeSome(f)
	for _, d := range audiences {
		want, _ := c.expect(d)
		assert.ElementsMatch(t, want, enqueued(f, d, launch), "%+v", d)
		for range 3 {
			chatID := c.chats[c.random.IntN(len(c.chats))].id
			assert.Equal(t, slices.Contains(want, chatID), f.Explain(d, chatID, launch).Included, "chat %d in %+v", chatID, d)
		}
	}
}

// enqueued reads the first chunk of an audience, which holds all of a crowd.
func enqueued(f peopletest.Fixture, d audience.Definition, asOf time.Time) (chatIDs []int64) {
	members, _, err := audience.Members(f.Tx, peopletest.BotID, d, asOf, 0, 100)
	require.NoError(f.T, err)
	for _, member := range members {
		chatIDs = append(chatIDs, member.ChatID)
	}
	return chatIDs
}
