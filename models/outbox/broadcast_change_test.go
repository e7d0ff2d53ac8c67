package outbox

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

type statusStep struct {
	from   BroadcastStatus
	change StatusChange
}

// chartedSteps reads where each step leads in the manual's chart.
func chartedSteps(t *testing.T) map[statusStep]BroadcastStatus {
	t.Helper()
	manual, err := os.ReadFile("../../docs/operator.md")
	require.NoError(t, err)
	steps := map[statusStep]BroadcastStatus{}
	for _, arrow := range regexp.MustCompile(`(?m)^ +(\w+) --> (\w+): (.+)$`).FindAllStringSubmatch(string(manual), -1) {
		for change := range strings.SplitSeq(arrow[3], ", ") {
			steps[statusStep{BroadcastStatus(arrow[1]), StatusChange(change)}] = BroadcastStatus(arrow[2])
		}
	}
	return steps
}

func TestTheManualChartsEveryChangeOfStatus(t *testing.T) {
	t.Parallel()
	steps := map[statusStep]BroadcastStatus{}
	for change, rule := range statusRules {
		for _, from := range rule.from {
			steps[statusStep{from, change}] = rule.to
		}
	}
	assert.Equal(t, steps, chartedSteps(t))
}

func TestAChangeThatTheStatusDoesNotAllowWritesNothing(t *testing.T) {
	t.Parallel()
	tx := dbtest.New(t).With(t.Context())
	require.NoError(t, tx.Exec(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off');
		INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News')`).Error)
	type row struct {
		ID     int64
		Status BroadcastStatus
		// Place changes with every write, even of the same values.
		Place string
	}
	charted := chartedSteps(t)
	for _, from := range BroadcastStatuses() {
		for change := range statusRules {
			if from == BroadcastPreparing {
				assert.Equal(t, change.Allows(BroadcastRunning), change.Allows(from), change)
				continue
			}
			var before, after row
			require.NoError(t, tx.Raw(`
				INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, version, sending_version, launched_at)
				VALUES (1, 'Made up', ?, 1, '{}', 'admin', 1, 1, now()) RETURNING id, status, ctid::text AS place`, from).Scan(&before).Error)
			changed, err := ChangeStatus(tx, before.ID, StatusUpdate{Change: change, Stop: Stop{Cause: StopOperator}, At: time.Now()})
			require.NoError(t, err, "%s from %s", change, from)
			require.NoError(t, tx.Raw(`SELECT id, status, ctid::text AS place FROM broadcasts WHERE id = ?`, before.ID).Scan(&after).Error)

			to, allowed := charted[statusStep{from, change}]
			assert.Equal(t, allowed, changed, "%s from %s", change, from)
			assert.Equal(t, allowed, change.Allows(from), "%s from %s", change, from)
			if allowed {
				assert.Equal(t, to, after.Status, "%s from %s", change, from)
			} else {
				assert.Equal(t, before, after, "%s from %s", change, from)
			}
		}
	}
}
