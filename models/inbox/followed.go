package inbox

// No index leads from a chat to its copies, since that would slow every send. So the bot's broadcasts
// are asked one by one, each through its own index of copies, from the one that ended last.

// followedSQL selects the broadcast that the Incoming m follows: the one whose copy it replies to, or else the one
// whose copy last reached the chat before it. A long broadcast can reach a chat after a later one has, so the first copy
// that is found only sets how far back to look.
var followedSQL = `
	SELECT COALESCE(
		CASE WHEN m.reply_to > 0 THEN (SELECT id FROM (` + copiesSQL(`s.created_at`, `jsonb_contains(message_ids, to_jsonb(m.reply_to))`) + ` LIMIT 1) replied) END,
		(SELECT (SELECT id FROM (` + copiesSQL(`found.claimed_at`, reachedBeforeSQL) + `) rivals ORDER BY claimed_at DESC LIMIT 1)
		 FROM (` + copiesSQL(`s.created_at`, reachedBeforeSQL) + ` LIMIT 1) found))
	FROM subscribers s WHERE s.bot_id = m.bot_id AND s.chat_id = m.chat_id`

// stillFollowedSQL is the broadcast of the stored message m. A copy that was on its way when m came may since have
// failed, or been put off. That is rare, so it is found out on reading, and costs a settle nothing.
var stillFollowedSQL = `
	CASE WHEN (SELECT (` + claimedBeforeSQL + `) IS NOT TRUE FROM deliveries WHERE kind = 'copy' AND broadcast_id = m.broadcast_id AND chat_id = m.chat_id
	           AND (NOT may_have_arrived) IS TRUE)
	THEN (` + followedSQL + `) ELSE m.broadcast_id END`

// claimedBeforeSQL goes by the claim, since a quick reply can come before the copy is settled.
const claimedBeforeSQL = `(status IN ('sent', 'sending', 'unknown') OR may_have_arrived) AND claimed_at < ` + datedSQL + ` + interval '1 second'`

// reachedBeforeSQL holds for a copy that may have been in the chat when m was written.
// Telegram gives only m's second: within that, an update that comes at once was written
// about now, and for a late one the ids of the two messages, which rise in a chat, tell the order.
const reachedBeforeSQL = claimedBeforeSQL + `
	AND (claimed_at >= ` + datedSQL + ` AND statement_timestamp() > ` + datedSQL + ` + interval '5 seconds' AND (message_ids->>0)::bigint > m.telegram_id) IS NOT TRUE`

// copiesSQL selects the copies to m's chat that meet a condition, among the last 1,000 broadcasts that were still going at a moment.
func copiesSQL(moment, condition string) string {
	return `
		SELECT b.id, d.claimed_at FROM (
			SELECT id FROM broadcasts WHERE bot_id = m.bot_id AND launched_at IS NOT NULL AND COALESCE(finished_at, 'infinity') >= ` + moment + `
			ORDER BY COALESCE(finished_at, 'infinity') DESC LIMIT 1000) b,
		LATERAL (SELECT claimed_at FROM deliveries WHERE kind = 'copy' AND broadcast_id = b.id AND chat_id = m.chat_id AND (` + condition + `) IS TRUE LIMIT 1) d`
}
