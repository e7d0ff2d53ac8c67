package outbox

import (
	"slices"
	"time"

	"example.com/sluice/models/lane"
)

// A chat gets its direct messages in the order in which they were queued. Due times cannot
// keep that order: a message that is put off, or tried again, goes to the back of the queue.

// longestOptOutRecheck spaces out the writes that put off a batch for as long as updates fail.
const longestOptOutRecheck = 30 * time.Second

// earlierDirectSQL counts the direct messages to the chat of d that must end before d may go. It stops
// at 30, so each of a thousand to one chat is put off twice a minute, and not after every message.
// One that has expired keeps its status until its next try is due, which can be minutes away.
// One that waits for opt-outs to be heard lets the others pass, since that can take days.
const earlierDirectSQL = `CASE WHEN d.kind = 'direct' THEN (
	SELECT count(*) FILTER (WHERE id < d.id) FROM (
		SELECT id FROM deliveries
		WHERE bot_id = q.bot_id AND chat_id = d.chat_id AND kind = 'direct' AND status IN ('pending', 'retry', 'sending')
		  AND (status = 'sending' OR (expires_at <= statement_timestamp() OR q.may_miss_opt_outs AND consent_topic_id IS NOT NULL) IS NOT TRUE)
		ORDER BY id + 0 LIMIT 30) first) ELSE 0 END`

// awaitsTurn reports whether a direct message must wait, for opt-outs to be heard or for others to its chat, and about how long.
func (c *laneClaim) awaitsTurn(row *candidate) (until time.Time, waits bool) {
	if row.ConsentTopicID != 0 && c.mayMissOptOuts() {
		return c.now.Add(min(recheckAfter+c.now.Sub(row.ChangedAt)/4, longestOptOutRecheck)), true
	}
	before := row.EarlierDirect
	if before == 0 && row.Kind == KindDirect && c.owesAnswerToLeaver(row.ChatID) {
		before = 1
	}
	if before == 0 {
		return time.Time{}, false
	}
	spacing := lane.Spacing(row.ChatID)
	if until = c.lane.ChatFreeAt(row.chat()); !until.After(c.now) {
		until = c.now.Add(spacing)
	}
	return until.Add(time.Duration(before-1) * spacing), true
}

// mayMissOptOuts reports whether a subscription that is stored may have been ended in the chat.
func (c *laneClaim) mayMissOptOuts() bool {
	return c.lane.Intake.Hold(c.now) != nil || !c.lane.Intake.HeardSince(c.awakeSince)
}

// owesAnswerToLeaver reports whether the answer to the chat's /stop is due. Direct messages
// come first in each round, so a run of them would take the chat each time that it is free.
func (c *laneClaim) owesAnswerToLeaver(chatID int64) bool {
	q := c.ownQueue(aheadReplyQueue)
	return slices.ContainsFunc(q.rows[q.taken:], func(reply *candidate) bool { return reply.ChatID == chatID && !reply.DueAt.After(c.now) })
}
