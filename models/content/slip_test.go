package content_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

func inEnglish(v content.Variant) content.Content {
	return content.Content{DefaultLanguage: "en", Variants: map[string]content.Variant{"en": v}}
}

func TestFixesTurnASlipIntoWhatWasMeant(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"**a** and **b c**, 这是**重点**内容":            "<b>a</b> and <b>b c</b>, 这是<b>重点</b>内容",
		"*a* _b_ __c__ ~~d~~ ||e|| `f` ***g***":    "<i>a</i> <i>b</i> <i>c</i> <s>d</s> <tg-spoiler>e</tg-spoiler> <code>f</code> <b><i>g</i></b>",
		"## News\n```go\nx **y**\n```":             "<b>News</b>\n<pre>x **y**</pre>",
		"[a](https://b.example/x_(y)?a&amp;b)":     `<a href="https://b.example/x_(y)?a&amp;b">a</a>`,
		"**[Hi {name}](t.me/a_b_c)**":              `<b><a href="t.me/a_b_c">Hi {{first_name}}</a></b>`,
		`[a](https://b.example "title") *|FNAME|*`: `<a href="https://b.example">a</a> {{first_name}}`,
		"[Write](mailto:a@b.example?x) [1](tel:1)": "Write (a@b.example) 1",
		"{attr.नाम}":                               "{{attr.नाम}}",
		"**<i>a</i>**":                             "<b><i>a</i></b>",
		"a&nbsp;b&amp;mdash;c &amp;amp; &copy;":    "a\u00a0b—c &amp; ©",
		"&lt;b&gt;a&lt;/b&gt;&lt;br&gt;b":          "<b>a</b>\nb",
		"{First Name} ${username} %last_name%":     "{{first_name}} {{username}} {{last_name}}",
		`<a href="https://a.b/{attr.ID|x}">a</a>`:  `<a href="https://a.b/{{attr.ID|x}}">a</a>`,
	} {
		var fixes []content.Fix
		for _, slip := range inEnglish(content.Variant{Text: typed}).Slips() {
			fixes = append(fixes, slip.Fixes...)
		}
		slices.SortFunc(fixes, func(a, b content.Fix) int { return len(b.Before) - len(a.Before) })
		got := typed
		for _, fix := range fixes {
			got = fix.Before + fix.Meant + got[len(fix.Before)+len(fix.Found):]
		}
		assert.Equal(t, want, got)
		assert.Empty(t, inEnglish(content.Variant{Text: got}).Slips(), got)
	}
}

func TestAFixFindsItsPlaceInALabel(t *testing.T) {
	t.Parallel()
	written := inEnglish(content.Variant{Buttons: [][]content.WrittenButton{{{Text: " **Buy**"}}}, UnsubscribeLabel: "No&nbsp;more"})
	written.UnsubscribeButton = true
	var fixes []content.Fix
	for _, slip := range written.Slips() {
		fixes = append(fixes, slip.Fixes...)
	}
	require.Equal(t, []content.Fix{
		{Field: "variants.en.buttons[0][0].text", Before: " ", Found: "**Buy**", Meant: "Buy"},
		{Field: "variants.en.unsubscribe_label", Before: "No", Found: "&nbsp;", Meant: "\u00a0"},
	}, fixes)
}

func TestWhatIsTooLargeToSaveIsNotSearched(t *testing.T) {
	t.Parallel()
	require.Empty(t, inEnglish(content.Variant{Text: strings.Repeat("**a** ", 20_000)}).Slips())
}

func TestOrdinaryTextHasNoSlips(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"2*3*4 = 24, 2**3**2, 5 * 3 * 2", "* one\n* two", "Price* and terms*", "@my_shop_bot snake_case_name", "https://a.example/_x_/y",
		"a || b || c", "R&amp;D; Q&A; &lt;3 &#123;{first_name}}", "{{first_name|dear _friend_}}", "<code>**a** {name}</code>", "[1](see below) {curly}",
		"#sale #1", "<b>**a</b>**", "____ ****",
	} {
		assert.Empty(t, inEnglish(content.Variant{Text: text}).Slips(), text)
	}
}

func TestALanguageIsComparedWithTheDefault(t *testing.T) {
	t.Parallel()
	row := func(label string) [][]content.WrittenButton {
		return [][]content.WrittenButton{{{Text: label, URL: "https://example.com/"}}}
	}
	for want, german := range map[string]content.Variant{
		"":                                     {Text: "Der Laden öffnet um neun, {{first_name}}", Buttons: row("Zum Laden")},
		"German still holds the English text.": {Text: "The shop opens at ten, {{first_name}}", Buttons: row("Zum Laden")},
		"German has no text, though English has.":                       {Buttons: row("Zum Laden")},
		"German lacks a button: it has 0, and English has 1.":           {Text: "Um neun"},
		"In German, the button “Visit us” still has its English label.": {Text: "Um neun", Buttons: row("Visit us")},
	} {
		both := inEnglish(content.Variant{Text: "The shop opens at nine, {{first_name}}", Buttons: row("Visit us")})
		both.Variants["de"] = german
		var got []string
		for _, slip := range both.Slips() {
			got = append(got, slip.Message.String())
		}
		assert.Equal(t, want, strings.Join(got, "\n"))
	}
}

func TestAButtonCanShowTwoBraces(t *testing.T) {
	t.Parallel()
	template, err := content.Compile(inEnglish(content.Variant{Text: "a", Buttons: [][]content.WrittenButton{{{Text: "&#123;{code}}", URL: "https://example.com/"}}}}))
	require.NoError(t, err)
	require.Equal(t, "{{code}}", template.Render("en", content.Values{}).Buttons[0][0].Text)
}

// An accepted slip is stored by its id, so a new id would bring the warning back.
func TestASlipKeepsItsID(t *testing.T) {
	t.Parallel()
	slips := inEnglish(content.Variant{Text: "**Sale**"}).Slips()
	require.Len(t, slips, 1)
	assert.Equal(t, "a40da5c2c39ee065", slips[0].ID)
}
