package audience

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Selection is part of a bot's list of subscribers: those whom its filter finds, narrowed by rules.
// Unlike a Definition it needs no topic and no consent, so nothing is ever sent to one.
type Selection struct {
	Filter subscriber.Filter
	// SegmentID names a saved segment, which ResolveSelection writes out in full.
	SegmentID int64
	Include   []Rule
	Exclude   []Rule
	// At is when it was resolved. Days are counted back from then.
	At time.Time
}

// HasRules reports whether listing it may read every subscriber.
func (sel Selection) HasRules() bool {
	return sel.SegmentID != 0 || len(sel.Include)+len(sel.Exclude) > 0
}

// Definition is the audience with the selection's topic, language and rules. It has no place for a search or a status.
func (sel Selection) Definition() Definition {
	d := Definition{Topic: sel.Filter.Topic, Include: sel.Include, Exclude: sel.Exclude}
	if sel.Filter.Language != "" {
		d.Languages = []string{sel.Filter.Language}
	} else if languages, others := sel.languagesApart(); len(languages) > 0 {
		d.Languages, d.Include = languages[0].Values, others
	}
	return d
}

// languagesApart parts the first rule from the others if it is about languages. That is where a segment's go, which do not count as a rule.
func (sel Selection) languagesApart() (languages, others []Rule) {
	if len(sel.Include) > 0 && sel.Include[0].Kind == RuleLanguage {
		return sel.Include[:1], sel.Include[1:]
	}
	return nil, sel.Include
}

// Tags are those that its rules name.
func (sel Selection) Tags() []string { return sel.Definition().Tags() }

// Describe lists, in words, what narrows the selection. It has no line for the whole list.
func (sel Selection) Describe() (lines []i18n.Text) {
	f := sel.Filter
	for _, part := range []struct {
		value string
		line  i18n.Text
	}{
		{f.Search, i18n.T("Found by the search “%s”", f.Search)},
		{string(f.Status), i18n.T("With the status %s", string(f.Status))},
		{f.Topic, i18n.T("In the topic %s", f.Topic)},
		{f.UpdatedSince, i18n.T("Changed after %s", f.UpdatedSince)},
	} {
		if part.value != "" {
			lines = append(lines, part.line)
		}
	}
	return append(lines, sel.Definition().Describe()...)
}

// Discreet is a selection to Describe in a record that outlasts an erasure. It has "…" for whatever may name a person.
func (sel Selection) Discreet() Selection {
	if sel.Filter.Search != "" {
		sel.Filter.Search = withheld
	}
	sel.Include, sel.Exclude = discreet(sel.Include), discreet(sel.Exclude)
	return sel
}

const withheld = "…"

func discreet(rules []Rule) []Rule {
	rules = slices.Clone(rules)
	for i, r := range rules {
		ofText := r.Kind == RuleSource || r.Kind == RuleAttribute && (r.Compare == Equals || r.Compare == Contains)
		if ofText && len(r.Values) > 0 {
			rules[i].Values = []string{withheld}
		}
		rules[i].Rules = discreet(r.Rules)
	}
	return rules
}

// ResolveSelection is Resolve for a selection. A segment stands for those whom it reaches, unless the filter asks for another status.
func ResolveSelection(tx *gorm.DB, actor account.Actor, botID int64, sel Selection) (_ Selection, err error) {
	if sel.SegmentID != 0 {
		d, err := inlineSegment(tx, botID, "", Definition{SegmentID: sel.SegmentID, Topic: sel.Filter.Topic, Include: sel.Include, Exclude: sel.Exclude})
		if err != nil {
			return sel, err
		}
		sel.SegmentID, sel.Include, sel.Exclude = 0, d.Include, d.Exclude
		sel.Filter.Topic, sel.Filter.Status = d.Topic, cmp.Or(sel.Filter.Status, subscriber.StatusActive)
		if len(d.Languages) > 0 {
			sel.Include = slices.Insert(sel.Include, 0, d.languageRule())
		}
	}
	languages, others := sel.languagesApart()
	if languages, err = (resolver{tx, actor, botID, "include"}).rules(languages); err != nil {
		return sel, err
	}
	if others, sel.Exclude, err = (resolver{tx, actor, botID, ""}).sides(others, sel.Exclude); err != nil {
		return sel, err
	}
	sel.Include = slices.Concat(languages, others)
	if err := sel.Filter.Check(tx, botID); err != nil {
		return sel, err
	}
	sel.At, err = models.Now(tx)
	return sel, err
}

func (sel Selection) query(tx *gorm.DB, botID int64) (query, error) {
	q := query{definition: Definition{Topic: sel.Filter.Topic, Include: sel.Include, Exclude: sel.Exclude}, botID: botID, now: sel.At}
	if sel.Filter.Topic != "" {
		if err := q.readTopic(tx); err != nil {
			return q, err
		}
	}
	if err := q.prepareRules(tx); err != nil {
		return q, err
	}
	return q, q.requireEarlierKnown()
}

// narrowedFilter lets the filter read only the chats with a rare tag, if a rule requires one.
func (sel Selection) narrowedFilter(tx *gorm.DB, botID int64) (f subscriber.Filter, err error) {
	f = sel.Filter
	for _, rule := range sel.Include {
		if rule.Kind != RuleTag {
			continue
		}
		if f.Few, err = subscriber.FewTagged(tx, botID, rule.Values); err != nil || f.Few != nil {
			break
		}
	}
	return f, err
}

// selected is a query of those among some subscribers who pass the rules, whatever their consent and their reach.
func (q query) selected(subscribers sql, size reading) sql {
	from := q.from(subscribers, size)
	if slices.ContainsFunc(q.definition.rules(), Rule.readsJoinDate) {
		// Without a topic, a chat joined when the oldest of its present subscriptions began.
		from = gorm.Expr(`? LEFT JOIN LATERAL (
			SELECT since, consented_at FROM subscriptions m WHERE subscriber_id = s.id AND topic_id = ANY(s.topic_ids) AND ?::bigint IN (0, topic_id + 0)
			ORDER BY `+subscriber.JoinedSQL+` LIMIT 1) m ON true`, from, q.topicID)
	}
	return gorm.Expr(`SELECT s.id FROM ? WHERE ? = ?`, from, firstFailed(q.ruleChecks(q.meets), 0), included)
}

// IDs is a query of the id of each subscriber in a resolved selection, in no order. It may read every subscriber of the bot.
func (sel Selection) IDs(tx *gorm.DB, botID int64) (clause.Expr, error) {
	q, err := sel.query(tx, botID)
	if err != nil {
		return sql{}, err
	}
	filter, err := sel.narrowedFilter(tx, botID)
	if err != nil {
		return sql{}, err
	}
	found, err := filter.Finds(tx, botID)
	if err != nil {
		return sql{}, err
	}
	size := fewChats
	large, err := subscriber.BotExceeds(tx, botID, smallTopic)
	if large {
		size = manyChats
	}
	// The id is written out, since a query plan cached for a small bot would be slow on a large one.
	return q.selected(gorm.Expr(fmt.Sprintf(`SELECT * FROM subscribers s WHERE bot_id = %d AND ?`, botID), found), size), err
}

// Count counts its IDs.
func (sel Selection) Count(tx *gorm.DB, botID int64) (chats int64, err error) {
	ids, err := sel.IDs(tx, botID)
	if err != nil {
		return 0, err
	}
	// The planner is left its nested loops, since it has no other way for the date of joining.
	err = query{definition: sel.Definition()}.whileCounting(tx, fewChats, func(tx *gorm.DB) error {
		return tx.Raw(`SELECT count(*) FROM (?) s`, ids).Scan(&chats).Error
	})
	if err != nil {
		return 0, fmt.Errorf("count a selection: %w", err)
	}
	return chats, nil
}

// Select checks a selection for someone who may list subscribers.
func (s *Store) Select(ctx context.Context, actor account.Actor, botID int64, sel Selection) (Selection, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ListSubscribers, botID); err != nil {
		return sel, err
	}
	return ResolveSelection(s.db.With(ctx), actor, botID, sel)
}

// ListFilter gives a selection as the filter that package subscriber lists and exports by.
func (s *Store) ListFilter(ctx context.Context, actor account.Actor, botID int64, sel Selection) (_ subscriber.Filter, err error) {
	if !sel.HasRules() {
		return sel.Filter, nil
	}
	if sel, err = s.Select(ctx, actor, botID, sel); err != nil {
		return sel.Filter, err
	}
	q, err := sel.query(s.db.With(ctx), botID)
	if err != nil {
		return sel.Filter, err
	}
	sel.Filter.Meets = new(gorm.Expr(`EXISTS (? `+fence+`)`, q.selected(gorm.Expr(`SELECT s.*`), fewChats)))
	return sel.narrowedFilter(s.db.With(ctx), botID)
}

// CountSelection says how many chats a selection holds.
func (s *Store) CountSelection(ctx context.Context, actor account.Actor, botID int64, sel Selection) (_ int64, err error) {
	if sel, err = s.Select(ctx, actor, botID, sel); err != nil {
		return 0, err
	}
	line, err := subscriber.BotScanLine(s.db.With(ctx), botID)
	if err != nil {
		return 0, err
	}
	return heavy.Do(ctx, line, func(ctx context.Context) (int64, error) { return sel.Count(s.db.With(ctx), botID) })
}
