package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

func codeFor(month string, chat int64) string { return fmt.Sprintf("%s&%d", month[:3], chat%1000) }

func linkFor(month string, chat int64) string {
	return fmt.Sprintf("https://example.com/%s?order=%d&sign=a%%2Fb", month, chat)
}

// madeUpCodes is a sheet with a code and a link for each chat.
func madeUpCodes(month string, chats []int64) string {
	var file strings.Builder
	file.WriteString("Telegram ID,Month,Promo code,Order link\n")
	for _, chat := range chats {
		fmt.Fprintf(&file, "%d,%s,%s,%s\n", chat, month, codeFor(month, chat), linkFor(month, chat))
	}
	return file.String()
}

// chooseSheet returns the path of the file.
func (c composer) chooseSheet(name, file string) string {
	c.t.Helper()
	path := filepath.Join(c.t.TempDir(), name)
	require.NoError(c.t, os.WriteFile(path, []byte(file), 0o600))
	c.awaitVisible("#sheet-file")
	c.do(chromedp.SetUploadFiles(chromedp.CSS("#sheet-file"), []string{path}))
	return path
}

func (c composer) launchAfterPreview(recipients string) {
	c.t.Helper()
	c.press("Continue to confirm")
	c.awaitIn("[data-row]", "Line 2")
	c.screenshot("sheet-confirm")
	c.fill("count", recipients)
	c.press("Launch")
	c.awaitBroadcast("paused")
}

func TestTwoSheetsOfCodesGoOutAtOnceAndEachChatKeepsItsOwn(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 10, "Draft")
	january, inJanuary, inFebruary := c.id, c.chats[:6], c.chats[3:9]
	const stranger = firstChat + 500
	// Each stops at its canary, so that both are under way together on any machine.
	c.api.patch(broadcastPath(january), object{"canary_count": 2}).ok()

	c.press("Placeholder")
	c.press("Attach a sheet to give each person their own code or link")
	c.chooseSheet("january.csv", madeUpCodes("January", append([]int64{inJanuary[0], stranger}, inJanuary[1:]...))+fmt.Sprintf("%d,January,STALE,https://example.com\n", inJanuary[1]))
	c.screenshot("sheet-offer")
	c.press("Attach the sheet")
	c.click("[name=repeats][value=first]")
	c.screenshot("sheet-question")
	c.press("Attach the sheet")
	require.Equal(t, "8 6 2", c.text("#sheet-rows")+" "+c.text("#sheet-recipients")+" "+c.text("#sheet-left-out"))
	c.awaitIn("#sheet-left-out-rows", fmt.Sprint(stranger))
	c.screenshot("sheet")

	c.press("Edit the message")
	c.setSource("Your {{row.month}} code: ")
	c.click("#show-rich")
	c.script(`Quill.find(document.querySelector(".ql-container")).setSelection(1e6, 0)`)
	c.press("Placeholder")
	c.choose("#placeholder", "row.promo_code")
	c.press("Insert")
	c.script(`Quill.find(document.querySelector(".ql-container")).setSelection(0, 4)`)
	c.click("[data-format=link]")
	c.fill("address", "{{row.order_link}}")
	c.press("Apply")
	const written = `<a href="{{row.order_link}}">Your</a> {{row.month}} code: {{row.promo_code}}`
	require.Equal(t, written, c.source())
	c.press("Add a row of link buttons")
	c.fill("variants.en.buttons[0][0].text", "Use {{row.promo_code}}")
	c.fill("variants.en.buttons[0][0].url", "{{row.order_link}}")
	c.awaitIn("#composer-bubble", "Use "+codeFor("January", inJanuary[0]))
	// Two quick steps pass over the stranger's row.
	c.click("#sheet-line")
	c.keys(kb.ArrowUp + kb.ArrowUp)
	c.awaitIn("#composer-bubble", "Your January code: "+codeFor("January", inJanuary[2]))
	c.awaitFocus("sheet-line")
	require.Equal(t, written, c.source())
	c.screenshot("sheet-composer")
	c.click("#save-continue")
	require.Equal(t, "6", c.text("[data-recipients]"))
	c.screenshot("sheet-audience")
	c.press("Save and continue")

	c.awaitIn("[data-row]", "Line 2")
	c.click("[data-row-step=next]")
	c.awaitIn("[data-row]", "Line 4")
	c.press("Send preview")
	c.awaitText("has arrived")
	require.Equal(t, "Your January code: "+codeFor("January", inJanuary[1]), c.bot.Messages(testChat)[0].Text)
	c.awaitIn("[data-row]", "Line 4")
	c.screenshot("sheet-preview")
	c.launchAfterPreview("6")
	c.screenshot("sheet-paused")

	c.press("More")
	c.press("Duplicate")
	c.awaitText("was written for a sheet")
	c.screenshot("sheet-duplicate")
	february := january + 1
	c.press("Attach a sheet")
	path := c.chooseSheet("february.csv", "Telegram ID,Month\n")
	c.press("Attach the sheet")
	c.awaitVisible("[data-refusal]")
	c.screenshot("sheet-refused")
	require.NoError(t, os.Remove(path))
	c.press("Attach the sheet")
	c.awaitIn("#sheet-state", "Choose it again")
	c.chooseSheet("february.csv", madeUpCodes("February", inFebruary))
	c.press("Attach the sheet")
	c.awaitIn(".bubble", codeFor("February", inFebruary[0]))
	c.press("Continue")
	c.press("Send preview")
	c.launchAfterPreview("6")

	for _, id := range []int64{january, february} {
		c.api.requireAtCanary(id, 2)
	}
	for _, id := range []int64{january, february} {
		c.api.post(broadcastPath(id)+"/resume", object{"version": c.api.steered(id).SendingVersion}).ok()
	}
	c.api.awaitStatus(january, "completed")
	c.api.awaitStatus(february, "completed")

	c.reopen()
	c.setSource(written + ", valid for a week")
	c.click("#save-continue")
	c.press("Send preview")
	c.press("Correct sent copies")
	c.awaitText("its own row of the sheet “january.csv”")
	c.press("Correct to version 3")
	c.awaitIn("#amendment-count", "6 of 6")
	c.press("Sheet")
	c.awaitIn("#sheet-report", "As it was at the launch")
	c.screenshot("sheet-frozen")

	wanted, got := map[int64][]string{}, map[int64][]string{}
	expect := func(month, tail string, chats []int64) {
		for _, chat := range chats {
			code, link := codeFor(month, chat), linkFor(month, chat)
			wanted[chat] = append(wanted[chat], fmt.Sprintf("Your %s code: %s%s | Use %s | %s", month, code, tail, code, link))
		}
	}
	expect("January", ", valid for a week", inJanuary)
	expect("February", "", inFebruary)
	for _, m := range c.bot.AllMessages() {
		if m.ChatID != testChat {
			button := m.Buttons[0][0]
			require.Contains(t, m.HTML, `href="`+strings.ReplaceAll(button.URL, "&", "&amp;")+`"`)
			got[m.ChatID] = append(got[m.ChatID], fmt.Sprintf("%s | %s | %s", m.Text, button.Text, button.URL))
		}
	}
	require.Len(t, got, len(wanted))
	for chat := range wanted {
		require.ElementsMatch(t, wanted[chat], got[chat])
	}
	c.requireTruthful(january, "Your January code")
	c.requireTruthful(february, "Your February code")
}
