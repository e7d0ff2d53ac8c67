package audience

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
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

func (r Rule) exclusion(cause Cause, on side) Exclusion {
	words := r.words(on)
	return Exclusion{cause, words.reason, words.clause}
}

// check is a condition that leaves a chat out, with the reason to give.
type check struct {
	Exclusion
	fails sql
}

// query is the one definition of an audience. The estimate, the copy at launch
// and "why not this chat?" differ only in the rows that they put to its verdict.
type query struct {
	definition     Definition
	botID, topicID int64
	zone           *time.Location
	// asOf is nil for the present.
	asOf *time.Time
	// subscriptions is that table, or its likeness at asOf.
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

// included is the verdict on a chat that fails no check.
const included = -1

// verdict is the index of the first check that a chat fails, or included.
func (q query) verdict() sql {
	verdict := gorm.Expr(`CASE`)
	for i, check := range q.checks() {
		verdict.SQL += fmt.Sprintf(` WHEN ? THEN %d`, i)
		verdict.Vars = append(verdict.Vars, check.fails)
	}
	verdict.SQL += fmt.Sprintf(` ELSE %d END`, included)
	return verdict
}

// Estimate is the size of an audience.
type Estimate struct {
	Recipients int64 `json:"recipients"`
	// ByLanguage has the largest first. An empty language is one that is not known.
	ByLanguage []LanguageCount `json:"by_language"`
	// ByZone has the largest first too. An empty zone stands for the bot's.
	ByZone []ZoneCount `json:"by_zone"`
	// LeftOut counts each chat that ever had the topic under the first reason that applies.
	LeftOut []ExclusionCount `json:"left_out"`
	// Groups part the recipients by what decides their variant and their time.
	Groups []Peers `json:"-"`
	// At is when it was counted.
	At time.Time `json:"-"`
}

// LanguageCount is the recipients who have one language.
type LanguageCount struct {
	Language   string `json:"language"`
	Recipients int64  `json:"recipients"`
}

// ZoneCount is the recipients who have one time zone.
type ZoneCount struct {
	Timezone   string `json:"timezone"`
	Recipients int64  `json:"recipients"`
}

// ExclusionCount is the chats left out for one reason.
type ExclusionCount struct {
	Exclusion
	Chats int64 `json:"chats"`
}

// Count sizes a resolved definition as it stands now. It reads every subscription of the topic.
func Count(tx *gorm.DB, botID int64, d Definition) (Estimate, error) {
	q, err := newQuery(tx, botID, d, nil)
	if err != nil {
		return Estimate{}, err
	}
	// A draft can outlive the deliveries that it asks about. Without them, "did not receive" would mean everyone.
	for _, rule := range slices.Concat(d.Include, d.Exclude) {
		if rule.BroadcastID != 0 {
			if err := checkEarlierBroadcast(tx, botID, "audience", rule.BroadcastID); err != nil {
				return Estimate{}, err
			}
		}
	}
	var groups []struct {
		Verdict int
		Peers
	}
	// The ids are written out, since a plan cached for a small topic would crawl on a large one.
	err = tx.Raw(fmt.Sprintf(`
		SELECT ? AS verdict, s.language, s.timezone, s.quiet_hours, count(*) AS recipients, min(s.id) AS first_id
		FROM subscriptions m JOIN subscribers s ON s.id = m.subscriber_id
		WHERE m.topic_id = %d GROUP BY 1, 2, 3, 4`, q.topicID), q.verdict()).Scan(&groups).Error
	if err != nil {
		return Estimate{}, fmt.Errorf("count the audience: %w", err)
	}
	estimate := Estimate{ByLanguage: []LanguageCount{}, ByZone: []ZoneCount{}, LeftOut: []ExclusionCount{}}
	if estimate.At, err = models.Now(tx); err != nil {
		return Estimate{}, err
	}
	leftOut, languages, zones := map[int]int64{}, map[string]int64{}, map[string]int64{}
	for _, group := range groups {
		if group.Verdict != included {
			leftOut[group.Verdict] += group.Recipients
			continue
		}
		estimate.Recipients += group.Recipients
		estimate.Groups = append(estimate.Groups, group.Peers)
		// A stored "rus" is "ru", and a stored "yes" is not known.
		language, _ := models.ParseLanguage("language", group.Language)
		languages[language] += group.Recipients
		zones[group.Timezone] += group.Recipients
	}
	for _, language := range largestFirst(languages) {
		estimate.ByLanguage = append(estimate.ByLanguage, LanguageCount{language, languages[language]})
	}
	for _, zone := range largestFirst(zones) {
		estimate.ByZone = append(estimate.ByZone, ZoneCount{zone, zones[zone]})
	}
	for i, check := range q.checks() {
		if leftOut[i] > 0 {
			estimate.LeftOut = append(estimate.LeftOut, ExclusionCount{check.Exclusion, leftOut[i]})
		}
	}
	return estimate, nil
}

func largestFirst(counts map[string]int64) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

// Recipients is a subquery of the subscribers whom a resolved definition holds now.
func Recipients(tx *gorm.DB, botID int64, d Definition) (clause.Expr, error) {
	q, err := newQuery(tx, botID, d, nil)
	return gorm.Expr(fmt.Sprintf(`(
		SELECT s.* FROM subscriptions m JOIN subscribers s ON s.id = m.subscriber_id
		WHERE m.topic_id = %d AND ? = %d)`, q.topicID, included), q.verdict()), err
}

// Member is a chat of an audience, with what decides when it is written to.
type Member struct {
	ChatID int64
	bot.Clock
}

// Members looks at up to limit subscriptions past the subscriber afterID, and
// returns those in the audience. Pass next as afterID until it is zero. Chats
// that joined, or came back into reach, after asOf are left out.
func Members(tx *gorm.DB, botID int64, d Definition, asOf time.Time, afterID int64, limit int) (members []Member, next int64, err error) {
	q, err := newQuery(tx, botID, d, &asOf)
	if err != nil {
		return nil, 0, err
	}
	var rows []struct {
		Member
		ID      int64
		Verdict int
	}
	// OFFSET 0 keeps the join a lookup by id, whatever the statistics say.
	err = tx.Raw(`
		SELECT s.id, s.chat_id, s.timezone, s.quiet_hours, ? AS verdict
		FROM (SELECT * FROM subscriptions WHERE topic_id = ? AND subscriber_id > ? ORDER BY subscriber_id LIMIT ?) m,
			LATERAL (SELECT * FROM subscribers WHERE id = m.subscriber_id OFFSET 0) s
		ORDER BY m.subscriber_id`, q.verdict(), q.topicID, afterID, limit).Scan(&rows).Error
	if err != nil {
		return nil, 0, fmt.Errorf("read the audience: %w", err)
	}
	for _, row := range rows {
		if row.Verdict == included {
			members = append(members, row.Member)
		}
	}
	if len(rows) == limit {
		next = rows[limit-1].ID
	}
	return members, next, nil
}

// Standing says whether a chat was in an audience and, if not, why.
type Standing struct {
	Included bool `json:"included"`
	Exclusion
	// Since is when the chat unsubscribed or went out of reach, for those causes.
	Since *time.Time `json:"since"`
	// Language is the one that the chat had at the time.
	Language string `json:"language"`
}

// Explain gives a chat's standing in a resolved definition at a past moment. It
// reads the history, so the answer stays the same whatever the chat does later.
func Explain(tx *gorm.DB, botID int64, d Definition, chatID int64, asOf time.Time) (Standing, error) {
	q, err := newQuery(tx, botID, d, &asOf)
	if err != nil {
		return Standing{}, err
	}
	if chatID, err = subscriber.CurrentChatID(tx, botID, chatID); err != nil {
		return Standing{}, err
	}
	q.subscriptions = subscriptionsAt(asOf)
	var rows []struct {
		Verdict           int
		Language          string
		Since, ReachSince *time.Time
	}
	err = tx.Raw(`
		SELECT ? AS verdict, s.language, m.since, s.reach_since
		FROM ? s LEFT JOIN LATERAL ? m ON m.topic_id = ?
		WHERE s.bot_id = ? AND s.chat_id = ?`, q.verdict(), subscriber.TableAt(asOf), q.subscriptions, q.topicID, botID, chatID).Scan(&rows).Error
	if err != nil {
		return Standing{}, fmt.Errorf("explain the audience: %w", err)
	}
	if len(rows) == 0 {
		return Standing{Exclusion: Exclusion{CauseStranger, i18n.T("Not known to this bot"), i18n.T("not known to this bot")}}, nil
	}
	row := rows[0]
	standing := Standing{Included: row.Verdict == included, Language: row.Language}
	if !standing.Included {
		standing.Exclusion = q.checks()[row.Verdict].Exclusion
	}
	switch standing.Cause {
	case CauseUnsubscribed:
		standing.Since = row.Since
	case CauseBlocked, CauseUnreachable:
		standing.Since = row.ReachSince
	default:
	}
	return standing, nil
}

// subscriptionsAt rebuilds the subscriptions of the subscriber s.
func subscriptionsAt(moment time.Time) sql {
	return gorm.Expr(`(
		SELECT DISTINCT ON (topic_id) topic_id, subscriber_id, kind = 'subscribed' AS active, at AS since
		FROM subscriber_events WHERE subscriber_id = s.id AND topic_id IS NOT NULL AND at <= ? ORDER BY topic_id, id DESC)`, moment)
}
