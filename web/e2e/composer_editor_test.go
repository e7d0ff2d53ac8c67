package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The parts share one browser, which takes longer to start than they take to run.
func TestFormattedEditor(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 0, "Draft")
	for _, part := range []func(*testing.T, composer){
		shortcutsFormat, keyboardReachesTheToolbarAndLeaves, markupSurvivesTheEditor, errorsNameTheirPlace,
	} {
		part(t, c)
	}
}

func shortcutsFormat(t *testing.T, c composer) {
	for key, want := range map[string]string{
		"b": "<b>a&lt;b</b>", "i": "<i>a&lt;b</i>", "u": "<u>a&lt;b</u>", "X": "<s>a&lt;b</s>",
		"P": "<tg-spoiler>a&lt;b</tg-spoiler>", "M": "<code>a&lt;b</code>", ">": "<blockquote>a&lt;b</blockquote>",
	} {
		c.setSource("a&lt;b")
		c.selectAll()
		c.control(key)
		assert.Equal(t, want, c.source(), "Ctrl+%s", key)
	}

	c.setSource("site")
	c.selectAll()
	c.control("k")
	c.fill("address", "example.com/?a=1&b={{username}}"+kb.Enter)
	require.Equal(t, `<a href="https://example.com/?a=1&amp;b={{username}}">site</a>`, c.source())

	c.setSource("plain")
	c.script(`document.querySelector("#text").select()`)
	c.control("b")
	require.Equal(t, "<b>plain</b>", c.source(), "the source view has the shortcuts too")

	c.setSource("Hi {{first_name}}")
	c.click("#show-rich")
	c.script(`Quill.find(document.querySelector(".ql-container")).setSelection(0, 8)`)
	c.click("[data-format=italic]")
	require.Equal(t, "<i>Hi {{first_name}}</i>", c.source(), "a format never cuts a placeholder")
}

func keyboardReachesTheToolbarAndLeaves(t *testing.T, c composer) {
	c.setSource("word")
	c.selectAll()
	c.keys(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift))
	c.keys(kb.ArrowRight + kb.Enter)
	require.Equal(t, "<i>word</i>", c.source())
	c.awaitFocus("editor")
	c.awaitIn("#composer-length", "4 of 4,096")
	c.keys(kb.Tab)
	c.awaitFocus("add-row")
	require.Equal(t, "<i>word</i>", c.source())
}

func markupSurvivesTheEditor(t *testing.T, c composer) {
	const typed = "!"
	// What the editor can hold comes back, after an edit, with the same meaning.
	for written, want := range map[string]string{
		"<b>a <i>b</i>\n\nc</b>  d\u00a0😀\n.":                             "",
		"<blockquote>a\n<b>b</b></blockquote>\n<pre> x\n</pre>\n.":        "",
		"<code>a</code>\n<code>b</code> <b><code>c</code></b>.":           "",
		`<a href="tg://x?a={{attr.a|&quot;}}&amp;b">a</a>.`:               "",
		`<strong>a</strong> <span class="tg-spoiler">b</span> R&D &nbsp;`: "<b>a</b> <tg-spoiler>b</tg-spoiler> R&amp;D &amp;nbsp;",
	} {
		c.setSource(written)
		c.click("#show-rich")
		c.awaitFocus("editor")
		assert.Equal(t, written, c.source(), "looking changes nothing")
		c.script(`Quill.find(document.querySelector(".ql-container")).setSelection(1e6, 0)`)
		c.keys(typed)
		if want == "" {
			want = written
		}
		assert.Equal(t, want+typed, c.source())
	}

	for written, obstacle := range map[string]string{
		`<tg-emoji emoji-id="1">👍</tg-emoji>`:                       `<tg-emoji emoji-id="1">`,
		"<blockquote expandable>a</blockquote>":                     "<blockquote expandable>",
		`<pre><code class="language-go">a</code></pre>`:             `<code class="language-go">`,
		"a <blockquote>b</blockquote>":                              "<blockquote>",
		"<pre>a</pre> b":                                            "<pre>",
		"<blockquote>a</blockquote>\n<blockquote>b</blockquote>":    "<blockquote>",
		"&#123;{first_name}}":                                       "&#123;",
		"<b>never closed":                                           "<b>",
		"<code>a\nb</code>":                                         "<code>",
		`<a href="mailto:someone@example.com">write to someone</a>`: `mailto:someone@example.com">write to som`,
	} {
		c.setSource(written)
		c.click("#show-rich")
		assert.Equal(t, obstacle, c.text("#source-only code"))
		c.awaitFocus("text")
		assert.Equal(t, written, c.source())
	}
}

func errorsNameTheirPlace(t *testing.T, c composer) {
	c.setSource("<b>Hello</b>\n😀 &amp; {{nickname}}")
	c.click("#show-rich")
	c.awaitIn("#composer-findings", "Line 2, column 9: {{nickname}} is not a placeholder. Use first_name")
	c.screenshot("composer-error")
	c.press("Show me")
	c.keys("_")
	require.Equal(t, "<b>Hello</b>\n😀 &amp; _{nickname}}", c.source())

	c.press("Add a row of link buttons")
	c.awaitFocus("button-0-0")
	c.keys("Go\tnowhere")
	c.awaitIn("#composer-findings", "Button 1 of row 1")
	c.click("#show-rich")
	c.click("#save")
	c.awaitFocus("address-0-0")
	require.Contains(t, c.text("[data-refusal]"), "Start it with https://")
	require.Equal(t, 1, c.api.broadcast(c.id).Version)
}
