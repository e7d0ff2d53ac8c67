package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// The people in these files are made up.

type apiMirror struct {
	Status     string `json:"status"`
	Subscribed int    `json:"subscribed"`
	Removed    int    `json:"removed"`
	Error      string `json:"error"`
}

// mirror waits for a mirror of the usual topic to end. more is further query parameters.
func (c apiClient) mirror(botID int64, more string, file io.Reader) apiMirror {
	c.t.Helper()
	id := idOf(c.call(http.MethodPost, fmt.Sprintf("/bots/%d/imports?mode=mirror&%s%s%s", botID, intoTopic, topic, more), file))
	c.awaitImport(id)
	return decode[apiMirror](c.get(fmt.Sprint("/imports/", id)))
}

func TestBroadcastsPassOverWhomAMirrorRemovedAndSaySo(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(30, 1))
	kept, removed := r.chats[:29], r.chats[29]
	running, later := r.prepare("First"), r.prepare("Second")
	r.api.launch(running)
	r.api.awaitCount(running, "sent", 1)
	require.Equal(t, apiMirror{Status: "done", Removed: 1}, r.api.mirror(r.botID, "", chatsCSV(kept)))
	r.api.call(http.MethodPatch, r.path(""), object{"rate": 1000}).ok()
	r.api.launch(later)
	for _, id := range []int64{running, later} {
		r.api.awaitStatus(id, "completed")
		assert.Regexp(t, "[Aa]n import removed the chat", string(r.api.get(fmt.Sprintf("/broadcasts/%d/recipients/%d", id, removed)).body))
	}
	assert.Empty(t, r.bot.Messages(removed))
}

func TestMirrorAndUpdateFromAScriptAndInTheConsole(t *testing.T) {
	t.Parallel()
	const ann, bo, cy, dee, eve, team = 5100000011, 5100000022, 5100000033, 5100000044, 5100000055, 5100000999
	spec := fast(0)
	spec.settings.Updates = "poll"
	r := newRig(t, spec)
	r.api.post("/alerts", object{"chat_id": team, "via_bot_id": r.botID, "events": []string{"mirror_failed"}}).ok()
	r.api.importChats(r.botID, topic, []int64{ann, bo, cy, dee})
	r.bot.Write(simulator.Person{ID: dee}, "/subscribe "+topic)
	waitFor(t, "the answer to /subscribe", func() bool { return len(r.bot.Messages(dee)) > 0 })

	refused := r.api.mirror(r.botID, "", chatsCSV([]int64{ann, bo, eve}))
	assert.Equal(t, "failed", refused.Status)
	assert.Contains(t, refused.Error, "lacks 1 of the 3")
	for _, bad := range []string{"mirror&max_removed_percent=101", "mirror&max_removed_percent=ten", "add&max_removed_percent=5"} {
		answer := r.api.call(http.MethodPost, r.path("/imports?%s%s&mode=%s", intoTopic, topic, bad), chatsCSV([]int64{ann}))
		assert.Equal(t, http.StatusUnprocessableEntity, answer.status, bad)
	}
	filtered := workbookOf(t, []int{3, 4}, [][]any{{"chat_id", "name"}, {ann, "Ann"}, {bo, "Bo"}, {cy, "Cy"}})
	assert.Equal(t, apiMirror{Status: "done"}, r.api.mirror(r.botID, "&max_removed_percent=100", strings.NewReader(filtered)))
	require.ElementsMatch(t, []int64{ann, bo, cy, dee}, r.chatsIn(topic))

	b := r.server.browser()
	b.signInAs("operator")
	choose := func(tab, file string) {
		path := filepath.Join(t.TempDir(), "made-up-list.csv")
		require.NoError(t, os.WriteFile(path, []byte(file), 0o600))
		b.visit(r.path("/imports?mode=%s", tab))
		b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{path}))
	}
	dryRun := func() {
		b.press("Upload and check the columns")
		b.awaitText("What does each column hold?")
		b.press("Start the dry run")
	}
	choose("mirror", "chat_id,name\n5100000011,\n5100000022,Bob\n5100000055,Eve\n@someone,Fay\n")
	b.choose("[name=topic]", topic)
	b.fill("consent", "Made up")
	b.screenshot("mirror-upload")
	dryRun()
	b.awaitText("This file would be refused")
	b.screenshot("mirror-over-limit")
	b.press("Try again with a limit of 34%")
	b.awaitText("Nothing has changed yet")
	b.screenshot("mirror-dry-run")
	b.press("Import 3 rows and remove 1")
	b.awaitText("The import is done")
	assert.ElementsMatch(t, []int64{ann, bo, dee, eve}, r.chatsIn(topic))
	assert.Empty(t, r.person(ann).FirstName)

	choose("update", "chat_id,name\n5100000033,Cyril\n5100000066,Gus\n")
	b.screenshot("update-upload")
	dryRun()
	b.awaitText("The bot does not know this chat.")
	b.awaitText("Nothing has changed yet")
	b.press("Import 2 rows")
	b.awaitText("The import is done")
	b.screenshot("update-done")
	assert.Equal(t, "Cyril", r.person(cy).FirstName)
	assert.ElementsMatch(t, []int64{ann, bo, dee, eve}, r.chatsIn(topic))

	waitFor(t, "the alert", func() bool { return len(r.bot.Messages(team)) > 0 })
	assert.Contains(t, r.bot.Messages(team)[0].Text, "lacks 1 of the 3")
}
