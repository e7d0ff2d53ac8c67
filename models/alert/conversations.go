package alert

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/inbox"
)

// conversationsRest is the least time between two alerts of one bot's conversations.
const conversationsRest = 15 * time.Minute

// toldQueue is what the name of such an alert's cause holds. The times are in Unix microseconds.
type toldQueue struct{ botID, at, newest int64 }

const toldQueueFormat = string(ConversationsWaiting) + ":%d:%d:%d"

// conversationCauses has an alert last through its rest, and after that until a conversation begins to wait that it did not count.
func conversationCauses(tx *gorm.DB, state polledState) (causes []cause, err error) {
	untold := map[int64]int64{}
	for _, queue := range state.Queues {
		untold[queue.BotID] = queue.Newest.UnixMicro()
	}
	for _, name := range state.Raised {
		var told toldQueue
		if _, err := fmt.Sscanf(name, toldQueueFormat, &told.botID, &told.at, &told.newest); err != nil {
			continue
		}
		if newest, waits := untold[told.botID]; waits && newest <= told.newest || state.Now.Sub(time.UnixMicro(told.at)) < conversationsRest {
			causes = append(causes, cause{name: name})
			delete(untold, told.botID)
		}
	}
	for botID, newest := range untold {
		count, err := inbox.CountWaiting(tx, botID)
		if err != nil {
			return nil, err
		}
		if count > 0 {
			causes = append(causes, cause{
				name:   fmt.Sprintf(toldQueueFormat, botID, state.Now.UnixMicro(), newest),
				notice: notice{trigger: ConversationsWaiting, botID: botID, body: i18n.T("Conversations that wait for an answer: %d.", count)},
			})
		}
	}
	return causes, nil
}
