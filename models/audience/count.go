package audience

import (
	"cmp"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/subscriber"
)

// countedGroup is chats of a topic that share a language, a clock and the first check that they fail.
type countedGroup struct {
	FailedCheck int
	RecipientGroup
	// Meeting has, for each of the countedRules, how many of them are within reach and meet it.
	Meeting []int64 `gorm:"serializer:json"`
}

// errCounted rolls a count back, so that its planner options do not stay in the caller's transaction.
var errCounted = errors.New("counted")

// countGroups reads the topic once, in two steps. The first gathers the chats that no rule tells
// apart, and the second checks each such cohort. So a rule about languages or topics, which is
// slow with many values, is tried on a few thousand cohorts and not on a million chats.
func (q query) countGroups(tx *gorm.DB) (groups []countedGroup, err error) {
	cohort, err := newCohorts(tx, q)
	if err != nil {
		return nil, err
	}
	failed := firstFailed(q.checks(cohort.meets), checksOfSubscription)
	var meeting []sql
	for rule, on := range q.definition.countedRules() {
		meeting = append(meeting, gorm.Expr(`COALESCE(sum(s.chats) FILTER (WHERE `+subscriber.InReachSQL+` AND ?), 0)`, cohort.meets(rule, on)))
	}
	err = q.whileCounting(tx, cohort.size, func(tx *gorm.DB) error {
		return tx.Raw(`
			SELECT ? AS failed_check, language, timezone, quiet_hours, sum(chats) AS recipients, min(first_id) AS first_id, jsonb_build_array(?) AS meeting
			FROM (?) s GROUP BY 1, 2, 3, 4
			UNION ALL
			SELECT ?, '', '', '', count(*), 0, '[]' FROM (?) m WHERE NOT `+subscriber.SubscribedSQL+` AND ?`,
			failed, join(meeting, `, `), cohort.gather(), unsubscribed, q.subscriptions(), q.subscriptionInSheet()).Scan(&groups).Error
	})
	if err != nil {
		return nil, fmt.Errorf("count the audience: %w", err)
	}
	return groups, nil
}

// whileCounting runs a read with the planner prepared for a count.
func (q query) whileCounting(tx *gorm.DB, size reading, read func(tx *gorm.DB) error) error {
	err := tx.Transaction(func(tx *gorm.DB) error {
		if err := q.preparePlanner(tx, size); err != nil {
			return err
		}
		return cmp.Or(read(tx), errCounted)
	})
	if errors.Is(err, errCounted) {
		return nil
	}
	return err
}

const (
	// cohortMemory is the work_mem of a count, which holds any likely number of cohorts.
	cohortMemory = "32MB"
	// copiesMemory takes its place beside an earlier broadcast. A million copies are then joined in
	// batches that fit the processor's cache, which is quicker than one large hash table.
	copiesMemory = "2MB"
	// maxSharedJoins is the most joins whose hash table the two processors share. Each
	// takes up to 8 MB of shared memory, of which a container has 64.
	maxSharedJoins = 2
)

// preparePlanner makes the count hash its rows, since the planner cannot tell how few the cohorts
// are, and would sort a million. The count takes a second processor only while no broadcast needs it.
func (q query) preparePlanner(tx *gorm.DB, size reading) error {
	memory, joins := cohortMemory, len(q.definition.broadcastsOf(Rule.readsCopies))+len(q.definition.broadcastsOf(Rule.readsAnswers))
	if joins > 0 {
		memory = copiesMemory
	}
	return tx.Exec(`
		SELECT set_config('plan_cache_mode', 'force_custom_plan', true), set_config('enable_sort', 'off', true),
			set_config('enable_mergejoin', 'off', true), set_config('enable_nestloop', ?::boolean::text, true),
			set_config('work_mem', ?, true), set_config('enable_parallel_hash', ?::boolean::text, true),
			set_config('max_parallel_workers_per_gather', CASE WHEN EXISTS (
				SELECT FROM broadcasts WHERE finished_at IS NULL AND status IN ('preparing', 'running')) THEN '0' ELSE '1' END, true)`,
		size == fewChats, memory, joins <= maxSharedJoins).Error
}
