package subscriber

import (
	"strconv"
	"strings"

	"example.com/sluice/models"
)

// LeaveData is the callback data of a button that unsubscribes from a topic.
func LeaveData(topicID int64) string { return models.LeavePrefix + strconv.FormatInt(topicID, 10) }

// leaveStartPrefix has capitals, so that no topic's key, which also follows /start, can read like it.
const leaveStartPrefix = "Unsubscribe-"

// LeaveLink is the address of a button that unsubscribes a private chat from a
// topic. A tap sends the bot "/start" and a parameter. Telegram keeps that
// message for 24 hours, where it drops a callback's press after 150 s.
//
// The link opens the tapper's own chat, so a group or a channel needs LeaveData.
func LeaveLink(botUsername string, topicID int64) string {
	return "https://t.me/" + botUsername + "?start=" + leaveStartPrefix + strconv.FormatInt(topicID, 10)
}

// ParseLeaveStart returns the topic that a /start parameter of LeaveLink names.
func ParseLeaveStart(parameter string) (topicID int64, ok bool) {
	digits, ok := strings.CutPrefix(parameter, leaveStartPrefix)
	topicID, err := strconv.ParseInt(digits, 10, 64)
	return topicID, ok && err == nil && topicID > 0
}
