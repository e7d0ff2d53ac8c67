package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// clipboardEvent fires a copy, cut or paste at the editor. The page's variable board is the clipboard.
func (c composer) clipboardEvent(kind string) {
	c.t.Helper()
	c.script(`document.querySelector("#editor").dispatchEvent(new ClipboardEvent("` + kind + `", {clipboardData: board, bubbles: true, cancelable: true}))`)
}

func (c composer) paste(contentType, data string) {
	c.t.Helper()
	c.script(`window.board = new DataTransfer(); board.setData(` + jsString(contentType) + `, ` + jsString(data) + `)`)
	c.clipboardEvent("paste")
}

// selectIn puts markup in the formatted view, and selects some of its text.
func (c composer) selectIn(markup string, index, length int) {
	c.t.Helper()
	c.script(fmt.Sprintf(`{
		document.querySelector("#show-source").click();
		document.querySelector("#text").value = %s;
		document.querySelector("#show-rich").click();
		Quill.find(document.querySelector(".ql-container")).setSelection(%d, %d);
	}`, jsString(markup), index, length))
}

func (c composer) pasteOverAll(html string) string {
	c.t.Helper()
	c.selectIn("x", 0, 1)
	c.paste("text/html", html)
	return c.source()
}

// The parts share one browser. Any of them fails it by a request or a style that the content security policy refuses.
func TestPasteKeepsWhatTheDocumentShowed(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 0, "Draft")
	for name, part := range map[string]func(*testing.T, composer){
		"Programs": pasteFromPrograms, "Layout": pasteReadsAsItDid, "Hidden": pasteLeavesHiddenTextOut, "LeftOut": pasteNamesWhatItLeavesOut,
		"OwnCut": cutAndPasteChangesNothing, "InPlace": pasteFitsWhereItLands, "LinkDialog": linkDialogSaysWhatTelegramLinksTo,
	} {
		t.Run(name, func(t *testing.T) { part(t, c) })
	}
}

// Each file is a program's clipboard, a line of equals signs, and the message that it should give.
func pasteFromPrograms(t *testing.T, c composer) {
	paths, err := filepath.Glob("testdata/clipboards/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		html, want, _ := strings.Cut(strings.TrimSuffix(string(data), "\n"), "\n=====\n")
		assert.Equal(t, want, c.pasteOverAll(html), path)
	}
}

func pasteReadsAsItDid(t *testing.T, c composer) {
	for html, want := range map[string]string{
		"<p>a</p><br><p>b</p>":                       "a\n\nb",
		"<div>a<br></div>\n<div><br></div> b <br> c": "a\n\nb\nc",
		`<h1>News</h1><p>One <em>two</em> <del>three</del> <a href="#top">up</a></p><script>run()</script>`: "<b>News</b>\nOne <i>two</i> <s>three</s> up",
		"a<hr>b": "a\n———\nb",
		"10&nbsp;000&nbsp;€<span>&nbsp;</span><b>up</b>":                                                        "10\u00a0000\u00a0€ <b>up</b>",
		"10<sup>6</sup> H<sub>2</sub>O 1<sup>st</sup> x<sup>a+b</sup> Shop<sup>®</sup>":                         "10⁶ H₂O 1st x^(a+b) Shop®",
		"<pre>if a:\n    b\n\n\t<b>c</b>\n</pre>d":                                                              "<pre>if a:\n    b\n\n\tc</pre>\nd",
		"<table><tr><th>Plan<th>Seats<th>Price<tr><td><p>Team</p><td><td>9<br>a month</table>":                  "<b>Plan</b> | <b>Seats</b> | <b>Price</b>\nTeam |  | 9 a month",
		"<ul><li>a<ol start=3><li>b<li><p>c</p><ol type=i><li value=4>d</ol></ol><li>e</ul>":                    "• a\n    3. b\n    4. c\n        iv. d\n• e",
		`<div style="display:flex"><span>Price</span><span>9</span></div><span style="display:block">b</span>c`: "Price 9\nb\nc",
		"<blockquote><p>a</p><p>b</p></blockquote>c &lt;b&gt;":                                                  "<blockquote>a\nb</blockquote>\nc &lt;b&gt;",
	} {
		assert.Equal(t, want, c.pasteOverAll(html))
	}
}

func pasteLeavesHiddenTextOut(t *testing.T, c composer) {
	for _, hidden := range []string{
		`<span style="display:none">x</span>`, `<span title="a > b" STYLE='DISPLAY: none'>x</span>`, `<b hidden>x</b>`,
		`<style>.gone{display:none}</style><span class=gone>x</span>`, `<span style="visibility:hidden">x</span>`,
		`<span style="font-size:0">x</span>`, `<span style="opacity:0">x</span>`, `<span style="color:transparent">x</span>`,
		`<div style="max-height:0;overflow:hidden">x</div>`, `<span style="position:absolute;left:-9999px">x</span>`,
		`<span style="position:absolute;clip:rect(0,0,0,0)">x</span>`, `<noscript>x</noscript><template>x</template><!-- x --><svg><title>x</title></svg>`,
	} {
		assert.Equal(t, "ab", c.pasteOverAll("a"+hidden+"b"), hidden)
	}
	assert.Equal(t, "a", c.pasteOverAll("<style>:host{display:block!important} p{background:url(https://pictures.invalid/a.png)}</style><p>a</p>"))
	assert.Equal(t, "a", c.pasteOverAll("<details><summary>a</summary>x<p>x</p></details>"))
}

func pasteNamesWhatItLeavesOut(t *testing.T, c composer) {
	assert.Equal(t, "Write to us (help@example.com) or see prices.", c.pasteOverAll(
		`<a href="mailto:help@example.com?subject=Hi">Write to us</a> or <img src="https://pictures.invalid/a.png" alt="Chart" onerror="run()"> see <a href="/prices">prices</a>.`+
			`<img width=1 height=1 src="https://pictures.invalid/pixel.gif"><video src="https://pictures.invalid/a.mp4"></video>`))
	assert.Contains(t, read(c.browser, chromedp.Evaluate[string](`document.body.innerText`)),
		"the link to mailto:help@example.com?subject=Hi, a picture (“Chart”), the link to /prices, and a video.")
	c.screenshot("composer-left-out")
	assert.Equal(t, "ab", c.pasteOverAll(`a<svg width="300"><text>x</text></svg><svg aria-hidden="true"></svg>b`))
	assert.Contains(t, read(c.browser, chromedp.Evaluate[string](`document.body.innerText`)), "you pasted: a picture.")
	c.pasteOverAll("plain")
	assert.NotContains(t, read(c.browser, chromedp.Evaluate[string](`document.body.innerText`)), "Left out")
}

func cutAndPasteChangesNothing(t *testing.T, c composer) {
	for _, tt := range []struct {
		markup        string
		index, length int
	}{
		{"<blockquote>quote</blockquote>\nnext", 0, 10},
		{"first\n<blockquote>quote</blockquote>\nnext\nlast", 6, 10},
		{"<blockquote>quote</blockquote>\nnext", 2, 6},
		{"<blockquote>quote</blockquote>\nnext", 0, 6},
		{"<blockquote>quote</blockquote>\nnext", 1, 2},
		{"first\n<blockquote>quote</blockquote>", 0, 11},
		{"a  b\u00a0c\n\n<pre>  d\n\n e</pre>\n<tg-spoiler><b>f</b></tg-spoiler> <a href=\"tg://x?a={{username}}\">g</a> <code>h</code>", 0, 21},
	} {
		c.selectIn(tt.markup, tt.index, tt.length)
		c.script(`window.board = new DataTransfer()`)
		c.clipboardEvent("cut")
		require.NotEqual(t, tt.markup, c.source())
		c.clipboardEvent("paste")
		assert.Equal(t, tt.markup, c.source(), "%d characters from %d", tt.length, tt.index)
	}
}

func pasteFitsWhereItLands(t *testing.T, c composer) {
	for _, tt := range []struct{ into, contentType, data, want string }{
		{"ab", "text/html", "<blockquote>q<br>r</blockquote>", "a\n<blockquote>q\nr</blockquote>\n!b"},
		{"ab", "text/html", "<pre>q</pre>", "a<code>q!</code>b"},
		{"<blockquote>ab</blockquote>", "text/html", "<p>q</p><p>r</p>", "<blockquote>aq\nr!b</blockquote>"},
		{"<pre>ab</pre>", "text/html", "<b>q</b><br>r", "<pre>aq\nr!b</pre>"},
		{"<b>ab</b>", "text/plain", "q\r\n    r", "<b>aq\n    r!b</b>"},
	} {
		c.selectIn(tt.into, 1, 0)
		c.paste(tt.contentType, tt.data)
		c.keys("!")
		assert.Equal(t, tt.want, c.source())
	}

	c.selectIn("ab", 0, 0)
	c.script(`window.board = new DataTransfer(); board.setData("text/html", "<i>dragged</i>")`)
	c.dropOn("#editor p")
	assert.Equal(t, "ab<i>dragged</i>", c.source())
}

// dropOn drops the page's variable board on the middle of an element.
func (c composer) dropOn(selector string) {
	c.t.Helper()
	c.script(`{
		const target = document.querySelector(` + jsString(selector) + `);
		target.scrollIntoView({block: "center", behavior: "instant"});
		const {x, y, width, height} = target.getBoundingClientRect();
		target.dispatchEvent(new DragEvent("drop", {dataTransfer: board, clientX: x + width / 2, clientY: y + height / 2, bubbles: true, cancelable: true}));
	}`)
}

func linkDialogSaysWhatTelegramLinksTo(t *testing.T, c composer) {
	for _, address := range []string{"help@example.com", "mailto:help@example.com", "ftp://example.com/a", "+15550100"} {
		c.selectIn("site", 0, 4)
		c.control("k")
		c.fill("address", address+kb.Enter)
		require.Equal(t, "site", c.source(), address)
		c.awaitIn("#link-dialog", "Telegram can link only to web pages")
		c.capture("composer-link-refused")
		c.keys(kb.Escape)
	}
	c.selectIn("site", 0, 4)
	c.control("k")
	c.fill("address", "example.com:8443/@shop"+kb.Enter)
	require.Equal(t, `<a href="https://example.com:8443/@shop">site</a>`, c.source())
}
