package subscriber_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func TestReplayedOptOutReachesOnlyItsTopic(t *testing.T) {
	f := peopletest.New(t)
	const chatID = 9100015849
	f.Edit(chatID, nil, func(e *subscriber.Editor) {
		e.Join(peopletest.News)
		e.Join(peopletest.Offers)
	})
	replayLeaving := func(topicKey string) {
		at := f.Now().Add(time.Minute)
		choice := subscriber.PastChoice{
			Kind: subscriber.ChoiceLeft, Digest: installation.ChatKey{}.Digest(chatID), TopicKey: topicKey,
			At: at, Stamp: fmt.Sprintf(`{"date": %d, "left": true}`, at.Unix()),
		}
		require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
			_, err := f.Subscribers.Replay(tx, peopletest.BotID, []subscriber.PastChoice{choice})
			return err
		}))
	}

	replayLeaving("made-after-the-backup")
	assert.Equal(t, []string{"news", "offers"}, f.Chat(chatID).Topics)
	replayLeaving("offers")
	assert.Equal(t, []string{"news"}, f.Chat(chatID).Topics)
}
