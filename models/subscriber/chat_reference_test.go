package subscriber

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReadChatReference(t *testing.T) {
	for _, typed := range []string{
		"@ann_1", " \u200e@ann_1 ", "t.me/ann_1/", "https://T.me/ann_1?start=a:b", "t.me/ann_1?start=a:b", "ann_1.t.me", "https://ann_1.t.me/",
		"www.telegram.me/ann_1#x", "t.me/s/ann_1", "t.me/ann_1/12", "t.me/@ann_1", "tg://resolve?domain=ann_1", "https://web.telegram.org/k/#@ann_1",
	} {
		assert.Equal(t, ChatReference{Username: "ann_1", marked: true}, ReadChatReference(typed), typed)
	}
	for typed, id := range map[string]int64{
		"300 033": 300033, "300\u00a0033": 300033, "5,100,015,849": 5100015849, "tg://user?id=300033": 300033,
		"tg://openmessage?user_id=300033": 300033, "https://web.telegram.org/a/#300033": 300033, "t.me/c/1234567890/7": -1001234567890,
	} {
		assert.Equal(t, ChatReference{ID: id}, ReadChatReference(typed), typed)
	}
	for _, typed := range []string{"Ann Lee", "ann_1", "example.com/ann_1", "+49 151 123 456", strconv.Itoa(ErasedChatBase + 1)} {
		assert.Equal(t, ChatReference{Username: typed}, ReadChatReference(typed), typed)
	}
}
