package broadcast_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

func TestLookUpFindsAFewPeopleByTheWholeValueOfAnAttribute(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3, 4)
	w.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (2, 'other_made_up_bot', '', 'off')`)
	w.Exec(`INSERT INTO subscribers (bot_id, chat_id) VALUES (2, 1), (2, 5)`)
	w.Exec(`UPDATE subscribers SET attributes = jsonb_build_object('plan', 'pro', 'email', 'Reader' || chat_id || '@example.com',
		'customer', '900' || chat_id, 'family', CASE WHEN chat_id < 4 THEN 'Ёж "1%"' ELSE 'x' END)`)
	lookUp := func(actor account.Actor, typed string) (chatIDs []int64, refusal models.Code) {
		lookup, err := w.Broadcasts.LookUp(t.Context(), actor, broadcast.Question{Chat: typed})
		for _, match := range lookup.Matches {
			chatIDs = append(chatIDs, match.ChatID)
		}
		if err == nil {
			require.Equal(t, chatIDs[0], lookup.ChatID)
		}
		return chatIDs, models.CodeOf(err)
	}
	for typed, want := range map[string][]int64{" reader1@EXAMPLE.com ": {1}, "9002": {2}, `ёЖ "1%"`: {1, 2, 3}} {
		found, _ := lookUp(helpdesk, typed)
		assert.Equal(t, want, found, typed)
	}
	var audited []int64
	require.NoError(t, w.DB.With(t.Context()).Table("audit_entries").Order("chat_id").Pluck("chat_id", &audited).Error)
	assert.Equal(t, []int64{1, 1, 2, 2, 3}, audited)

	confined := helpdesk
	confined.Bots = account.OnlyBots(w.BotID)
	for typed, want := range map[string]models.Code{
		"PRO": models.CodeInvalid, "example.com": models.CodeNotFound, "%": models.CodeNotFound, "plan": models.CodeNotFound, "reader5@example.com": models.CodeNotFound,
	} {
		_, refusal := lookUp(confined, typed)
		assert.Equal(t, want, refusal, typed)
	}
}

func TestLookUpFindsADirectMessageByItsKeyHoweverOldItIs(t *testing.T) {
	w := sendtest.New(t, 1001)
	var messages []outbox.Direct
	for n := 1001; n < 1015; n++ {
		messages = append(messages, outbox.Direct{Key: fmt.Sprint(n), ChatID: 7, Single: content.Single{Text: "A made-up receipt"}})
	}
	_, err := w.Outbox.SendDirectBatch(t.Context(), sendtest.Operator, w.BotID, messages)
	require.NoError(t, err)

	lookup, err := w.Broadcasts.LookUp(t.Context(), helpdesk, broadcast.Question{Chat: "1002"})
	require.NoError(t, err)
	assert.EqualValues(t, 7, lookup.ChatID)
	assert.Equal(t, "1002", lookup.DirectMessages[0].Key)
	assert.Nil(t, lookup.DirectMessages[0].Message)

	lookup, err = w.Broadcasts.LookUp(t.Context(), helpdesk, broadcast.Question{Chat: "1001"})
	require.NoError(t, err)
	assert.EqualValues(t, 1001, lookup.ChatID, "a chat's own id comes first")
	assert.EqualValues(t, 7, lookup.Matches[0].ChatID)
	assert.Empty(t, lookup.DirectMessages)
}
