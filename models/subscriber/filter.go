package subscriber

import (
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Filter narrows the list of subscribers. Empty parts do not.
type Filter struct {
	// Search is a chat id, or the start of a first name, a last name or a username.
	Search   string
	Status   Status
	Topic    string
	Language string
	// UpdatedSince is an RFC 3339 time, after which a chat must have changed.
	UpdatedSince string
	// Meets is an audience's rules, as a condition on a subscriber, s. No index serves it, so such a list is a heavy read.
	Meets *clause.Expr
	// Few is a condition from FewTagged. The list then reads only the chats that meet it.
	Few *clause.Expr
}

// criteria is a Filter that has been checked.
type criteria struct {
	botID  int64
	search string
	// statuses are those that a chat may have.
	statuses []Status
	// topicID is zero for any topic.
	topicID  int64
	tie      topicTie
	language string
	meets    *clause.Expr
	// byChange says that a chat must have changed after since. Only then are there departures.
	byChange   bool
	since      time.Time
	departures []DepartureStatus
}

// topicTie is what a chat must have to do with the filter's topic.
type topicTie int

const (
	hasTopic topicTie = iota
	leftTopic
	hasOrLeftTopic
)

func (f Filter) check(tx *gorm.DB, botID int64) (c criteria, err error) {
	c = criteria{botID: botID, meets: f.Meets, statuses: []Status{StatusActive, StatusUnsubscribed, StatusBlocked, StatusUnreachable}}
	if c.search, err = models.OptionalText("search", i18n.T("search"), f.Search, MaxNameLength); err != nil {
		return c, err
	}
	if f.Language != "" {
		if c.language, err = models.ParseLanguage("language", f.Language); err != nil {
			return c, err
		}
	}
	if f.Topic != "" {
		topic, err := ChosenTopic(tx, botID, "topic", f.Topic)
		if err != nil {
			return c, err
		}
		c.topicID = topic.ID
	}
	if c.byChange = f.UpdatedSince != ""; c.byChange {
		if c.since, err = parseUpdatedSince(f.UpdatedSince); err != nil {
			return c, err
		}
	}
	switch departure := DepartureStatus(f.Status); {
	case f.Status == "" && c.byChange:
		// Who has left the topic is what a script most needs to hear.
		c.tie, c.departures = hasOrLeftTopic, departureStatuses
	case slices.Contains(departureStatuses, departure):
		c.statuses, c.departures = []Status{}, []DepartureStatus{departure}
	case f.Status == "" && f.Topic == "":
	case f.Status == "":
		c.statuses = []Status{StatusActive, StatusBlocked, StatusUnreachable}
	case slices.Contains(unsubscribedDetails, f.Status):
		c.statuses, c.tie = []Status{f.Status}, leftTopic
	case !slices.Contains(c.statuses, f.Status):
		return c, models.Invalid("status", "%.40q is not a status. Use active, unsubscribed, never_subscribed, left, removed, blocked or unreachable.", f.Status)
	case f.Status == StatusUnsubscribed && f.Topic != "":
		// With a topic, "unsubscribed" means those who left that topic. They may have another.
		c.statuses, c.tie = []Status{StatusActive, StatusUnsubscribed}, leftTopic
	default:
		c.statuses = []Status{f.Status}
	}
	return c, nil
}

// Check refuses a bad filter as CodeInvalid.
func (f Filter) Check(tx *gorm.DB, botID int64) error {
	_, err := f.check(tx, botID)
	return err
}

// Finds is true for a subscriber of the bot, s, whom the list has.
func (f Filter) Finds(tx *gorm.DB, botID int64) (clause.Expr, error) {
	_, test, err := f.listed(tx, botID)
	return test, err
}

// listed is check for a list of subscribers alone, with its whole test.
func (f Filter) listed(tx *gorm.DB, botID int64) (c criteria, test clause.Expr, err error) {
	if c, err = f.check(tx, botID); err != nil {
		return c, test, err
	}
	if len(c.statuses) == 0 {
		return c, test, models.Invalid("status", "%q chats are only in the API's list, with updated_since.", f.Status)
	}
	if test = c.test(); f.Few != nil {
		test = gorm.Expr(`? AND ?`, *f.Few, test)
	}
	if c.byChange {
		// The first part spares most rows the second.
		test = gorm.Expr(`? AND s.changed_in >= (SELECT min(began_at) FROM subscriber_changes WHERE bot_id = ? AND last_at > ?) AND `+updatedAtSQL+` > ?`,
			test, botID, c.since, c.since)
	}
	return c, test, nil
}

// rows is a query of the filter's subscribers below an id, newest first. A LIMIT may follow it.
func (f Filter) rows(tx *gorm.DB, botID, belowID int64) (clause.Expr, error) {
	c, test, err := f.listed(tx, botID)
	if err != nil {
		return clause.Expr{}, err
	}
	if err := preferIndexes(tx); err != nil {
		return clause.Expr{}, err
	}
	if chatID := ReadChatReference(c.search).ID; chatID != 0 {
		return gorm.Expr(`SELECT * FROM (SELECT * FROM subscribers WHERE bot_id = ? AND chat_id = ? OFFSET 0) s WHERE s.id < ? AND ?`,
			botID, chatID, belowID, test), nil
	}
	if f.Few != nil {
		return gorm.Expr(`SELECT * FROM (SELECT * FROM subscribers s WHERE ? OFFSET 0) s WHERE s.bot_id = ? AND s.id < ? AND ? ORDER BY s.id DESC`,
			*f.Few, botID, belowID, test), nil
	}
	lookup, err := sparsest(tx, c.lookups(), belowID)
	return walkBlocks(lookup, test, belowID), err
}

// test is true for a subscriber, s, that meets all but the time.
func (c criteria) test() clause.Expr {
	test := c.hasStatus()
	if chatID := ReadChatReference(c.search).ID; chatID != 0 {
		test = gorm.Expr(`? AND s.chat_id = ?`, test, chatID)
	} else if c.search != "" {
		test = gorm.Expr(`? AND (?)`, test, hasName(c.search))
	}
	const subscription = ` FROM subscriptions WHERE topic_id = ? AND subscriber_id = s.id)`
	switch {
	case c.topicID == 0:
	case c.tie == leftTopic:
		test = gorm.Expr(`? AND (SELECT NOT active`+subscription, test, c.topicID)
	case c.tie == hasOrLeftTopic:
		test = gorm.Expr(`? AND (?::bigint = ANY(s.topic_ids) OR (SELECT true`+subscription+`)`, test, c.topicID, c.topicID)
	default:
		test = gorm.Expr(`? AND ?::bigint = ANY(s.topic_ids)`, test, c.topicID)
	}
	if c.language != "" {
		test = gorm.Expr(`? AND ?`, test, Speaks([]string{c.language}))
	}
	if c.meets != nil {
		test = gorm.Expr(`? AND ?`, test, *c.meets)
	}
	return test
}

// lookups are the ways to find a block's chats through an index. Each finds all that match, and maybe others.
func (c criteria) lookups() []clause.Expr {
	byStatus := c.hasStatus()
	if c.language != "" {
		base, _, _ := strings.Cut(c.language, "-")
		byStatus = gorm.Expr(`? AND split_part(s.language, '-', 1) COLLATE "C" = ANY(?::text[])`, byStatus, models.Array(models.LanguageSpellings(base)))
	}
	lookups := []clause.Expr{inBlock(c.botID, byStatus)}
	if c.search != "" {
		lookups = append(lookups, inBlock(c.botID, hasName(c.search)))
	}
	if c.topicID != 0 && c.tie != hasOrLeftTopic {
		lookups = append(lookups, subscriptionInBlock(c.topicID, c.tie == hasTopic))
	}
	return lookups
}

func (c criteria) hasStatus() clause.Expr {
	details := c.statuses
	if i := slices.Index(details, StatusUnsubscribed); i >= 0 {
		details = slices.Concat(details[:i], unsubscribedDetails, details[i+1:])
	}
	return gorm.Expr(statusDetailSQL+` COLLATE "C" = ANY(?::text[])`, models.Array(details))
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// hasName is true for a subscriber, s, whose name or username begins with a search. It is worded as the indexes are.
func hasName(search string) clause.Expr {
	const byUsername = `s.username <> '' AND lower(s.username) COLLATE "C" LIKE lower(?)`
	if chat := ReadChatReference(search); chat.marked {
		return gorm.Expr(byUsername, likeEscaper.Replace(chat.Username)+"%")
	}
	prefix := likeEscaper.Replace(search) + "%"
	return gorm.Expr(`s.first_name <> '' AND lower(s.first_name || ' ' || s.last_name) COLLATE "C" LIKE lower(?)
		OR s.last_name <> '' AND lower(s.last_name) COLLATE "C" LIKE lower(?) OR `+byUsername, prefix, prefix, prefix)
}

// Speaks matches the subscribers row s against languages and their regional forms.
func Speaks(languages []string) clause.Expr {
	var codes, patterns []string
	for _, language := range languages {
		for _, code := range models.LanguageSpellings(language) {
			codes, patterns = append(codes, code), append(patterns, code+"-%")
		}
	}
	// IN hashes the codes. The patterns are tried one by one, so only a language of three parts gets to them.
	return gorm.Expr(`(s.language IN (SELECT * FROM unnest(?::text[])) OR strpos(s.language, '-') > 0 AND (
		split_part(s.language, '-', 1) IN (SELECT * FROM unnest(?::text[])) OR split_part(s.language, '-', 3) <> '' AND s.language LIKE ANY(?::text[])))`,
		models.Array(codes), models.Array(codes), models.Array(patterns))
}
