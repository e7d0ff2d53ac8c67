package importer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// meaningsOf reads a column whose cells are parted by bars, and words what becomes of each row.
func meaningsOf(heading, cells string) (string, error) {
	lines := []string{"chat_id;" + heading}
	for i, cell := range strings.Split(cells, "|") {
		lines = append(lines, fmt.Sprintf("%d;%s", 5000001+i, cell))
	}
	ch, err := readFile(strings.Join(lines, "\n"), "")
	var words []string
	for _, e := range ch.entries {
		word := "attribute"
		for meaning := range e.listing {
			word = string(meaning)
		}
		words = append(words, word)
	}
	return strings.Join(words, " "), err
}

func TestColumnsThatTellWhoLeftAreRead(t *testing.T) {
	t.Parallel()
	const left, blocked = "stays left", "stays blocked"
	for _, c := range []struct{ heading, cells, want string }{
		{"status", "active|Unsubscribed|BLOCKED|unreachable|", "stays left blocked unreachable stays"},
		{"Subscription Status", "Opted-In|opted_out", left},
		{"state", "member|kicked|left", "stays blocked left"},
		{"status", "trial|unsubscribed", left},
		{"notes", "|do not contact", left},
		{"is_blocked", "false|true", blocked},
		{"isBlocked", "0|1", blocked},
		{"isblocked", "f|t", blocked},
		{"has_blocked_bot", "No|Yes", blocked},
		{"Blocked the bot?", "|x", blocked},
		{"bot_blocked_at", "NULL|2026-03-04 10:00:00+03", blocked},
		{"not_blocked", "1|0", blocked},
		{"is_alive", "1.0|0.0", blocked},
		{"unsubscribed", "#N/A|TRUE", left},
		{"Unsubscribed on", "-|3/4/26", left},
		{"unsubscribedAt", "0001-01-01T00:00:00Z|1772600000000", left},
		{"unsubscribed_from_newsletter", "n|y", left},
		{"opt-out date", "|Mar 4, 2026", left},
		{"stopped_at", "0|1772600000", left},
		{"left_at", "NaT|04.03.2026", left},
		{"do_not_contact", "|✓", left},
		{"notifications_off", "0|1", left},
		{"deleted_at", `\N|20260304`, left},
		{"subscribed", "yes|no", left},
		{"is_active", "True|False", left},
		{"marketing_opt_in", "1|0", left},
		{"notifications_enabled", "on|off", left},
		{"can_message", "t|f", left},
		{"Статус", "активен|Отписался|заблокировал бота", "stays left blocked"},
		{"Статус подписки", "Подписан|не подписан", left},
		{"Отписался", "нет|да", left},
		{"Подписан на рассылку", "ИСТИНА|ЛОЖЬ", left},
		{"Дата отписки", "|4 марта 2026", left},
		{"Заблокировал бота", "Нет|Да", blocked},
		{"状态", "正常|已退订|已拉黑", "stays left blocked"},
		{"是否订阅", "是|否", left},
		{"是否已屏蔽", "否|是", blocked},
		{"退订时间", "|2026年3月4日", left},
		{"ステータス", "購読中|配信停止|ブロック", "stays left blocked"},
		{"配信停止フラグ", "０|１", left},
		{"配信可否", "○|×", left},
		{"receives_news", "1|0", left},
		{"delivery_status", "ok|blocked", blocked},
		{"undeliverable", "false|true", "stays unreachable"},
		{"membership", "member|left", left},
		{"接收消息", "是|否", left},
		{"通知", "オン|オフ", left},
		{"受信設定", "受信する|受信しない", left},
		{"購読", "はい|いいえ", left},
		{"ブロック日時", "|2026/03/04 10:00", blocked},
	} {
		got, err := meaningsOf(c.heading, c.cells)
		require.NoError(t, err, c.heading)
		assert.Equal(t, c.want, got, c.heading)
	}
}

func TestUnclearValuesAreAskedAbout(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ heading, cells, asked string }{
		{"status", "1|0", `"1" or "0"`},
		{"status", "A|B", `"A" or "B"`},
		{"status", "active|unsubscribed|paused", `holds "paused"`},
		{"status", "active|", "nothing"},
		{"status", strings.Repeat("active|", 300) + "gone", `"gone"`},
		{"subscribed", "yes|no|", "nothing"},
		{"subscribed_at", "2026-03-04|", "nothing"},
		{"is_blocked", "0|1|-1", `"-1"`},
		{"unsubscribe_reason", "|too many", `"too many"`},
		{"unsubscribed_in_spring", "0|1", `holds "1"`},
		{"left_at", "|last spring", `"last spring"`},
		{"opt_out", "|active", `"active"`},
		{"segment", "north|unsubscribed", `"north"`},
		{"subscription", "active|canceled", `"canceled"`},
		{"cancelled_at", "|2026-03-04", "a date"},
		{"paused", "0|1", `holds "1"`},
		{"\xd1\xf2\xe0\xf2\xf3\xf1", "1|0", "not UTF-8"},
	} {
		_, err := meaningsOf(c.heading, c.cells)
		require.ErrorContains(t, err, c.asked, c.heading)
	}
	var many []string
	for i := range maxStatusValues + 1 {
		many = append(many, fmt.Sprint("step ", i))
	}
	_, err := meaningsOf("status", strings.Join(many, "|"))
	require.ErrorContains(t, err, "more than 50")
}

func TestOtherColumnsStayAttributes(t *testing.T) {
	t.Parallel()
	for heading, cells := range map[string]string{
		"status": "gold|silver", "state": "TX|ON", "order_status": "shipped|blocked", "email_unsubscribed": "0|1", "is_premium": "true|false",
		"last_active": "2026-03-04|", "subscribed_at": "2026-03-04|2026-03-05", "seats_left": "0|1", "block": "A|B", "subscription": "pro|free",
		"newsletter": "daily|weekly", "consent": "On our site|In the app", "side": "left|right", "unsubscribed_at": "|", "status_changed_at": "2026-03-04|",
		"delivery_status": "shipped|pending", "cancelled_trips": "0|1", "membership": "gold|silver",
	} {
		got, err := meaningsOf(heading, cells)
		require.NoError(t, err, heading)
		assert.Equal(t, "attribute attribute", got, heading)
	}
}

func TestDateCountsAsItsLatestReading(t *testing.T) {
	t.Parallel()
	for cell, want := range map[string]string{
		"2026-03-04T10:00:00.5+03:00": "2026-03-04T07:00:01Z",
		"2026-03-04":                  "2026-03-04T23:59:59Z",
		"46085":                       "2026-03-04T23:59:59Z",
		"03/04/2026":                  "2026-04-03T23:59:59Z",
		"03/14/2026 9:00":             "2026-03-14T23:59:59Z",
		"4 Mar 2026":                  "2026-12-31T23:59:59Z",
	} {
		got, ok := latestMoment(cell)
		require.True(t, ok, cell)
		assert.Equal(t, want, got.UTC().Format(time.RFC3339), cell)
	}
}
