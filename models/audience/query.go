package audience

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// sql is part of a statement, with its parameters.
type sql = clause.Expr

func not(test sql) sql { return gorm.Expr(`NOT (?)`, test) }

// Cause names the kind of reason that leaves a chat out of an audience.
type Cause string

// The causes, in the order in which they are tried.
const (
	CauseStranger      Cause = "stranger"
	CauseNotSubscribed Cause = "not_subscribed"
	CauseUnsubscribed  Cause = "unsubscribed"
	CauseBlocked       Cause = "blocked"
	CauseUnreachable   Cause = "unreachable"
	CauseLate          Cause = "late"
	CauseLanguage      Cause = "language"
	CauseSegment       Cause = "segment"
)

// Exclusion is one reason for leaving a chat out.
type Exclusion struct {
	Cause Cause `json:"cause"`
	// Reason is a phrase such as "Blocked the bot".
	Reason i18n.Text `json:"reason"`
	// Clause is Reason for the middle of a sentence: "blocked the bot".
	Clause i18n.Text `json:"-"`
}

// check is a condition that leaves a chat out, with the reason to give.
type check struct {
	Exclusion
	fails sql
}

// query is the one definition of an audience. The estimate, enqueueing at launch
// and "why not this chat?" differ only in the rows that they check.
type query struct {
	definition     Definition
	botID, topicID int64
	zone           *time.Location
	// asOf is nil for the present.
	asOf *time.Time
	// subscriptions is that table, or a subquery that rebuilds it as it was at asOf.
	subscriptions sql
	// spellings has, for each attribute that a rule names, the cases in which it is stored.
	spellings map[string][]string
}

func newQuery(tx *gorm.DB, botID int64, d Definition, asOf *time.Time) (query, error) {
	q := query{definition: d, botID: botID, asOf: asOf, subscriptions: gorm.Expr(`subscriptions`)}
	topic, err := subscriber.ChosenTopic(tx, botID, "audience.topic", d.Topic)
	if err != nil {
		return q, err
	}
	q.topicID, q.spellings = topic.ID, map[string][]string{}
	for _, rule := range slices.Concat(d.Include, d.Exclude) {
		if rule.Kind != RuleAttribute {
			continue
		}
		if q.spellings[rule.Attribute], err = spellingsOf(tx, botID, rule.Attribute); err != nil {
			return q, err
		}
	}
	q.zone, err = bot.FindZone(tx, botID)
	return q, err
}

func (q query) midnight(date string) time.Time {
	start, _ := time.ParseInLocation(time.DateOnly, date, q.zone) // Resolve has checked it.
	return start
}

// checks test a subscriber, s, and its subscription to the topic, m.
func (q query) checks() []check {
	d := q.definition
	checks := []check{
		{Exclusion{CauseNotSubscribed, i18n.T("Not subscribed to the topic"), i18n.T("not subscribed to the topic")}, gorm.Expr(subscriber.SubscribedSQL + ` IS NULL`)},
		{Exclusion{CauseUnsubscribed, i18n.T("Unsubscribed from the topic"), i18n.T("unsubscribed from the topic")}, gorm.Expr(`NOT ` + subscriber.SubscribedSQL)},
		{Exclusion{CauseBlocked, i18n.T("Blocked the bot"), i18n.T("blocked the bot")}, gorm.Expr(`s.reach = 'blocked'`)},
		{Exclusion{CauseUnreachable, i18n.T("Could not be reached"), i18n.T("could not be reached")}, gorm.Expr(`s.reach = 'unreachable'`)},
	}
	if q.asOf != nil {
		checks = append(checks, check{Exclusion{CauseLate, i18n.T("Joined or came back after the launch"), i18n.T("joined or came back after the launch")}, gorm.Expr(subscriber.CameAfterSQL("?"), *q.asOf)})
	}
	if len(d.Languages) > 0 {
		rule := d.languageRule()
		checks = append(checks, check{rule.exclusion(CauseLanguage, including), not(rule.test(q, including))})
	}
	for _, rule := range d.Include {
		checks = append(checks, check{rule.exclusion(CauseSegment, including), not(rule.test(q, including))})
	}
	for _, rule := range d.Exclude {
		checks = append(checks, check{rule.exclusion(CauseSegment, excluding), rule.test(q, excluding)})
	}
	return checks
}

// included is the failedCheck of a chat that fails no check.
const included = -1

// failedCheck is the index of the first check that a chat fails, or included.
func (q query) failedCheck() sql {
	index := gorm.Expr(`CASE`)
	for i, check := range q.checks() {
		index.SQL += fmt.Sprintf(` WHEN ? THEN %d`, i)
		index.Vars = append(index.Vars, check.fails)
	}
	index.SQL += fmt.Sprintf(` ELSE %d END`, included)
	return index
}
