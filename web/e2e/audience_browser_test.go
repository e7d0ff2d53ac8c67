package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// The people are made up.
const messyList = "\ufeffCustomers, spring\r\n\r\nID; User ID ;First Name;Lang;Plan;\r\n" +
	"1;5000001;Анна;ru;pro\r\n2;5000002;<b>Bo</b>;en;free\r\n;;;\r\n3;5000003;Cy;pt_BR;pro\r\n4;@someone;Dee;en;pro\r\n5;1.23E+12;Eve;en;\r\n6;5000004;Fay;en;pro\r\n"

func (b *browser) choose(selector, value string) {
	b.t.Helper()
	b.await(selector+" to take "+value, `((e) => e && (e.value = `+jsString(value)+`, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector(`+jsString(selector)+`))`)
}

func TestFromAMessyFileToAScheduledSegmentedSend(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	channel := site.openChannel(server, channelSpec{settings: botSettings{Updates: "poll"}})
	channel.bot.Write(simulator.Person{ID: 5000004, FirstName: "Fay"}, "/stop")
	waitFor(t, "the opt-out to be answered", func() bool { return len(channel.bot.Messages(5000004)) == 1 })
	path := filepath.Join(t.TempDir(), "customers.csv")
	require.NoError(t, os.WriteFile(path, []byte(messyList), 0o600))
	audience := fmt.Sprintf("/bots/%d/", channel.botID)

	b := server.browser()
	b.signInAs("operator")
	b.visit(audience + "imports")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{path}))
	b.fill("consent", "Agreed in our previous bot")
	b.screenshot("imports")
	b.press("Upload and check the columns")
	b.awaitText("What does each column hold?")
	b.choose(`[name="column.0"]`, "ignore")
	b.screenshot("import-columns")
	b.press("Start the dry run")
	b.awaitText("Nothing has changed yet")
	b.awaitText("looks like a username")
	b.screenshot("import-dry-run")
	channel.api.get(audience + "subscribers/5000001").refused(404)
	b.press("Import 4 rows")
	b.awaitText("The import is done")
	assert.Empty(t, channel.api.subscriber(channel.botID, 5000004).Topics)

	b.visit(audience + "segments/new")
	b.fill("name", "Paying")
	b.awaitText("3 recipients")
	b.click("[data-rules=include] [data-add-rule]")
	b.choose(`[name="include.attribute"]`, "plan")
	b.fill("include.values", "pro, team")
	b.awaitText("2 recipients")
	b.click("[data-rules=exclude] [data-add-rule]")
	b.choose(`[name="exclude.kind"]`, "language")
	b.fill("exclude.values", "pt")
	b.awaitText("Excluded with the chats that have the language pt")
	assert.Equal(t, "1", b.text("[data-recipients]"))
	b.screenshot("segment")
	b.press("Save segment")
	b.awaitText("Only chats that have “plan” set to pro or team")
	b.screenshot("segments")

	b.visit("/broadcasts/new")
	b.startDraft("For paying customers")
	b.writeAndContinue("Thank you, {{first_name}}")
	b.choose("#segment", "1")
	b.await("the segment's count", `document.querySelector("[data-recipients]")?.innerText === "1"`)
	b.press("Save and continue")
	b.previewAndContinue("segment-preview")
	b.press("Timing and safety")
	b.click("[name=timing][value=moment]")
	b.choose("#send_at", "2099-07-01T09:00")
	b.fill("send_zone", "Europe/Berlin")
	b.press("Save and continue")
	b.fill("count", "1")
	b.press("Schedule")
	b.awaitBroadcast("scheduled")
	b.awaitText("09:00 Europe/Berlin")
	assert.Empty(t, channel.ledger("Thank you").copies)
	site.backstage().exec(`UPDATE broadcasts SET send_at = '2020-07-01T09:00:00', starts_at = clock_timestamp()`)
	b.awaitBroadcast("completed")
	assert.Equal(t, map[int64]int{testChat: 1, 5000001: 1}, channel.bot.Copies("Thank you"))

	b.visit("/subscribers")
	b.await("the totals", `document.querySelector("#totals .stat-value").innerText === "3"`)
	b.screenshot("subscribers")
	b.fill("language", "en")
	b.press("Search")
	// Fay had left, so her row's language was not stored.
	b.await("the one who has English", `document.querySelectorAll("#chats tbody tr").length === 1`)
	b.press("<b>Bo</b>")
	b.awaitText("Agreed in our previous bot")
	b.screenshot("subscriber")
	b.press("Unsubscribe")
	b.press("Unsubscribe")
	b.awaitText("Unsubscribed from news")
	b.visit(audience + "growth")
	b.awaitText("1 left")
	b.screenshot("growth")
}
