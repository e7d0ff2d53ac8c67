package outbox_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

func TestOneBotsFaultInAClaimStopsNoOther(t *testing.T) {
	for name, fault := range map[string]struct{ cause, mend string }{
		"RowThatCannotBeRead": {
			`UPDATE deliveries SET message = '{"text": 7}' WHERE bot_id = 2`,
			`UPDATE deliveries SET message = '{"text": "mended"}' WHERE bot_id = 2`,
		},
		"RowThatCannotBeWritten": {
			`ALTER TABLE deliveries ADD CONSTRAINT refused CHECK (bot_id <> 2 OR status <> 'sending')`,
			`ALTER TABLE deliveries DROP CONSTRAINT refused`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sendtest.New(t)
			reply(t, secondBot(w), 60, "from the second")
			w.Exec(fault.cause)
			claimer := w.Outbox.NewClaimer()
			claim := func() map[int64]outbox.Grant {
				w.Exec(`UPDATE lanes SET next_slot = 'epoch'`)
				grants, err := claimer.Claim(t.Context(), []outbox.WorkRequest{{BotID: 1}, {BotID: 2}})
				require.NoError(t, err)
				require.Len(t, grants, 2)
				return map[int64]outbox.Grant{grants[0].BotID: grants[0], grants[1].BotID: grants[1]}
			}

			for chatID, text := range map[int64]string{50: "one", 51: "two"} {
				reply(t, w, chatID, text)
				grants := claim()
				require.NoError(t, grants[1].Fault)
				require.Equal(t, []int64{chatID}, chatsOf(grants[1]))
				require.Error(t, grants[2].Fault)
				require.Empty(t, grants[2].Jobs)
			}
			w.Exec(fault.mend)
			require.Equal(t, []int64{60}, chatsOf(claim()[2]))
		})
	}
}

// lockNotAvailable is PostgreSQL's code for a wait that was given up.
const lockNotAvailable = "55P03"

// holdRows keeps the locks of a statement until release.
func holdRows(t *testing.T, w *sendtest.World, statement string) (release func()) {
	t.Helper()
	tx := w.DB.With(t.Context()).Begin()
	t.Cleanup(func() { tx.Rollback() })
	require.NoError(t, tx.Exec(statement).Error)
	return func() { tx.Rollback() }
}

func TestOneBotsLockedRowStopsNoOtherInAClaim(t *testing.T) {
	w := sendtest.New(t)
	reply(t, w, 50, "from the first")
	second := secondBot(w)
	reply(t, second, 60, "from the second")
	release := holdRows(t, w, `SELECT FROM deliveries WHERE bot_id = 2 FOR UPDATE`)

	grants, err := w.Outbox.NewClaimer().Claim(t.Context(), []outbox.WorkRequest{{BotID: 1}, {BotID: 2}})
	require.NoError(t, err)
	require.Len(t, grants, 2)
	require.Equal(t, []int64{50}, chatsOf(grants[0]))
	require.ErrorContains(t, grants[1].Fault, lockNotAvailable)

	release()
	require.EqualValues(t, 60, second.Next().Call.ChatID)
}

func TestLanesThatFailedTogetherShareAClaimOnceTheFaultIsOver(t *testing.T) {
	w := sendtest.New(t)
	reply(t, w, 50, "from the first")
	reply(t, secondBot(w), 60, "from the second")
	db, claimer, requests := w.DB.With(t.Context()), w.Outbox.NewClaimer(), []outbox.WorkRequest{{BotID: 1}, {BotID: 2}}
	w.Exec(`ALTER TABLE deliveries ADD CONSTRAINT refused CHECK (status <> 'sending')`)
	grants, err := claimer.Claim(t.Context(), requests)
	require.NoError(t, err)
	require.Len(t, grants, 2)
	require.Error(t, grants[0].Fault)
	require.Error(t, grants[1].Fault)

	w.Exec(`ALTER TABLE deliveries DROP CONSTRAINT refused`)
	_, err = claimer.Claim(t.Context(), requests)
	require.NoError(t, err)
	var rowsByClaim []int
	require.NoError(t, db.Raw(`SELECT count(*) FROM deliveries WHERE status = 'sending' GROUP BY claimed_at`).Scan(&rowsByClaim).Error)
	require.Equal(t, []int{2}, rowsByClaim)
}

func TestSettleGivesUpOnALockedRowAsOneBotsFault(t *testing.T) {
	w := sendtest.New(t)
	reply(t, w, 50, "held")
	results := []outbox.Result{{Job: w.Next(), Outcome: sendtest.Delivered}}
	release := holdRows(t, w, `SELECT FROM deliveries FOR UPDATE`)

	err := w.Outbox.Settle(t.Context(), results)
	require.ErrorContains(t, err, lockNotAvailable)
	require.False(t, outbox.ConcernsEveryBot(err))

	release()
	require.NoError(t, w.Outbox.Settle(t.Context(), results))
}
