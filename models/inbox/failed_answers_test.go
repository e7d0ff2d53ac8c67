package inbox_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/inbox"
)

func TestConversationWaitsAgainOnceIfItsAnswerGoesWrong(t *testing.T) {
	d := newDesk(t)
	unread := func() []int64 {
		require.NoError(t, d.inbox.FollowAnswers(t.Context()))
		return d.list(inbox.Filter{Unread: true})
	}
	d.receive(says(1, "Hello"), says(2, "Hello"), says(3, "Hello"))
	for chatID, key := range map[int64]string{1: "fails", 2: "arrives", 3: "is seen to fail"} {
		_, err := d.inbox.Answer(t.Context(), maria, 1, chatID, key, inbox.Answer{Text: "Hi", Close: chatID != 3})
		require.NoError(t, err)
	}
	assert.Empty(t, unread(), "the answers are on their way")

	early := maria
	early.Seen = d.get(3).Facts().Seen()
	d.Exec(`UPDATE deliveries SET status = CASE chat_id WHEN 2 THEN 'sent' ELSE 'failed' END`)
	_, err := d.inbox.Close(t.Context(), early, 1, 3)
	assert.Equal(t, models.CodeConflict, models.CodeOf(err), "nobody closes over a failure that they have not seen")
	d.must(d.inbox.Close(t.Context(), maria, 1, 3))

	assert.Equal(t, []int64{1}, unread())
	assert.NotNil(t, d.get(1).WaitingSince)
	d.must(d.inbox.MarkRead(t.Context(), maria, 1, 1, d.newest(1).ID))
	assert.Empty(t, unread())
}
