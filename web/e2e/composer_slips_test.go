package e2e

import (
	"fmt"
	"path"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

func TestComposerSaysWhatWouldGoOutWrong(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 2, "Saved")
	c.each(t, "Saved", map[string]func(*testing.T, composer){
		"OneClickFixesASlip":                   oneClickFixesASlip,
		"ConfirmShowsASlipUntilItIsAccepted":   confirmShowsASlip,
		"BracesCanStayText":                    bracesCanStayText,
		"AnUnfinishedLanguageGetsAWarning":     unfinishedLanguageWarns,
		"LanguagesArePickedByNameAndKept":      languagesArePickedByName,
		"RemovingTheDefaultAsksWhichTakesOver": removingTheDefaultAsks,
		"ComparisonsAreFormatted":              comparisonsAreFormatted,
		"AQuoteAddsNoBlankLine":                quoteAddsNoBlankLine,
		"APhoneShowsWhatMatters":               phoneShowsWhatMatters,
	})
}

func (c composer) warnings() []string {
	c.t.Helper()
	return decode[struct{ Warnings []string }](c.api.get(broadcastPath(c.id) + "/preflight")).Warnings
}

func oneClickFixesASlip(t *testing.T, c composer) {
	const typed = "😀 **bold** [a](https://b.example) x&nbsp;y {first_name}"
	c.selectAll()
	c.keys("**bold**")
	c.press("Fix")
	c.awaitSource("<b>bold</b>")
	c.control("z")
	c.awaitSource("**bold**")

	c.setSource(typed)
	c.awaitText("“{first_name}” goes out as typed")
	c.screenshot("composer-slips")
	c.press("Fix all")
	c.awaitSource("😀 <b>bold</b> <a href=\"https://b.example\">a</a> x\u00a0y {{first_name}}")
}

func confirmShowsASlip(t *testing.T, c composer) {
	c.api.saveContent(c.id, english("Rated **five** stars"))
	require.Equal(t, []string{"“**five**” is Markdown, and goes out as typed."}, c.warnings())
	c.visit(broadcastPath(c.id) + "/confirm")
	c.awaitText("“**five**” is Markdown")
	c.screenshot("confirm-slips")
	c.press("Accept as it is")
	c.awaitText("Accepted warnings")
	c.api.saveContent(c.id, english("Still rated **five** stars"))
	require.Empty(t, c.warnings())

	c.visit(broadcastPath(c.id) + "/confirm")
	c.press("Accepted warnings")
	c.press("Warn again")
	c.awaitVisible("[data-slip]")
	require.Len(t, c.warnings(), 1)
}

func bracesCanStayText(t *testing.T, c composer) {
	c.selectAll()
	c.keys("Type {{code}} there")
	c.awaitText("To show the braces as text")
	c.press("Keep it as text")
	c.awaitIn("#composer-state", "Unsaved changes")
	c.awaitIn(".bubble", "Type {{code}} there")
	c.press("Save")
	c.awaitSaved(2)
}

func threeLanguages() object {
	shop := [][]object{{{"text": "Shop", "url": "https://example.com/"}}}
	return object{"default_language": "en", "variants": object{
		"en": object{"text": "We open at nine", "buttons": shop},
		"de": object{"text": "We open at nine", "buttons": shop},
		"pt": object{"text": "Abrimos às nove"},
	}}
}

func unfinishedLanguageWarns(t *testing.T, c composer) {
	c.api.saveContent(c.id, threeLanguages())
	want := []string{"German still holds the English text.", "Portuguese lacks a button: it has 0, and English has 1."}
	require.Equal(t, want, c.warnings())
	for _, step := range []string{"/write", "/confirm"} {
		c.visit(broadcastPath(c.id) + step)
		c.awaitText(want[0])
		c.awaitText(want[1])
	}
	c.press("Fix it")
	c.await("the German editor", `document.querySelector("#text")?.lang === "de"`)
}

func languagesArePickedByName(t *testing.T, c composer) {
	c.press("Add a language")
	c.fill("language", "Russian"+kb.Enter)
	c.await("the Russian editor", `document.activeElement.lang === "ru"`)
	c.setSource("Привет")
	c.press("Save")
	c.awaitSaved(2)
	require.Equal(t, "Привет", c.source())
	c.do(chromedp.Reload())
	c.awaitSource("Привет")
}

func removingTheDefaultAsks(t *testing.T, c composer) {
	c.api.saveContent(c.id, threeLanguages())
	c.reopen()
	c.press("Remove English")
	c.awaitText("Which language takes over?")
	c.screenshot("composer-remove-default")
	c.press("Portuguese takes over")
	c.awaitIn("#language-pt", "default")
}

func comparisonsAreFormatted(t *testing.T, c composer) {
	c.api.saveContent(c.id, english("Tea &amp; <b>old cake</b>\n<blockquote>Come <a href=\"https://a.example/\">here</a> soon</blockquote>\nBye"))
	c.api.saveContent(c.id, english("Tea &amp; <b>new cake</b>\n<blockquote>Come <a href=\"https://b.example/\">here</a> today</blockquote>\nBye"))
	c.visit(broadcastPath(c.id) + "/versions")
	c.screenshot("versions-formatted")
	require.Contains(t, c.text(".changes"), "Tea & oldnew cake")
	require.Equal(t, "new", c.text(".changes b ins"))
	require.Contains(t, c.text(".changes blockquote"), "(https://b.example/)", "a changed address shows")
}

func quoteAddsNoBlankLine(t *testing.T, c composer) {
	for breaks, blankLines := range map[string]int{"\n": 0, "\n\n": 1} {
		word := fmt.Sprint("after", blankLines)
		c.setSource("<blockquote>quote</blockquote>" + breaks + "<b>" + word + "</b>")
		c.awaitIn(".bubble b", word)
		require.Equal(t, blankLines, read(c.browser, chromedp.Evaluate[int](`((quote, next) => Math.floor((next.top - quote.bottom) / next.height))(
			...["blockquote", "b"].map((tag) => document.querySelector(".bubble " + tag).getBoundingClientRect()))`)))
	}
}

func phoneShowsWhatMatters(t *testing.T, c composer) {
	c.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	defer c.do(chromedp.EmulateViewport(wideWidth, wideHeight))
	c.reopen()
	c.capture("phone-write")
	require.Greater(t, read(c.browser, chromedp.Evaluate[float64](
		`document.querySelector(".composer-bar").getBoundingClientRect().top - document.querySelector("#editor").getBoundingClientRect().top`)), 160.0)

	c.api.preview(c.id)
	c.api.launch(c.id)
	c.api.awaitStatus(c.id, "completed")
	for page, selector := range map[string]string{"/subscribers": ".tabs a", broadcastPath(c.id) + "/report": ".tabs a, .report-result td"} {
		c.visit(page)
		c.awaitVisible(selector)
		c.capture("phone-" + path.Base(page))
		require.Empty(t, read(c.browser, chromedp.Evaluate[[]string](
			`[...document.querySelectorAll(`+jsString(selector)+`)].filter((e) => e.getBoundingClientRect().right > innerWidth).map((e) => e.innerText)`)), page)
	}
}
