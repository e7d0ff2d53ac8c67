package subscriber

// Who may get a copy of a broadcast: a chat that has been subscribed to its topic,
// and within reach, without a break since the launch. The audience, the claim, the
// forecast and the look-up all take their conditions from here. They are on a
// subscriber, s, and its subscription to the topic, m. A moment is an SQL expression.

const (
	// SubscribedSQL is the condition for consent that stands now.
	SubscribedSQL = `m.active`
	// InReachSQL is the condition for a chat that the bot can write to now.
	InReachSQL = `s.reach = 'ok'`
)

// SubscribedSinceSQL is SubscribedSQL without a break since a moment.
func SubscribedSinceSQL(moment string) string {
	return SubscribedSQL + ` AND m.since <= ` + moment
}

// InReachSinceSQL is InReachSQL without a break since a moment.
func InReachSinceSQL(moment string) string {
	return InReachSQL + ` AND COALESCE(s.restored_at <= ` + moment + `, true)`
}

// CameAfterSQL is the condition for a chat that is subscribed and within reach
// now, but fails SubscribedSinceSQL or InReachSinceSQL for the moment.
func CameAfterSQL(moment string) string {
	return `GREATEST(m.since, s.restored_at) > ` + moment
}
