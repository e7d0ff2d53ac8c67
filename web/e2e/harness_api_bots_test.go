package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

type botSettings struct {
	Token    string `json:"token"`
	Rate     int    `json:"rate,omitempty"`
	Paid     bool   `json:"paid,omitempty"`
	Updates  string `json:"updates"`
	TakeOver bool   `json:"take_over,omitempty"`
}

type apiBot struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
	Gate     struct {
		State     string    `json:"state"`
		NotBefore time.Time `json:"not_before"`
		Reason    string    `json:"reason"`
	} `json:"gate"`
}

type apiImport struct {
	ID       int64  `json:"id"`
	Status   string `json:"status"`
	Imported int    `json:"imported"`
	Rejected int    `json:"rejected"`
}

type apiSubscriber struct {
	ChatID    int64    `json:"chat_id"`
	Status    string   `json:"status"`
	Topics    []string `json:"topics"`
	FirstName string   `json:"first_name"`
	Language  string   `json:"language"`
	Timezone  string   `json:"timezone"`
}

func (c apiClient) connectBot(settings botSettings) apiBot {
	c.t.Helper()
	return decode[apiBot](c.post("/bots", settings))
}

func (c apiClient) bot(botID int64) apiBot {
	c.t.Helper()
	return decode[apiBot](c.get(fmt.Sprintf("/bots/%d", botID)))
}

// awaitGate waits for the bot's gate to be open, waiting or held.
func (c apiClient) awaitGate(botID int64, state string) (bot apiBot) {
	c.t.Helper()
	waitFor(c.t, "the gate to be "+state, func() bool {
		bot = c.bot(botID)
		return bot.Gate.State == state
	})
	return bot
}

func (c apiClient) addTopic(botID int64, key string) {
	c.t.Helper()
	c.post(fmt.Sprintf("/bots/%d/topics", botID), object{"key": key, "name": "Topic " + key}).ok()
}

func (c apiClient) addTestAccount(botID, chatID int64) {
	c.t.Helper()
	c.put(fmt.Sprintf("/bots/%d/test-accounts/%d", botID, chatID), nil).ok()
}

func (c apiClient) subscriber(botID, chatID int64) apiSubscriber {
	c.t.Helper()
	return decode[apiSubscriber](c.get(fmt.Sprintf("/bots/%d/subscribers/%d", botID, chatID)))
}

// startImport uploads a file and returns the import's id.
func (c apiClient) startImport(botID int64, topic string, file io.Reader) int64 {
	c.t.Helper()
	query := url.Values{"topic": {topic}, "consent": {"Made up for a test"}}
	path := fmt.Sprintf("/bots/%d/imports?%s", botID, query.Encode())
	return decode[apiImport](c.call(http.MethodPost, path, file, "Content-Type", "text/csv")).ID
}

// awaitImport waits for an import to end, done or failed.
func (c apiClient) awaitImport(id int64) (state apiImport) {
	c.t.Helper()
	waitFor(c.t, "the import to end", func() bool {
		state = decode[apiImport](c.get(fmt.Sprintf("/imports/%d", id)))
		return state.Status != "running"
	})
	return state
}

// importChats subscribes the chats to a topic, and requires that all get in.
func (c apiClient) importChats(botID int64, topic string, chats []int64) {
	c.t.Helper()
	state := c.awaitImport(c.startImport(botID, topic, chatsCSV(chats)))
	require.Equal(c.t, "done", state.Status)
	require.Equal(c.t, len(chats), state.Imported)
}

func chatsCSV(chats []int64) io.Reader {
	var file strings.Builder
	file.WriteString("chat_id,first_name,language\n")
	for _, chat := range chats {
		fmt.Fprintf(&file, "%d,Reader %[1]d,en\n", chat)
	}
	return strings.NewReader(file.String())
}

// chatRange is n chat ids, counting up from first.
func chatRange(first int64, n int) []int64 {
	chats := make([]int64, n)
	for i := range chats {
		chats[i] = first + int64(i)
	}
	return chats
}
