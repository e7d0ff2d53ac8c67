package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

const (
	// outsideSheet is how many of the chats no sheet has.
	outsideSheet = 5
	// beforeCode parts a copy's marker from its chat's code.
	beforeCode = " Code "
)

func chaosCode(id, chat int64) string { return fmt.Sprintf("%d/%d", id, chat) }

func (c *chaos) isMeantFor(run *chaosRun, chat int64) bool {
	return !run.hasSheet || !slices.Contains(c.chats[:outsideSheet], chat)
}

// draftWithSheet gives each chat of the broadcast a code of its own.
func (c *chaos) draftWithSheet(marker string) int64 {
	id, file := c.api.createDraft(c.draft(marker+beforeCode+"{{row.code}}")).ID, []string{"chat_id,Code"}
	for _, chat := range c.chats[outsideSheet:] {
		file = append(file, fmt.Sprintf("%d,%s", chat, chaosCode(id, chat)))
	}
	c.api.call(http.MethodPut, broadcastPath(id)+"/sheet", strings.NewReader(strings.Join(file, "\n")), "Content-Type", "text/csv").ok()
	return id
}

// checkCodes requires that each copy that arrived has its own chat's code, and that its row has kept that code.
func (c *chaos) checkCodes(run *chaosRun) {
	for _, message := range c.bot.AllMessages() {
		if code, isCopy := strings.CutPrefix(message.Text, run.marker+beforeCode); isCopy && message.ChatID != testChat {
			require.Equal(c.t, chaosCode(run.id, message.ChatID), code)
		}
	}
	require.Zero(c.t, query[int64](c.stage, `
		SELECT count(*) FROM deliveries WHERE kind = 'copy' AND broadcast_id = ? AND status IN ('sent', 'unknown')
		AND placeholder_values ->> 'row.code' IS DISTINCT FROM broadcast_id || '/' || chat_id`, run.id))
}
