package audience

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// sql is part of a statement, with its parameters.
type sql = clause.Expr

func not(test sql) sql { return gorm.Expr(`NOT (?)`, test) }

func join(parts []sql, separator string) sql {
	joined := gorm.Expr(strings.Join(slices.Repeat([]string{`?`}, len(parts)), separator))
	for _, part := range parts {
		joined.Vars = append(joined.Vars, part)
	}
	return joined
}

func anyOf(tests []sql) sql { return gorm.Expr(`(?)`, join(tests, ` OR `)) }

// Cause names the kind of reason that leaves a chat out of an audience.
type Cause string

// The causes, in the order in which they are tried.
const (
	CauseStranger      Cause = "stranger"
	CauseNotSubscribed Cause = "not_subscribed"
	CauseUnsubscribed  Cause = "unsubscribed"
	CauseNotInSheet    Cause = "not_in_sheet"
	CauseBlocked       Cause = "blocked"
	CauseUnreachable   Cause = "unreachable"
	CauseLate          Cause = "late"
	CauseLanguage      Cause = "language"
	CauseSegment       Cause = "segment"
	// CauseLeftAtLaunch is for a sheet's row whose chat passed every check at the launch, and got no copy.
	CauseLeftAtLaunch Cause = "left_at_launch"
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
	// now is the moment from which rules count days back.
	now time.Time
	// topicIDs has the bot's topics by key, if a rule names any.
	topicIDs map[string]int64
	// spellings has, for each attribute that a rule names, the cases in which it is stored.
	spellings map[string][]string
	// lowered has the lower case of each value that a rule compares an attribute with.
	lowered map[string]string
	// earlier has the broadcasts that rules ask about.
	earlier map[int64]earlier
	// sheetRows is the size of the definition's sheet.
	sheetRows int64
}

func newQuery(tx *gorm.DB, botID int64, d Definition, asOf *time.Time) (query, error) {
	q := query{definition: d, botID: botID, asOf: asOf}
	if asOf != nil {
		q.now = *asOf
	}
	if err := q.readTopic(tx); err != nil {
		return q, err
	}
	if d.SheetID != 0 {
		sheet, err := datasheet.Find(tx, d.SheetID)
		if err != nil {
			return q, err
		}
		q.sheetRows = sheet.Rows
	}
	err := q.prepareRules(tx)
	return q, err
}

func (q *query) readTopic(tx *gorm.DB) error {
	topic, err := subscriber.ChosenTopic(tx, q.botID, "audience.topic", q.definition.Topic)
	q.topicID = topic.ID
	return err
}

// prepareRules reads what the SQL of the rules depends on.
func (q *query) prepareRules(tx *gorm.DB) (err error) {
	q.spellings = map[string][]string{}
	for _, rule := range q.definition.rules() {
		switch {
		case rule.Kind == RuleAttribute && q.spellings[rule.Attribute] == nil:
			q.spellings[rule.Attribute], err = spellingsOf(tx, q.botID, rule.Attribute)
		case rule.Kind == RuleTopic && len(q.topicIDs) == 0:
			q.topicIDs, err = topicIDsByKey(tx, q.botID)
		}
		if err != nil {
			return err
		}
	}
	if q.now.IsZero() && q.definition.CountsDays() {
		if q.now, err = models.Now(tx); err != nil {
			return err
		}
	}
	if q.lowered, err = lowerAttributeValues(tx, q.definition.rules()); err != nil {
		return err
	}
	if err := q.readEarlierBroadcasts(tx); err != nil {
		return err
	}
	q.zone, err = bot.FindZone(tx, q.botID)
	return err
}

// lowerAttributeValues asks the database, which lowers the stored values too. Go would differ from it in a few letters.
func lowerAttributeValues(tx *gorm.DB, rules []Rule) (map[string]string, error) {
	var values []string
	for _, rule := range rules {
		if rule.Kind == RuleAttribute {
			values = append(values, rule.Values...)
		}
	}
	if len(values) == 0 {
		return nil, nil
	}
	var row struct {
		Lowered map[string]string `gorm:"serializer:json"`
	}
	err := tx.Raw(`SELECT json_object_agg(v, lower(v)) AS lowered FROM unnest(?::text[]) v`, models.Array(values)).Scan(&row).Error
	if err != nil {
		return nil, fmt.Errorf("lower the values of rules: %w", err)
	}
	return row.Lowered, nil
}

func topicIDsByKey(tx *gorm.DB, botID int64) (map[string]int64, error) {
	topics, err := bot.Topics(tx, botID)
	ids := map[string]int64{}
	for _, topic := range topics {
		ids[topic.Key] = topic.ID
	}
	return ids, err
}

func (q query) midnight(date string) time.Time {
	start, _ := time.ParseInLocation(time.DateOnly, date, q.zone) // Resolve has checked it.
	return start
}

// ruleTest gives the SQL that is true for a chat that meets a rule.
type ruleTest func(Rule, side) sql

// The indexes of the checks that nobody in fromSubscribed fails.
const (
	neverSubscribed = iota
	unsubscribed
	notInSheet
	checksOfSubscription
)

// inGroup is the test of a group.
func (meets ruleTest) inGroup(group Rule, on side) sql {
	var tests []sql
	for _, rule := range group.Rules {
		tests = append(tests, meets(rule, on))
	}
	return anyOf(tests)
}

// checks test a subscriber, s, and its subscription to the topic, m.
func (q query) checks(meets ruleTest) []check {
	checks := []check{
		{Exclusion{CauseNotSubscribed, i18n.T("Not subscribed to the topic"), i18n.T("not subscribed to the topic")}, gorm.Expr(subscriber.SubscribedSQL + ` IS NULL`)},
		{Exclusion{CauseUnsubscribed, i18n.T("Unsubscribed from the topic"), i18n.T("unsubscribed from the topic")}, gorm.Expr(`NOT ` + subscriber.SubscribedSQL)},
		{Exclusion{CauseNotInSheet, i18n.T("Not in the sheet"), i18n.T("not in the sheet")}, not(q.inSheet(fewChats))},
		{Exclusion{CauseBlocked, i18n.T("Blocked the bot"), i18n.T("blocked the bot")}, gorm.Expr(`s.reach = 'blocked'`)},
		{Exclusion{CauseUnreachable, i18n.T("Could not be reached"), i18n.T("could not be reached")}, gorm.Expr(`s.reach = 'unreachable'`)},
	}
	if q.asOf != nil {
		checks = append(checks, check{Exclusion{CauseLate, i18n.T("Joined or came back after the launch"), i18n.T("joined or came back after the launch")}, gorm.Expr(subscriber.CameAfterSQL("?"), *q.asOf)})
	}
	return append(checks, q.ruleChecks(meets)...)
}

// ruleChecks are the last of the checks: those of the languages and the rules.
func (q query) ruleChecks(meets ruleTest) (checks []check) {
	d := q.definition
	if len(d.Languages) > 0 {
		rule := d.languageRule()
		checks = append(checks, check{rule.exclusion(CauseLanguage, including), not(meets(rule, including))})
	}
	for _, rule := range d.Include {
		checks = append(checks, check{q.placed(rule).exclusion(CauseSegment, including), not(meets(rule, including))})
	}
	for _, rule := range d.Exclude {
		checks = append(checks, check{q.placed(rule).exclusion(CauseSegment, excluding), meets(rule, excluding)})
	}
	return checks
}

// included is the failedCheck of a chat that fails no check.
const included = -1

// failedCheck is the index of the first check that a chat fails, or included.
func (q query) failedCheck() sql { return firstFailed(q.checks(q.meets), neverSubscribed) }

// firstFailed is failedCheck for chats that are known to pass the checks before from.
func firstFailed(checks []check, from int) sql {
	if from == len(checks) {
		return gorm.Expr(strconv.Itoa(included))
	}
	index := gorm.Expr(`CASE`)
	for i := from; i < len(checks); i++ {
		index.SQL += fmt.Sprintf(` WHEN ? THEN %d`, i)
		index.Vars = append(index.Vars, checks[i].fails)
	}
	index.SQL += fmt.Sprintf(` ELSE %d END`, included)
	return index
}
