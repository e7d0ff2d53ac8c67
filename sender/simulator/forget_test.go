package simulator

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEmbeddedSimulatorHasNoControlRoutesAndForgetsOldMessages(t *testing.T) {
	t.Parallel()
	const sent = (keptPages + 3) * pageSize
	s := New(Options{Embedded: true})
	defer s.Close()
	bot := s.AddBot(BotConfig{})
	status := func(path string) int {
		answer := httptest.NewRecorder()
		s.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		return answer.Code
	}
	require.Equal(t, http.StatusNotFound, status("/simulator/bots"))

	require.Equal(t, http.StatusOK, status("/bot"+bot.Token()+"/sendMessage?chat_id=1&text=First"))
	for chat := range int64(sent) {
		bot.ledger.add(chat+2, 0, content{}, 0)
	}
	require.Equal(t, http.StatusOK, status("/bot"+bot.Token()+"/sendMessage?chat_id=1&text=Last"))

	require.LessOrEqual(t, len(bot.AllMessages()), keptPages*pageSize)
	require.LessOrEqual(t, len(bot.ledger.latest), keptPages*pageSize)
	require.Len(t, bot.Conversation(1), 1)
	require.Equal(t, http.StatusBadRequest, status("/bot"+bot.Token()+"/deleteMessage?chat_id=1&message_id=1"))
}
