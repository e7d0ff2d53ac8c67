package e2e

import (
	"bytes"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReceiptsGoOutInABatchAndAreFoundInLookUp(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(3, 100))
	buyer, spouse, gone := r.chats[0], r.chats[1], r.chats[2]
	r.api.put(r.path("/subscribers/%d", buyer), object{"first_name": "Ann", "attributes": object{"email": "Ann@example.com", "phone": "555 0100"}}).ok()
	r.api.put(r.path("/subscribers/%d", spouse), object{"first_name": "Bo", "attributes": object{"phone": "555 0100"}}).ok()
	r.api.post(r.path("/subscribers/%d/unsubscribe", gone), nil).ok()
	media := []object{{"id": r.api.upload("made-up.png", bytes.NewReader(madeUpPhoto(t, 1)))["id"], "kind": "photo"}}
	r.api.post(r.path("/messages"), []object{
		{
			"key": "order-1042", "chat_id": buyer, "text": "Thanks, <b>{{first_name}}</b>! Your made-up order 1042 is paid.", "media": media,
			"buttons": [][]object{{{"text": "Track it", "url": "https://example.com/track?to={{attr.email}}"}}},
		},
		{"key": "order-1043", "chat_id": spouse, "media": media},
		{"key": "offer-ann", "chat_id": buyer, "text": "A made-up offer", "topic": "news", "unsubscribe_button": true},
		{"key": "offer-gone", "chat_id": gone, "text": "A made-up offer", "topic": "news"},
	}).ok()
	waitFor(t, "the messages to end", func() bool {
		return query[int](r.stage, `SELECT count(*) FROM deliveries WHERE kind = 'direct' AND status IN ('sent', 'cancelled')`) == 4
	})
	received := r.bot.Conversation(buyer)
	require.Len(t, received, 2)
	assert.Equal(t, "Thanks, Ann! Your made-up order 1042 is paid.", received[0].Text)
	assert.Equal(t, "https://example.com/track?to=Ann%40example.com", received[0].Buttons[0][0].URL)
	assert.Equal(t, received[0].Media.FileID, r.bot.Conversation(spouse)[0].Media.FileID, "the photo is uploaded once")
	assert.Empty(t, r.bot.Conversation(gone))

	b := r.server.browser()
	b.signInAs("operator")
	b.visit("/lookup?chat=order-1042")
	assert.Contains(t, b.text(".direct-messages .bubble"), "Thanks, Ann!")
	b.screenshot("lookup-key")
	b.visit("/lookup?chat=offer-gone")
	assert.Contains(t, b.text(".direct-messages"), "was not subscribed")
	b.visit("/lookup?chat=ann@example.com")
	assert.Contains(t, b.text("#chat-today"), "Ann")
	b.visit("/lookup?chat=" + url.QueryEscape("555 0100"))
	assert.Regexp(t, `(?s)Ann.*Bo`, b.text("#matches"))
	assert.NotContains(t, b.text("main"), "Unsubscribe", "nothing can be done until one is chosen")
	b.screenshot("lookup-several")
}
