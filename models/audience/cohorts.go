package audience

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gorm.io/gorm"
)

// cohorts collects what the first step of a count must tell apart, as it is asked for the second step's tests.
type cohorts struct {
	query query
	size  reading
	// byTopics and byAttributes say that a cohort shares these too, so that their rules wait for the second step.
	byTopics, byAttributes bool
	// tests are tried on each chat. The first step keeps their results as the bits of one number.
	tests   []sql
	joiners joiners
}

func newCohorts(tx *gorm.DB, q query) (c *cohorts, err error) {
	c = &cohorts{query: q, joiners: joiners{topicID: q.topicID}}
	if c.size, err = q.topicSize(tx); err != nil {
		return nil, err
	}
	if c.size == manyChats && len(q.askedAttributes()) > 0 {
		c.byAttributes, err = q.attributesHaveFewValues(tx)
	}
	return c, err
}

// fewValues is the most that a sample of attributes may show for them to divide the cohorts.
const fewValues = 50

// attributesHaveFewValues tells a plan or a city, which is best lowered and compared once for each
// cohort, from a customer number, which would make a cohort of each chat. It decides only the speed.
func (q query) attributesHaveFewValues(tx *gorm.DB) (bool, error) {
	sample := gorm.Expr(`SELECT attributes FROM subscribers TABLESAMPLE SYSTEM (0.5) WHERE bot_id = ?`, q.botID)
	var values int
	err := tx.Raw(`SELECT count(*) FROM (SELECT DISTINCT `+strings.Join(q.storedColumns(), `, `)+` FROM (?) s) v`, q.withStored(sample)).Scan(&values).Error
	if err != nil {
		return false, fmt.Errorf("sample the attributes: %w", err)
	}
	return values <= fewValues, nil
}

// meets is query.meets for a cohort, s.
func (c *cohorts) meets(rule Rule, on side) sql {
	if rule.Kind == RuleAny {
		return ruleTest(c.meets).inGroup(rule, on)
	}
	test := c.query.meets(rule, on)
	switch {
	case rule.Kind == RuleLanguage, rule.Kind == RuleAttribute && c.byAttributes:
		return test
	case rule.Kind == RuleTopic:
		c.byTopics = true
		return test
	case rule.readsJoinDate() && c.size == manyChats:
		return gorm.Expr(`s.` + joinedColumn(addOnce(&c.joiners.tests, test)))
	}
	return gorm.Expr(fmt.Sprintf(`s.results & %d <> 0`, 1<<addOnce(&c.tests, test)))
}

// addOnce adds a test to a list that lacks it, and returns its index.
func addOnce(tests *[]sql, test sql) int {
	if i := slices.IndexFunc(*tests, func(other sql) bool { return reflect.DeepEqual(test, other) }); i >= 0 {
		return i
	}
	*tests = append(*tests, test)
	return len(*tests) - 1
}

// gather is the first step: a query of the topic's cohorts.
func (c *cohorts) gather() sql {
	from := c.query.fromTopic(c.size)
	shared := []string{`s.reach`, `s.language`, `s.timezone`, `s.quiet_hours`}
	if c.byTopics {
		shared = append(shared, `s.topic_ids`)
	}
	if c.byAttributes {
		shared = append(shared, c.query.storedColumns()...)
	}
	if len(c.tests) > 0 {
		var bits []sql
		for bit, test := range c.tests {
			bits = append(bits, gorm.Expr(fmt.Sprintf(`CASE WHEN ? THEN %d ELSE 0 END`, 1<<bit), test))
		}
		// A planner that saw what the results are made of would expect a cohort for each chat.
		from = gorm.Expr(`(SELECT s.id, `+strings.Join(shared, `, `)+`, ? AS results FROM ? `+fence+`) s`, join(bits, ` + `), from)
		shared = append(shared, `s.results`)
	}
	from, joined := c.joiners.joinTo(from)
	columns := slices.Clone(shared)
	for i, result := range joined {
		columns = append(columns, result+` AS `+joinedColumn(i))
		shared = append(shared, joinedColumn(i))
	}
	gathered := gorm.Expr(`SELECT `+strings.Join(columns, `, `)+`, count(*) AS chats, min(s.id) AS first_id FROM ? GROUP BY `+strings.Join(shared, `, `), from)
	if c.byAttributes {
		return c.query.withLowered(gathered)
	}
	return gathered
}

// joinedColumn names the column of a cohort that has the result of one of the joiners' tests.
func joinedColumn(i int) string { return fmt.Sprintf("joined_%d", i) }
