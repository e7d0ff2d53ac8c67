package outbox_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/outbox"
)

func TestABroadcastOffersOnlyTheDecisionsThatAreAccepted(t *testing.T) {
	for name, test := range map[string]struct {
		set             string
		sendAgain, undo bool
	}{
		"Completed":    {`pruned = false`, true, true},
		"Recalled":     {`recalled = true`, false, true},
		"Expired":      {`expires_at = now()`, false, true},
		"PartlyPruned": {`pruned = true`, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			w, id := troubledWorld(t)
			require.NoError(t, decideOn(t, w, outbox.Selection{BroadcastID: id, Status: outbox.Held}, outbox.GiveUp))
			w.Exec(`UPDATE broadcasts SET ` + test.set)
			b := w.Get(id)
			check := func(decision outbox.Decision, status outbox.Status, reason outbox.Reason, allowed bool) {
				selection := outbox.Selection{BroadcastID: id, Kind: outbox.KindCopy, Status: status, Reason: reason}
				assert.Equal(t, allowed, b.Allows(decision, selection), "%s is offered", decision)
				assert.Equal(t, allowed, decideOn(t, w, selection, decision) == nil, "%s is accepted", decision)
			}
			check(outbox.Undo, outbox.Failed, outbox.ReasonGivenUp, test.undo)
			check(outbox.SendAgain, outbox.Unknown, outbox.ReasonTimeout, test.sendAgain)
		})
	}
}
