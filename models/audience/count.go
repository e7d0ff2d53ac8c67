package audience

import (
	"fmt"
	"reflect"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models/subscriber"
)

// countMemory is the kilobytes that the steps of a count share. A step may take twice its part for a hash table.
const countMemory = 64 << 10

// countedGroup is chats of a topic that share a language, a clock and the first check that they fail.
type countedGroup struct {
	FailedCheck int
	RecipientGroup
	// Meeting has, for each rule, how many of them are within reach and meet it.
	Meeting []int64 `gorm:"serializer:json"`
}

// countGroups reads the topic once, in two steps. The first gathers the chats that no rule tells
// apart, and the second checks each such cohort. So a rule about languages or topics, which is
// slow with many values, is tried on a few thousand cohorts and not on a million chats.
func (q query) countGroups(tx *gorm.DB) (groups []countedGroup, err error) {
	from, err := q.fromTopic(tx)
	if err != nil {
		return nil, err
	}
	cohort := cohorts{query: q}
	failed := firstFailed(q.checks(cohort.meets), checksOfSubscription)
	var meeting []sql
	for i, rule := range q.definition.rules() {
		meeting = append(meeting, gorm.Expr(`COALESCE(sum(s.chats) FILTER (WHERE `+subscriber.InReachSQL+` AND ?), 0)`, cohort.meets(rule, q.definition.sideOf(i))))
	}
	err = tx.Transaction(func(tx *gorm.DB) error {
		if err := q.preparePlanner(tx); err != nil {
			return err
		}
		return tx.Raw(`
			SELECT ? AS failed_check, language, timezone, quiet_hours, sum(chats) AS recipients, min(first_id) AS first_id, jsonb_build_array(?) AS meeting
			FROM (?) s GROUP BY 1, 2, 3, 4
			UNION ALL
			SELECT ?, '', '', '', count(*), 0, '[]' FROM subscriptions m WHERE topic_id = ? AND NOT `+subscriber.SubscribedSQL,
			failed, join(meeting, `, `), cohort.gather(from), unsubscribed, q.topicID).Scan(&groups).Error
	})
	if err != nil {
		return nil, fmt.Errorf("count the audience: %w", err)
	}
	return groups, nil
}

// preparePlanner makes the count hash its rows, since the planner cannot tell how few the cohorts
// are, and would sort a million. The count takes a second processor only while no broadcast needs it.
// A parallel hash would live in shared memory, of which a container has little.
func (q query) preparePlanner(tx *gorm.DB) error {
	return tx.Exec(`
		SELECT set_config('plan_cache_mode', 'force_custom_plan', true), set_config('enable_sort', 'off', true),
			set_config('work_mem', ?, true), set_config('enable_parallel_hash', 'off', true),
			set_config('max_parallel_workers_per_gather', CASE WHEN EXISTS (
				SELECT FROM broadcasts WHERE finished_at IS NULL AND status IN ('preparing', 'running')) THEN '0' ELSE '1' END, true)`,
		fmt.Sprint(countMemory/(1+len(q.earlierBroadcasts())))).Error
}

// cohorts collects what the first step of a count must tell apart, as it is asked for the second step's tests.
type cohorts struct {
	query    query
	byTopics bool
	// tests are tried on each chat. The first step keeps their results as the bits of one number.
	tests []sql
}

// meets is query.meets for a cohort, s.
func (c *cohorts) meets(rule Rule, on side) sql {
	test := c.query.meets(rule, on)
	if rule.Kind == RuleLanguage || rule.Kind == RuleTopic {
		c.byTopics = c.byTopics || rule.Kind == RuleTopic
		return test
	}
	bit := slices.IndexFunc(c.tests, func(other sql) bool { return reflect.DeepEqual(test, other) })
	if bit < 0 {
		bit, c.tests = len(c.tests), append(c.tests, test)
	}
	return gorm.Expr(fmt.Sprintf(`s.results & %d <> 0`, 1<<bit))
}

// gather is the first step: a query of the cohorts among some chats.
func (c *cohorts) gather(from sql) sql {
	shared := `s.reach, s.language, s.timezone, s.quiet_hours`
	if c.byTopics {
		shared += `, s.topic_ids`
	}
	if len(c.tests) == 0 {
		return gorm.Expr(`SELECT `+shared+`, count(*) AS chats, min(s.id) AS first_id FROM ? GROUP BY `+shared, from)
	}
	var bits []sql
	for bit, test := range c.tests {
		bits = append(bits, gorm.Expr(fmt.Sprintf(`CASE WHEN ? THEN %d ELSE 0 END`, 1<<bit), test))
	}
	// A planner that saw what the results are made of would expect a cohort for each chat.
	return gorm.Expr(`
		SELECT `+shared+`, s.results, count(*) AS chats, min(s.id) AS first_id
		FROM (SELECT s.id, `+shared+`, ? AS results FROM ? `+fence+`) s GROUP BY `+shared+`, s.results`, join(bits, ` + `), from)
}
