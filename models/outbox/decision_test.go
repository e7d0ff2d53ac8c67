package outbox

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADecisionIsWordedForTheAuditLog(t *testing.T) {
	t.Parallel()
	summary := func(decision Decision, kind Kind, reason Reason, count int) string {
		return DecisionRequest{Selection: Selection{Kind: kind, Reason: reason}, Decision: decision}.summary(count).String()
	}
	assert.Equal(t, "Marked as sent one delivery. Telegram took the message and did not answer in time.", summary(MarkSent, KindCopy, ReasonTimeout, 1))
	assert.Equal(t, "Gave up on 5000 edits. Telegram does not let this message be edited.", summary(GiveUp, KindEdit, ReasonCannotEdit, 5000))
	assert.Equal(t, "Put back in Review 2 deletions. An operator gave up on it.", summary(Undo, KindDelete, ReasonGivenUp, 2))
}
