package e2e

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

const (
	// The chats of direct messages are no subscribers, so that they take no chat's spacing from a broadcast.
	firstDirectChat    = 8_000_000
	directChatsInBatch = 12
	directsToEachChat  = 2
)

// directText is also the message's key. It begins as a copy does, so that Telegram is as fickle with it.
func directText(chat int64, nth int) string { return fmt.Sprintf("Chaos direct %d to %d", nth, chat) }

// queueBatch sends a batch of direct messages, kills a server while they go out, and repeats the batch as a program in doubt would.
func (c *chaos) queueBatch() {
	var batch []object
	for nth := range directsToEachChat {
		for i := range directChatsInBatch {
			chat := int64(firstDirectChat + c.struck["batch"]*directChatsInBatch + i)
			batch = append(batch, object{"key": directText(chat, nth), "chat_id": chat, "text": directText(chat, nth)})
		}
	}
	c.through(c.anyServer()).api.post(c.path("/messages"), batch).ok()
	c.kill()
	c.struck["kill"]++
	c.through(c.anyServer()).api.post(c.path("/messages"), batch).ok()
}

func (c *chaos) awaitDirectMessages() {
	c.await("the direct messages", func() bool {
		return !query[bool](c.stage, `SELECT EXISTS (SELECT FROM deliveries WHERE kind = 'direct' AND status IN ('pending', 'retry', 'sending'))`)
	})
}

// checkDirectMessages requires one row for each key, no message twice, every sent one in its chat, and each chat's in order.
func (c *chaos) checkDirectMessages() {
	received := map[int64][]string{}
	for _, message := range c.bot.AllMessages() {
		if strings.HasPrefix(message.Text, "Chaos direct") {
			require.NotContains(c.t, received[message.ChatID], message.Text)
			received[message.ChatID] = append(received[message.ChatID], message.Text)
		}
	}
	type row struct{ Key, Status string }
	for i := range int64(c.struck["batch"] * directChatsInBatch) {
		chat := firstDirectChat + i
		rows := decode[struct{ Items []row }](c.api.get(c.path("/messages?chat_id=%d", chat))).Items
		require.Len(c.t, rows, directsToEachChat)
		for _, row := range rows {
			require.True(c.t, row.Status == "unknown" || row.Status == "sent" && slices.Contains(received[chat], row.Key), "%+v", row)
		}
		// A call that was given up as unknown may still arrive late.
		if !slices.ContainsFunc(rows, func(r row) bool { return r.Status == "unknown" }) {
			require.True(c.t, slices.IsSorted(received[chat]), "%v", received[chat])
		}
	}
}
