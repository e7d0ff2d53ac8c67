package audience

import (
	"fmt"
	"strings"

	"gorm.io/gorm"
)

// joiners tries the rules about the day of joining on a large topic. It keeps each result as a bit, 64 subscribers
// to a row, and so joins a table that fits the processor's cache. Joining a million subscriptions takes twice as long.
type joiners struct {
	topicID int64
	// tests read a subscription, m.
	tests []sql
}

// joinTo adds the bits to a FROM clause of subscribers, s, and gives for each test whether s meets it.
func (j joiners) joinTo(from sql) (joined sql, results []string) {
	if len(j.tests) == 0 {
		return from, nil
	}
	var bits []sql
	columns := []string{`word bigint`}
	for i, test := range j.tests {
		bits = append(bits, gorm.Expr(`bit_or(`+bitOf(`subscriber_id`)+`) FILTER (WHERE ?)`, test))
		columns = append(columns, fmt.Sprintf(`bits_%d bigint`, i))
		results = append(results, fmt.Sprintf(`COALESCE(bits_%d, 0) & %s <> 0`, i, bitOf(`s.id`)))
	}
	// Without the fence, the planner would make room for a row for each subscriber.
	words := gorm.Expr(`
		SELECT ROW(word, ?) FROM (SELECT *, `+wordOf(`subscriber_id`)+` AS word FROM subscriptions m WHERE topic_id = ? AND ? `+fence+`) m
		GROUP BY word`, join(bits, `, `), j.topicID, anyOf(j.tests))
	// An array is made once, by both processors. A subquery would be read whole by each.
	return gorm.Expr(`? LEFT JOIN unnest(ARRAY(?)) joiners (`+strings.Join(columns, `, `)+`) ON word = `+wordOf(`s.id`), from, words), results
}

// wordOf numbers the row that has a subscriber's bit.
func wordOf(id string) string { return `(` + id + ` >> 6)` }

func bitOf(id string) string { return `(1::bigint << (` + id + ` & 63)::integer)` }
