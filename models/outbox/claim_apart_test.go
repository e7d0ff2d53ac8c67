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
