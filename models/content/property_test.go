package content_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/sluice/models/content"
)

// forSeeds checks a property on the same examples in every run.
func forSeeds[V any](t *testing.T, examples *rapid.Generator[V], property func(V)) {
	t.Helper()
	for seed := range 1000 {
		property(examples.Example(seed))
	}
}

func joined(parts *rapid.Generator[string], most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(parts, 0, most), func(s []string) string { return strings.Join(s, "") })
}

var (
	awkward = joined(rapid.SampledFrom([]string{
		"a", "я", "😀", " ", "\n", "<", ">", "&", `"`, "'", ";", "#", "lt", "60", "</b>", "&amp;", "{", "}", "%", "/", "@",
	}), 12)
	markupParts = []string{
		"a", " ", "\n", "&", "&l", "&#6", "&lt", "&#116", "t;", "{", "<b>", "</b>", "<", "<code>x</code>", "{{first_name}}", "{{attr.a|&lt;}}",
		"<i>{{username}}</i>", `<a href="` + site + `?a=1&{{attr.a}}">b</a>`, `<a href='tg://x?{{first_name|'}}'>{{last_name}}</a>`,
		letters(3950), strings.Repeat("&quot;", 2000),
	}
)

// formatted is markup with the text that it should show.
type formatted struct{ markup, text string }

func formattedText(depth int) *rapid.Generator[formatted] {
	return rapid.Custom(func(t *rapid.T) (f formatted) {
		for range rapid.IntRange(0, 3).Draw(t, "parts") {
			if depth == 0 || rapid.Bool().Draw(t, "plain") {
				text := awkward.Draw(t, "text")
				f = formatted{f.markup + content.Escape(text), f.text + text}
				continue
			}
			tag := rapid.SampledFrom([]string{"b", "EM", "u", "del", "blockquote expandable", `span class="tg-spoiler"`, `a href="` + site + `"`, `a href="lost"`}).Draw(t, "tag")
			inner := formattedText(depth-1).Draw(t, "inner")
			f = formatted{f.markup + "<" + tag + ">" + inner.markup + "</" + strings.Fields(tag)[0] + ">", f.text + inner.text}
		}
		return f
	})
}

func TestFormattingNeverChangesTheText(t *testing.T) {
	t.Parallel()
	forSeeds(t, formattedText(3), func(f formatted) {
		doc, err := content.Parse(f.markup)
		require.NoError(t, err, f.markup)
		require.Equal(t, strings.TrimSpace(f.text), strings.TrimSpace(doc.Text), f.markup)
	})
}

func TestAcceptedContentIsValidForEveryone(t *testing.T) {
	t.Parallel()
	values := rapid.OneOf(awkward, rapid.String(), rapid.SampledFrom([]string{"", "\x00", "\xff", "\u200b", strings.Repeat(`"`, 300), strings.Repeat("😀", 300)}))
	accepted := 0
	forSeeds(t, rapid.Custom(func(t *rapid.T) [2]string {
		return [2]string{joined(rapid.SampledFrom(markupParts), 8).Draw(t, "text"), values.Draw(t, "value")}
	}), func(pair [2]string) {
		if checkEveryCopyIsValid(t, pair[0], pair[1]) {
			accepted++
		}
	})
	require.Greater(t, accepted, 200)
}

func checkEveryCopyIsValid(t *testing.T, text, value string) (accepted bool) {
	t.Helper()
	template, err := content.Compile(unsubscribable(english(text, link("{{first_name|a}}", site+"{{attr.a}}"))))
	if err != nil {
		return false
	}
	m := template.Render("en", content.Values{
		FirstName: value, LastName: value, Username: value, Attributes: map[string]string{"a": value}, UnsubscribeData: "leave",
	})
	require.NoError(t, m.Sendable(), "%q with %q", text, value)
	address, err := url.Parse(m.Buttons[0][0].URL)
	require.NoError(t, err)
	require.Equal(t, "example.com", address.Host)
	return true
}

func TestValueNeverMergesWithTheTextAroundIt(t *testing.T) {
	t.Parallel()
	around := joined(rapid.SampledFrom([]string{"a", "&", "&l", "&#", "&#6", "&#x", "&lt", "&#116", "t", "0", ";"}), 3)
	shown := func(markup string) string {
		doc, err := content.Parse("[" + markup + "]")
		require.NoError(t, err)
		return doc.Text[1 : len(doc.Text)-1]
	}
	forSeeds(t, rapid.SliceOfN(around, 3, 3), func(parts []string) {
		before, value, after := parts[0], parts[1], parts[2]
		m := compile(t, english("."+before+"{{first_name|}}"+after)).Render("en", content.Values{FirstName: value})
		require.Equal(t, "."+shown(before)+value+shown(after), shown(m.Text), "%q", parts)
	})
}

func TestDiffSpellsBothTexts(t *testing.T) {
	t.Parallel()
	forSeeds(t, rapid.SliceOfN(rapid.OneOf(awkward, rapid.String()), 2, 2), func(texts []string) {
		var before, after strings.Builder
		for _, span := range content.DiffWords(texts[0], texts[1]) {
			if span.Kind != content.SpanAdded {
				before.WriteString(span.Text)
			}
			if span.Kind != content.SpanRemoved {
				after.WriteString(span.Text)
			}
		}
		require.Equal(t, texts[0], before.String())
		require.Equal(t, texts[1], after.String())
	})
}

func FuzzParse(f *testing.F) {
	for _, part := range markupParts {
		if len(part) < 100 {
			f.Add("a"+part, "</b>&")
		}
	}
	f.Add(`<pre><code class=language-go>a</code></pre><tg-emoji emoji-id='1'>b</><a href="javascript:c">d</a>`, "")
	f.Fuzz(func(t *testing.T, markup, value string) {
		checkEveryCopyIsValid(t, markup, value)
		doc, err := content.Parse(markup)
		if err != nil {
			var fault *content.SyntaxError
			require.ErrorAs(t, err, &fault)
			require.LessOrEqual(t, fault.Line, strings.Count(markup, "\n")+1)
			return
		}
		require.True(t, utf8.ValidString(doc.Text))
		for nodes := slices.Clone(doc.Nodes); len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
			if nodes[0].Kind == content.NodeLink {
				require.Regexp(t, `^(?i:https?|tg)://`, nodes[0].URL)
			}
		}
	})
}
