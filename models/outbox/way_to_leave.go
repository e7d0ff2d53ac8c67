package outbox

import "example.com/sluice/models/subscriber"

// wayToLeave gives an unsubscribe button its address, or else its callback data.
// A link still works if Sluice is down when it is tapped, and a callback button does not.
// But it opens the private chat of whoever taps it, so it cannot unsubscribe a group or a channel.
func wayToLeave(botUsername string, chatID, topicID int64) (url, data string) {
	if chatID > 0 {
		return subscriber.LeaveLink(botUsername, topicID), ""
	}
	return "", subscriber.LeaveData(topicID)
}
