package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachAlertRuleShowsItsOwnLastResult(t *testing.T) {
	t.Parallel()
	const group, supergroup, person int64 = -400000001, -1001400000001, 5100015849
	r := newRig(t, channelSpec{subscribers: 1})
	r.bot.MigrateChat(group, supergroup)
	admin := r.server.newAdmin("made-up")
	add := func(chat, about int64) string {
		return fmt.Sprintf("/alerts/%d", idOf(r.api.post("/alerts", object{"chat_id": chat, "via_bot_id": r.botID, "about_bot_id": about, "events": []string{"finished"}})))
	}
	shown := func(row int) string { return admin.page("/settings/alerts").Find("[data-last-alert]").Eq(row).Text() }
	awaitSent := func(t *testing.T, row int) {
		t.Helper()
		waitFor(t, "the rule to show its alert as sent", func() bool { return strings.Contains(shown(row), "Sent") })
	}
	first := add(person, 0)

	t.Run("SecondRuleForOneChat", func(t *testing.T) {
		r.api.post(first+"/test", nil).ok()
		awaitSent(t, 0)
		add(person, r.botID)
		assert.Contains(t, shown(1), "Never")
	})
	t.Run("GroupThatBecameASupergroup", func(t *testing.T) {
		r.api.post(add(group, 0)+"/test", nil).ok()
		awaitSent(t, 2)
	})
	t.Run("RulesThatShareAMessageShareItsResult", func(t *testing.T) {
		add(supergroup, 0)
		r.runToEnd(r.prepare(notice))
		awaitSent(t, 1)
		awaitSent(t, 3)
		assert.Equal(t, map[int64]int{person: 1, supergroup: 1}, r.bot.Copies("Broadcast finished"))
	})

	r.api.call(http.MethodPut, first, object{"chat_id": person + 1, "via_bot_id": r.botID, "events": []string{"finished"}}).ok()
	require.Contains(t, shown(0), "Never", "the result was of another chat")
}
