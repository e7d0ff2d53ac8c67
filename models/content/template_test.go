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

func TestAttributesTellWhichLackAFallback(t *testing.T) {
	t.Parallel()
	c := english("{{first_name}} {{attr.plan|free}} {{attr.city}} {{attr.city|here}}", link("a", site+"{{attr.code}}"))
	c.Variants["de"] = content.Variant{Text: "{{attr.city|hier}}"}
	require.Equal(t, []content.AttributeUse{{Name: "city"}, {Name: "code"}, {Name: "plan", HasFallback: true}}, compile(t, c).Attributes())
}

func TestInspectCountsAndDrawsWhatCompileRefuses(t *testing.T) {
	t.Parallel()
	draft := english(letters(4090)+"<b>{{first_name}}</b>").Inspect("en", content.Values{FirstName: letters(20)})
	require.Equal(t, []int{4110, 4154, 4096}, []int{draft.Length, draft.Longest, draft.Limit})
	require.ErrorContains(t, draft.Problem, "overflow")

	draft = english(`{{username}}<a href="nowhere">a</a>`).Inspect("en", content.Values{})
	require.Nil(t, draft.Problem)
	require.Contains(t, draft.Warnings[0], "column 13")

	draft = english("<b>a\r\n{{nobody}}", link("Hi {{first_name}}", "{{")).Inspect("en", content.Values{FirstName: "Ann"})
	require.Equal(t, []int{2, 1}, []int{draft.Syntax.Line, draft.Syntax.Column})
	require.Equal(t, "&lt;b&gt;a\n{{nobody}}", draft.Message.Text)
	require.Equal(t, [][]content.Button{{{Text: "Hi Ann", URL: "{{"}}}, draft.Message.Buttons)
}

func TestPlaceholderAloneIsNeverSentEmpty(t *testing.T) {
	t.Parallel()
	bare := english("<b>{{first_name}}</b>", link("{{username}}", site))
	template := compile(t, bare)
	require.Equal(t, "<b>R&amp;D</b>", template.Render("en", content.Values{FirstName: "R&D"}).Text)
	nameless := template.Render("en", content.Values{FirstName: "\u200b"})
	require.Equal(t, []string{"—", "—"}, []string{nameless.Text, nameless.Buttons[0][0].Text})

	require.Len(t, template.Warnings(), 2)
	require.Contains(t, template.Warnings()[1], "no username would get only “—” as a button's label")
	require.Contains(t, bare.Inspect("en", content.Values{}).Warnings[0], "no first_name would get only “—” as the text")
	require.Empty(t, compile(t, english("{{first_name|there}}", link("Hi {{username}}", site))).Warnings())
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
