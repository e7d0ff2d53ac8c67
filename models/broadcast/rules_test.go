package broadcast_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// draftWithRules makes a draft that is ready to be confirmed.
func draftWithRules(w *sendtest.World, t *testing.T, options broadcast.Options, include ...audience.Rule) int64 {
	t.Helper()
	id := w.Draft(options).ID
	w.Must(w.Broadcasts.Revise(t.Context(), operator, id, func(plan *broadcast.Plan) error {
		plan.Audience.Include = include
		return nil
	}))
	w.Preview(id)
	return id
}

func TestConfirmWarnsOfDaysThatMoveAndNumbersWithTwoReadings(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Exec(`UPDATE subscribers SET attributes = '{"Spent": "1.500", "visits": "1,200", "rate": "12,5"}'`)
	warnings := func(options broadcast.Options, rules ...audience.Rule) string {
		id := draftWithRules(w, t, options, rules...)
		_, err := audience.Resolve(w.DB.With(t.Context()), operator, w.BotID, w.Get(id).Audience)
		require.NoError(t, err, "a saved rule passes again")
		preflight, err := w.Broadcasts.Preflight(t.Context(), operator, id)
		require.NoError(t, err)
		return fmt.Sprint(preflight.Warnings)
	}
	recent := audience.Rule{Kind: audience.RuleJoinedWithin, Days: 7}
	assert.Contains(t, warnings(broadcast.Options{SendAt: "2060-01-05T09:00"}, recent), "counts back from the start")
	assert.NotContains(t, warnings(broadcast.Options{}, recent), "counts back")

	above := func(attribute string) audience.Rule {
		return audience.Rule{Kind: audience.RuleAttribute, Attribute: attribute, Compare: audience.MoreThan, Values: []string{"1234e-3"}}
	}
	said := warnings(broadcast.Options{}, above("spent"), above("visits"), above("rate"))
	assert.Contains(t, said, "“spent” has values such as 1.500, which is read as 1 and a fraction.")
	assert.Contains(t, said, "“visits” has values such as 1,200, which is read as 1200.")
	assert.NotContains(t, said, "“rate”")
}

func TestLookUpAdmitsARuleThatRetentionHasBlinded(t *testing.T) {
	d := newSupportFixture(t, 1, 2)
	earlier := d.Launch(broadcast.Options{})
	d.Drain()
	d.join(3, subscriber.Changes{})
	rule := audience.Rule{Kind: audience.RuleNotReceived, BroadcastID: earlier}
	launched := d.Must(d.Confirm(draftWithRules(d.World, t, broadcast.Options{}, rule))).ID
	d.Get(launched)
	waiting := d.Must(d.Confirm(draftWithRules(d.World, t, broadcast.Options{SendAt: "2060-01-05T09:00"}, rule))).ID
	d.expect(launched, 1, broadcast.Excluded, "did not receive")

	d.Exec(`UPDATE broadcasts SET pruned = true WHERE id = ?`, earlier)
	d.expect(launched, 1, broadcast.Excluded, "most likely by the rule about an earlier broadcast")
	d.expect(waiting, 1, outbox.Unknown, "depends on who received an earlier broadcast")
}
