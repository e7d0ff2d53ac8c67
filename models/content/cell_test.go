package content_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

func withCell(value string) content.Values {
	return content.Values{Row: map[string]string{"a": value}}
}

func withOneButton(label, address string) content.Content {
	return content.Content{Variants: map[string]content.Variant{"en": {Text: "Hi", Buttons: [][]content.WrittenButton{{{Text: label, URL: address}}}}}}
}

func captioned(text string) content.Content {
	c := english(text)
	c.Media = []content.Media{{ID: 1, Kind: content.MediaPhoto}}
	return c
}

func TestCellsShowExactlyAsWritten(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("я", content.MaxCellLength)
	for _, tt := range []struct{ name, text, cell, want string }{
		{"MarkupIsText", "Use {{row.a}}", "<b>&{{first_name}}", "Use &lt;b&gt;&amp;{{first_name}}"},
		{"LongCellIsNotCut", "{{row.a}}", long, long},
		{"Fallback", "Use {{row.a|none}}", " ", "Use none"},
		{"PreviewMarksAGap", "Use {{row.a}}", "", "Use [a]"},
		{"PartOfALink", `<a href="https://a.b/?c={{row.a}}">x</a>`, "a&b c/", `<a href="https://a.b/?c=a%26b%20c%2F">x</a>`},
		{"WholeLink", `<a href='{{row.a}}'>x</a>`, ` https://a.b/?c=%20&d='" `, `<a href='https://a.b/?c=%20&amp;d=&#39;&quot;'>x</a>`},
		{"WholeLinkFallsBack", `<a href="{{row.a|https://c.d/}}">x</a>`, "", `<a href="https://c.d/">x</a>`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			require.NoError(t, english(tt.text).Validate())
			require.Equal(t, tt.want, compile(t, english(tt.text)).Render("en", withCell(tt.cell)).Text)
		})
	}
	button := withOneButton("Pay", "{{row.a}}")
	require.NoError(t, button.Validate())
	require.Equal(t, "https://a.b/?c=1&d=%2F", compile(t, button).Render("en", withCell("https://a.b/?c=1&d=%2F")).Buttons[0][0].URL)
}

func TestOnlyALoneCellIsAWholeAddress(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"{{attr.a}}":         "cannot form the scheme or host",
		"{{row.a}}/more":     "with nothing around it",
		"{{row.a}}{{row.b}}": "with nothing around it",
		"https://{{row.a}}/": "cannot form the scheme or host",
		"{{row.a|}}":         "must be an address",
		"{{row.a|soon}}":     "must be an address",
	} {
		require.ErrorContains(t, withOneButton("Pay", address).Validate(), want, address)
		require.ErrorContains(t, english(`<a href="`+address+`">x</a>`).Validate(), want, address)
	}
}

func TestMisfits(t *testing.T) {
	t.Parallel()
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, tt := range []struct {
		name    string
		content content.Content
		cell    string
		want    content.MisfitKind
	}{
		{"CaptionAtItsLimit", captioned(x(1000) + "{{row.a}}"), x(24), ""},
		{"CaptionOverItsLimit", captioned(x(1000) + "{{row.a}}"), x(25), content.MisfitTooLong},
		{"NameCountsAtItsLongest", captioned(x(950) + "{{first_name}}{{row.a}}"), x(11), content.MisfitTooLong},
		{"CellOverItsLimit", english("{{row.a}}"), x(content.MaxCellLength) + "\u200e", content.MisfitTooLong},
		{"Label", withOneButton("{{row.a}}", "https://a.b/"), x(129), content.MisfitTooLong},
		{"EscapedLink", withOneButton("Pay", "https://a.b/{{row.a}}"), strings.Repeat("я", 1600), content.MisfitTooLong},
		{"SignedLink", withOneButton("Pay", "{{row.a}}"), "https://a.b/" + x(2000), ""},
		{"AppLink", withOneButton("Pay", "{{row.a}}"), "tg://resolve?domain=a", ""},
		{"NoScheme", withOneButton("Pay", "{{row.a}}"), "a.b/c", content.MisfitNoAddress},
		{"Script", english(`<a href="{{row.a}}">x</a>`), "javascript:alert(1)", content.MisfitNoAddress},
		{"Space", withOneButton("Pay", "{{row.a}}"), "https://a.b/c d", content.MisfitNoAddress},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			template := compile(t, tt.content)
			misfit, found := template.Misfit("en", withCell(tt.cell))
			require.Equal(t, tt.want, misfit.Kind)
			require.Equal(t, tt.want != "", found)

			// The two shortcuts must never let a misfit pass unchecked.
			length := len([]rune(tt.cell))
			room, allFit := template.Room(map[string]int{"a": length})
			require.False(t, tt.want == content.MisfitTooLong && (allFit || length <= room))
			require.False(t, tt.want == content.MisfitNoAddress && regexp.MustCompile(content.PlainAddressPattern).MatchString(tt.cell))
		})
	}
}

func TestSlipsOfCells(t *testing.T) {
	t.Parallel()
	for typed, meant := range map[string]string{"{row.Code}": "{{row.code}}", "[Pay]({{row.link}})": `<a href="{{row.link}}">Pay</a>`} {
		slips := english(typed).Slips()
		require.Len(t, slips, 1, typed)
		require.Equal(t, meant, slips[0].Fixes[0].Meant)
	}
}

func TestAPlainAddressMayHaveWordsOfAnyCommonScript(t *testing.T) {
	t.Parallel()
	plain := regexp.MustCompile(content.PlainAddressPattern)
	for _, address := range []string{"https://example.com/заказ/7", "https://example.com:8443/注文", "tg://resolve?domain=made_up_bot&start=7"} {
		require.Regexp(t, plain, address)
	}
	template, err := content.Compile(english(`<a href="{{row.a}}">Pay</a>`))
	require.NoError(t, err)
	for r := range rune(0x10000) {
		// Only these can make a good address bad.
		if address := "https://example.com/" + string(r) + "x"; (!unicode.IsGraphic(r) || unicode.IsSpace(r)) && plain.MatchString(address) {
			_, found := template.Misfit("en", withCell(address))
			require.False(t, found, "%U", r)
		}
	}
}
