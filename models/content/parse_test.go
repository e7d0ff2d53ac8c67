package content_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

// outline spells a tree as kind:detail(children).
func outline(nodes []content.Node) string {
	var out strings.Builder
	for _, n := range nodes {
		if n.Kind == content.NodeText {
			out.WriteString(n.Text)
			continue
		}
		detail := n.URL + n.Language
		if n.Expandable {
			detail = "expandable"
		}
		fmt.Fprintf(&out, "%s(%s)", strings.TrimSuffix(string(n.Kind)+":"+detail, ":"), outline(n.Children))
	}
	return out.String()
}

func TestParseAcceptsWhatTelegramAccepts(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct{ name, markup, want string }{
		{"Synonyms", "<strong>a</strong><em>b</em><ins>c</ins><del>d</del><strike>e</strike>", "bold(a)italic(b)underline(c)strike(d)strike(e)"},
		{"AnyCase", "<B>a<I>b</i></b >", "bold(aitalic(b))"},
		{"Spoilers", `<tg-spoiler>a</tg-spoiler><span class="tg-spoiler">b</span><span class=TG-Spoiler>c</span>`, "spoiler(a)spoiler(b)spoiler(c)"},
		{"CodeBlock", `<pre><code class="language-go">  x &lt; y</code></pre>`, "pre:go(  x < y)"},
		{"LanguageNeedsPre", `<code class="language-go">x</code>`, "code(x)"},
		{"CodeShowsNoFormatting", "<code>a<b>b</b></code>", "code(ab)"},
		{"Quotes", "<blockquote>a</blockquote><blockquote expandable>b</blockquote>", "quote(a)quote:expandable(b)"},
		{"EmojiAndTime", `<tg-emoji emoji-id="53">👍</tg-emoji><tg-time unix="1" format="wDT">now</tg-time>`, "emoji(👍)time(now)"},
		{"Link", `<a title="x>y" href = 'https://example.com/?a=1&amp;b=2&c'>a</a>`, "link:https://example.com/?a=1&b=2&c(a)"},
		{"LinkWithoutScheme", `<a href=example.com>a</a>`, "link:http://example.com(a)"},
		{"LinkToItsOwnText", `<a>https://example.com</a>`, "link:https://example.com(https://example.com)"},
		{"TelegramLink", `<a href="tg://user?id=1">a</a>`, "link:tg://user?id=1(a)"},
		{"UnknownAttributesAreIgnored", `<b style="x" hidden>a</b>`, "bold(a)"},
		{"NamelessEndTag", "<b>a</>", "bold(a)"},
		{"EmptyElementVanishes", "a<b></b>", "a"},
		{"Entities", "&lt;&gt;&amp;&quot;&#65;&#x1F600;&lt &#66", `<>&"A😀< B`},
		{"OtherEntitiesShowAsTyped", "&nbsp;&apos;&LT;&ltd &#0;&#X41;&#1114111;&#000000065; R&D > 1", "&nbsp;&apos;&LT;&ltd &#0;&#X41;&#1114111;&#000000065; R&D > 1"},
		{"TrimmedUpToTheFirstFormat", " \n<b></b> <i> a\r\nb </i>\n", "italic( a\nb)"},
		{"BracesAreText", "{{nothing", "{{nothing"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			doc, err := content.Parse(tt.markup)
			require.NoError(t, err)
			require.Equal(t, tt.want, outline(doc.Nodes))
			require.Empty(t, doc.Warnings)
		})
	}
}

func TestParseRefusesNamingPlaceAndFix(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		name, markup string
		line, column int
		fix          string
	}{
		{"LineBreakTag", "Hello<br>", 1, 6, "plain line break"},
		{"SelfClosingBreak", "a\nб😀<br/>", 2, 3, "plain line break"},
		{"UnknownTag", "<h1>a</h1>", 1, 1, "no <h1> tag"},
		{"LookalikeLetter", "<stri\u212ae>a</strike>", 1, 1, "&lt;"},
		{"BareLessThan", "1 < 2", 1, 3, "&lt;"},
		{"LessThanAtTheEnd", "a<", 1, 2, "&lt;"},
		{"SelfClosing", "<b/>", 1, 1, "<b>text</b>"},
		{"StraySlash", "<b />", 1, 4, "Remove it"},
		{"Unclosed", "a\n\n <b>b", 3, 2, "Add </b>"},
		{"Crossed", "<b><i>a</b></i>", 1, 8, "Put </i> first"},
		{"ClosedBySynonym", "<b>a</strong>", 1, 5, "Put </b> first"},
		{"StrayEndTag", "a</b>", 1, 2, "closes nothing"},
		{"EndTagNeverEnds", "<b>a</b", 1, 5, "Add >"},
		{"QuoteNeverEnds", `<a href="https://example.com>a</a>`, 1, 1, "Close its quotes"},
		{"UnquotedAddress", `<a href=https://example.com>a</a>`, 1, 9, "needs quotes"},
		{"PlainSpan", "<span>a</span>", 1, 1, "tg-spoiler"},
		{"EmojiWithoutID", "<tg-emoji>👍</tg-emoji>", 1, 1, "emoji-id"},
		{"TimeFormat", `<tg-time unix="1" format="x">a</tg-time>`, 1, 1, "time format"},
		{"Surrogate", "a&#xD83D;", 1, 2, "the character itself"},
		{"NUL", "a\x00", 1, 2, "NUL"},
		{"InvalidUTF8", "\ufffd\xff", 1, 2, "UTF-8"},
		{"TooDeep", strings.Repeat("<b>", 101), 1, 301, "limit of 100"},
		{"TooManyBytes", strings.Repeat("a", 32769), 1, 32769, "limit is 32768"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			_, err := content.Parse(tt.markup)
			var fault *content.SyntaxError
			require.ErrorAs(t, err, &fault)
			require.Equal(t, [2]int{tt.line, tt.column}, [2]int{fault.Line, fault.Column})
			require.Contains(t, fault.Problem.String(), tt.fix)
		})
	}
}

func TestBadLinkIsRefusedThoughAStoredOneStillGoesAsText(t *testing.T) {
	t.Parallel()
	for _, href := range []string{
		"javascript:alert(1)", "data:text/html,x", "mailto:a@example.com", "ftp://example.com", "/page", "http://localhost/", "https://example.com:0",
		"ht.tp://example.com", "example.com://shop", "https;example.com",
		"htps//shop", "htps//shop.example", "htp://x.com", "https//example.com", "http:/example.com", "https:example.com", "https://", "https://exa mple.com",
		"https://https://example.com", "#top", "tg://a.b",
	} {
		markup := `<a href="` + href + `"><b>a</b></a>`
		doc, err := content.Parse(markup)
		require.NoError(t, err)
		require.Equal(t, "bold(a)", outline(doc.Nodes), href)
		require.ErrorContains(t, english(markup).Validate(), "no address that Telegram opens", href)
		require.ErrorContains(t, content.Message{Text: markup}.Validate(), "no address that Telegram opens", href)
		compile(t, english(markup))
	}
	for _, href := range []string{"example.com/a", "tg://user?id=1", "tg:resolve?domain=a", "ton://transfer/a", "tonsite://a.ton"} {
		require.NoError(t, english(`<a href="`+href+`">a</a>`).Validate(), href)
	}
}

func TestMoreThanAHundredFormatsWarn(t *testing.T) {
	t.Parallel()
	for count, warnings := range map[int]int{100: 0, 101: 1} {
		doc, err := content.Parse(strings.Repeat("<b>a</b> ", count))
		require.NoError(t, err)
		require.Len(t, doc.Warnings, warnings)
	}
}
