package content_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

func compile(t testing.TB, c content.Content) *content.Template {
	t.Helper()
	template, err := content.Compile(c)
	require.NoError(t, err)
	return template
}

func TestNamesShowExactlyAsWritten(t *testing.T) {
	t.Parallel()
	template := compile(t, english("Hi <b>{{first_name}}</b>"))
	for _, name := range []string{"<3", "a_b", "R&D", "</b>", "&lt;", "{{last_name}}", strings.Repeat("😀", 64)} {
		doc, err := content.Parse(template.Render("en", content.Values{FirstName: name}).Text)
		require.NoError(t, err)
		require.Equal(t, "Hi bold("+name+")", outline(doc.Nodes))
	}
}

func TestRenderFillsPlaceholders(t *testing.T) {
	t.Parallel()
	named := func(name string) content.Values { return content.Values{FirstName: name} }
	for _, tt := range []struct {
		name, text string
		values     content.Values
		want       string
	}{
		{"EverySource", "#{{notice_number}} {{notice_date}} {{last_name}} {{username}} {{attr.город}}", content.Values{
			LastName: "Lee", Username: "ann", Attributes: map[string]string{"город": "Oslo"},
			NoticeNumber: 12, NoticeDate: time.Date(2030, 3, 9, 23, 0, 0, 0, time.UTC),
		}, "#12 2030-03-09 Lee ann Oslo"},
		{"AbsentNotice", "{{notice_number|a}} {{notice_date|b}}", content.Values{}, "a b"},
		{"MarkupStaysAsWritten", "<STRONG>R&D</strong> &#33;{{first_name}}", named("Ann"), "<STRONG>R&D</strong> &#33;Ann"},
		{"Fallback", "Hi {{ first_name | you &amp; yours|all }}", named(""), "Hi you &amp; yours|all"},
		{"InvisibleNameFallsBack", "{{first_name|there}}", named(" \u3164\u2800\u200b"), "there"},
		{"LongValueGetsAnEllipsis", "a{{first_name}}", named(strings.Repeat("я", 65)), "a" + strings.Repeat("я", 63) + "…"},
		{"BrokenValueIsMended", "a{{first_name}}", named("b\x00\xffc"), "ab\ufffdc"},
		{"ValueCannotCompleteAnEntity", "&{{first_name}} &#6{{first_name}}", named("lt;"), "&amp;lt; &#6;lt;"},
		{"ValueInALink", `<a href='` + site + `{{first_name}}?q={{last_name|a b}}'>c</a>`, named(`/'"é &#`), `<a href='` + site + `%2F%27%22%C3%A9%20%26%23?q=a%20b'>c</a>`},
		{"EscapedBraces", "&#123;{first_name}}", named("Ann"), "&#123;{first_name}}"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			require.Equal(t, tt.want, compile(t, english(tt.text)).Render("en", tt.values).Text)
		})
	}
}

func TestRenderCarriesButtonsMediaAndOptions(t *testing.T) {
	t.Parallel()
	c := unsubscribable(with(english("a", link("For {{first_name}}", site+"?n={{first_name}}")), photo))
	c.Silent, c.Protected, c.DisableLinkPreview = true, true, true
	template := compile(t, c)
	require.Equal(t, content.Message{
		Text:   "a",
		Media:  []content.Media{{ID: 1, Kind: photo}},
		Silent: true, Protected: true, DisableLinkPreview: true,
		Buttons: [][]content.Button{{{Text: "For R&D", URL: site + "?n=R%26D"}}, {{Text: "Unsubscribe", Data: "leave"}}},
	}, template.Render("en", content.Values{FirstName: "R&D", UnsubscribeData: "leave"}))

	require.Len(t, template.Render("en", content.Values{}).Buttons, 1, "a button without data would be refused")
	require.Empty(t, compile(t, english("a")).Render("en", content.Values{UnsubscribeData: "leave"}).Buttons)
}

func TestUnsubscribeLabelFollowsTheVariant(t *testing.T) {
	t.Parallel()
	c := unsubscribable(inLanguages("de", "de", "ru", "ja", "zh-hans", "zh-tw"))
	c.Variants["fr"] = content.Variant{Text: "a", UnsubscribeLabel: "Se désabonner"}
	template := compile(t, c)
	for tag, want := range map[string]string{
		"de": "Unsubscribe", "uk": "Unsubscribe", "ru": "Отписаться", "ja": "配信を停止", "zh-hans": "取消订阅", "zh-tw": "取消訂閱", "fr": "Se désabonner",
	} {
		require.Equal(t, want, template.Render(tag, content.Values{UnsubscribeData: "leave"}).Buttons[0][0].Text, tag)
	}
}

func TestStoredValuesWinOverCurrentOnes(t *testing.T) {
	t.Parallel()
	sent := compile(t, english("{{attr.code}} {{first_name|there}}")).ValuesToStore("en", content.Values{Attributes: map[string]string{"code": "A1", "city": "Oslo"}})
	require.Equal(t, content.StoredValues{"attr.code": "A1", "first_name": ""}, sent)

	corrected := compile(t, english("{{attr.code}} {{first_name|you}} {{attr.city}}"))
	today := content.Values{FirstName: "Ann", Attributes: map[string]string{"code": "B2", "city": "Rome"}, Stored: sent}
	require.Equal(t, "A1 you Rome", corrected.Render("en", today).Text)
	require.Equal(t, content.StoredValues{"attr.code": "A1", "first_name": "", "attr.city": "Rome"}, corrected.ValuesToStore("en", today))
}

func TestInspectCountsAndDrawsWhatCompileRefuses(t *testing.T) {
	t.Parallel()
	draft := english(letters(4090)+"<b>{{first_name}}</b>").Inspect("en", content.Values{FirstName: letters(20)})
	require.Equal(t, []int{4110, 4154, 4096}, []int{draft.Length, draft.Longest, draft.Limit})
	require.ErrorContains(t, draft.Problem, "overflow")

	draft = english(`{{username}}<a href="nowhere">a</a>`).Inspect("en", content.Values{})
	require.ErrorContains(t, draft.Problem, "column 13")
	require.Equal(t, `[username]<a href="nowhere">a</a>`, draft.Message.Text)
	require.Contains(t, draft.Warnings[0].String(), "no value for {{username}}")

	draft = english("<b>a\r\n{{nobody}}", link("Hi {{first_name}}", "{{")).Inspect("en", content.Values{FirstName: "Ann"})
	require.Equal(t, []int{2, 1}, []int{draft.Syntax.Line, draft.Syntax.Column})
	require.Equal(t, "&lt;b&gt;a\n{{nobody}}", draft.Message.Text)
	require.Equal(t, [][]content.Button{{{Text: "Hi Ann", URL: "{{"}}}, draft.Message.Buttons)
}

func TestGapsOfAReaderWithNoValues(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		content content.Content
		want    []string
	}{
		"NoFallback":            {english("Renews {{attr.plan}}, {{first_name}}"), []string{"attr.plan", "first_name"}},
		"Fallback":              {english("Hi {{first_name|there}}"), nil},
		"EmptyFallback":         {english("Hi {{first_name|}}"), nil},
		"OneOfTwoHasNone":       {english("{{attr.city|here}} {{attr.city}}"), []string{"attr.city"}},
		"InALink":               {english(`<a href="` + site + `{{attr.code}}">a</a>`), []string{"attr.code"}},
		"InAButton":             {english("a", link("For {{username}}", site+"{{attr.code}}")), []string{"attr.code", "username"}},
		"NothingLeftOfTheText":  {english("<b>{{first_name|}}</b>"), []string{"first_name"}},
		"NothingLeftOfALabel":   {english("a", link("{{username|}}", site)), []string{"username"}},
		"ANoticeIsNoOnesToLack": {english("No. {{notice_number}}"), nil},
	} {
		require.Equal(t, tt.want, compile(t, tt.content).Gaps("en", content.Values{FirstName: "\u200b"}), name)
	}
}

func TestInspectNamesTheShownVariantsProblemFirst(t *testing.T) {
	t.Parallel()
	c := content.Content{DefaultLanguage: "en", Variants: map[string]content.Variant{"en": {Text: "<b>"}, "de": {Text: "<i>"}, "fr": {Text: "Oui"}}}
	require.Equal(t, "variants.de.text", c.Inspect("de", content.Values{}).Problem.Field)
	require.Equal(t, "variants.en.text", c.Inspect("fr", content.Values{}).Problem.Field)
}

func BenchmarkRender(b *testing.B) {
	template := compile(b, unsubscribable(english("Hello <b>{{first_name|there}}</b> in {{attr.city}}. "+letters(1000), link("Open", site+"?u={{username}}"))))
	values := content.Values{FirstName: "R&D", Username: "ann", Attributes: map[string]string{"city": "Oslo"}, UnsubscribeData: "leave"}
	b.ReportAllocs()
	for b.Loop() {
		template.Render("en", values)
	}
}
