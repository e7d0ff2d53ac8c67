package content_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

func english(text string, buttons ...[]content.WrittenButton) content.Content {
	return content.Content{DefaultLanguage: "en", Variants: map[string]content.Variant{"en": {Text: text, Buttons: buttons}}}
}

func link(label, address string) []content.WrittenButton {
	return []content.WrittenButton{{Text: label, URL: address}}
}

func with(c content.Content, kinds ...content.MediaKind) content.Content {
	for i, kind := range kinds {
		c.Media = append(c.Media, content.Media{ID: int64(i + 1), Kind: kind})
	}
	return c
}

func unsubscribable(c content.Content) content.Content {
	c.UnsubscribeButton = true
	return c
}

func inLanguages(defaultLanguage string, tags ...string) content.Content {
	c := content.Content{DefaultLanguage: defaultLanguage, Variants: map[string]content.Variant{}}
	for _, tag := range tags {
		c.Variants[tag] = content.Variant{Text: "in " + tag}
	}
	return c
}

func letters(n int) string { return strings.Repeat("a", n) }

func requireInvalid(t *testing.T, err error, field, words string) {
	t.Helper()
	var refusal *models.Error
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, models.CodeInvalid, refusal.Code)
	require.Equal(t, field, refusal.Field, refusal.Message)
	require.Contains(t, refusal.Message.String(), words)
}

const (
	photo, video        = content.MediaPhoto, content.MediaVideo
	animation, document = content.MediaAnimation, content.MediaDocument
	site                = "https://example.com/"
)

func TestValidateAccepts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]content.Content{
		"ThreeThousandEmoji":      english(strings.Repeat("😀", 3000)),
		"LongTextInALongLink":     english(`<a href="` + site + letters(280) + `">` + letters(4000) + "</a>"),
		"LimitAfterTrimming":      english("\n " + strings.Repeat("&lt;", 4096) + " \n"),
		"RoomForTheLongestName":   english(letters(4096-64) + "{{first_name}}"),
		"OnlyAFallback":           english("{{first_name|Hello}}"),
		"FullCaption":             with(english(letters(1024)), photo),
		"NoCaption":               with(english(""), animation),
		"CaptionThatMayBeEmpty":   with(english("{{first_name}}"), photo),
		"AlbumOfPhotosAndVideos":  with(english("a"), photo, video, photo),
		"AlbumOfTenDocuments":     with(english("a"), slices.Repeat([]content.MediaKind{document}, 10)...),
		"PhotoWithButtons":        unsubscribable(with(english("a", link("b", "tg://resolve?domain={{username}}")), photo)),
		"AddressAsPeopleWriteIt":  english("a", link("b", " HTTPS://пример.рф/100%-sure ")),
		"OneVariantIsTheDefault":  inLanguages("", "de"),
		"HundredButtons":          english("a", slices.Repeat([][]content.WrittenButton{link("b", site)}, 100)...),
		"PlaceholderInsideBraces": english("{{{ first_name | you }}}"),
	} {
		require.NoError(t, c.Validate(), name)
	}
}

func TestValidateRefusesNamingFieldAndCause(t *testing.T) {
	t.Parallel()
	const text, buttons, first = "variants.en.text", "variants.en.buttons", "variants.en.buttons[0][0]"
	var tags []string
	for i := range 51 {
		tags = append(tags, fmt.Sprintf("en-x-%d", i))
	}
	for _, tt := range []struct {
		name         string
		content      content.Content
		field, words string
	}{
		{"NoVariants", content.Content{}, "variants", "at least one"},
		{"TooManyVariants", inLanguages("en", tags...), "variants", "limit is 50"},
		{"NotALanguage", inLanguages("en", "en", "Gibberish"), "variants", "not a language"},
		{"LanguageTwice", inLanguages("en", "en", "EN"), "variants", "twice"},
		{"NoDefault", inLanguages("", "en", "de"), "default_language", "Choose"},
		{"DefaultWithoutVariant", inLanguages("fr", "en"), "default_language", "no variant"},

		{"BadMarkup", english("a\r\n<p>b</p>"), text, "Line 2, column 1"},
		{"Empty", english(" <b> </b>\u200b"), text, "is empty"},
		{"TooLong", english(letters(4097)), text, "limit is 4096"},
		{"LongCaption", with(english(letters(1500)), photo), text, "limit is 1024"},
		{"LongLinks", english(strings.Repeat(`<a href="`+site+letters(2000)+`">a</a>`, 5)), text, "limit is 9500"},

		{"NameCanOverflow", english(letters(4090) + "{{first_name}}"), text, "name or other value can overflow the limit of 4096 characters by 58"},
		{"AttributeCanOverflowCaption", with(english(letters(769)+"{{attr.city}}"), photo), text, "1024 characters by 1:"},
		{"FallbackLongerThanAnyName", english(letters(3936) + "{{first_name}}{{username|" + letters(97) + "}}"), text, "4097, counting 64 for {{first_name}} and 97 for {{username}}"},
		{"EscapingCanOverflowMarkup", english(`<b x="` + letters(32500) + `">a{{first_name}}</b>`), text, "32768 bytes"},
		{"EncodingCanOverflowLinks", english(`<a href="` + site + strings.Repeat("{{attr.a}}", 4) + `">a</a>`), text, "9500 bytes"},
		{"EncodingCanOverflowButtons", english("a", link("b", site+strings.Repeat("{{attr.a}}", 4))), buttons, "9500 bytes"},

		{"UnknownPlaceholder", english("Hi {{name}}"), text, "column 4: {{name}} is not a placeholder"},
		{"NamelessAttribute", english("Hi {{attr.}}"), text, "not a placeholder"},
		{"UnclosedPlaceholder", english("Hi {{first_name} {{last_name}}"), text, "never closed"},
		{"TagInPlaceholder", english("Hi {{first_name|<b>you</b>}}"), text, "cannot hold tags"},
		{"LongFallback", english("{{first_name|" + letters(257) + "}}"), text, "limit of 256"},
		{"TooManyPlaceholders", english(strings.Repeat("a{{notice_date}}", 101)), text, "limit of 100"},
		{"PlaceholderAsAddress", english(`<a href="{{attr.site}}">a</a>`), text, "scheme or host"},
		{"PlaceholderEndsHost", english(`<a href="https://example.com{{username}}">a</a>`), text, "scheme or host"},
		{"PlaceholderAsLinkText", english(`a<a><b>{{username}}</b></a>`), text, "Add an href"},
		{"PlaceholderInOtherAttribute", english(`<code class="{{username}}">a</code>`), text, "only in a link's href"},
		{"PlaceholderAsAttribute", english(`<b {{username}}>a</b>`), text, "only in a link's href"},
		{"PlaceholderInButtonHost", english("a", link("b", "https://{{username}}.example.com/")), first + ".url", "scheme or host"},

		{"NoLabel", english("a", link(" ", site)), first + ".text", "is empty"},
		{"LongLabel", english("a", link(letters(129), site)), first + ".text", "limit is 128"},
		{"NULInLabel", english("a", link("b\x00", site)), first + ".text", "NUL"},
		{"NoScheme", english("a", link("b", "example.com")), first + ".url", "https://"},
		{"ScriptAddress", english("a", link("b", "javascript://example.com/")), first + ".url", "https://"},
		{"LongAddress", english("a", link("b", site+letters(2048))), first + ".url", "limit is 2048"},
		{"WideRow", english("a", slices.Repeat(link("b", site), 13)), buttons + "[0]", "1 to 12"},
		{"UnsubscribeCountsAsAButton", unsubscribable(english("a", slices.Repeat([][]content.WrittenButton{link("b", site)}, 100)...)), buttons, "limit is 100"},
		{"BadLabelOfUnusedButton", content.Content{Variants: map[string]content.Variant{"en": {Text: "a", UnsubscribeLabel: "\xff"}}}, "variants.en.unsubscribe_label", "UTF-8"},

		{"AlbumWithButton", with(english("a", link("b", site)), photo, photo, photo), buttons, "Albums take no buttons"},
		{"AlbumWithUnsubscribe", unsubscribable(with(english("a"), photo, photo)), "unsubscribe_button", "Albums take no buttons"},
		{"AlbumOfEleven", with(english("a"), slices.Repeat([]content.MediaKind{photo}, 11)...), "media", "is 10"},
		{"DocumentAmongPhotos", with(english("a"), photo, document), "media[1].kind", "documents only"},
		{"AnimationInAlbum", with(english("a"), animation, video), "media[0].kind", "animation"},
		{"UnknownKind", with(english("a"), "audio"), "media[0].kind", "not a kind"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			requireInvalid(t, tt.content.Validate(), tt.field, tt.words)
		})
	}
}

func TestMessageValidate(t *testing.T) {
	t.Parallel()
	pressing := func(b content.Button) content.Message {
		return content.Message{Text: "{{braces}} are text", Buttons: [][]content.Button{{b}}}
	}
	require.NoError(t, pressing(content.Button{Text: "a", Data: letters(64)}).Validate())
	requireInvalid(t, pressing(content.Button{Text: "a", Data: letters(65)}).Validate(), "buttons[0][0].data", "limit is 64")
	requireInvalid(t, pressing(content.Button{Text: "a", Data: "b", URL: site}).Validate(), "buttons[0][0]", "not both")
	requireInvalid(t, pressing(content.Button{Text: "a"}).Validate(), "buttons[0][0].url", "has no address")
	requireInvalid(t, pressing(content.Button{Data: "b"}).Validate(), "buttons[0][0].text", "no label")
	requireInvalid(t, pressing(content.Button{Text: "a", Data: "\x00"}).Validate(), "buttons[0][0].data", "NUL")
	requireInvalid(t, content.Message{Text: "<b>"}.Validate(), "text", "never closed")
	requireInvalid(t, content.Message{}.Validate(), "text", "empty")
	requireInvalid(t, content.Message{Media: []content.Media{{Kind: photo}}}.Validate(), "media[0].id", "uploaded file")
}

const storedJSON = `{"default_language": "pt-br", "variants": {"pt-br": {"text": "a\nb",
	"buttons": [[{"text": "c", "url": "https://example.com/"}]], "unsubscribe_label": "d"}},
	"media": [{"id": 7, "kind": "photo"}],
	"unsubscribe_button": true, "disable_link_preview": true, "silent": true, "protected": true}`

func normalized(t *testing.T, encoded string) content.Content {
	t.Helper()
	var c content.Content
	require.NoError(t, json.Unmarshal([]byte(encoded), &c))
	c, err := c.Normalize()
	require.NoError(t, err)
	return c
}

func TestUntidyContentIsStoredLikeCleanContent(t *testing.T) {
	t.Parallel()
	untidy := strings.NewReplacer("pt-br", "pt_BR", `\n`, `\r\n`, `"c"`, `" c "`, "[[", "[[], [").Replace(storedJSON)
	c := normalized(t, untidy)
	require.True(t, c.Equal(normalized(t, storedJSON)))
	encoded, err := json.Marshal(c)
	require.NoError(t, err)
	require.JSONEq(t, storedJSON, string(encoded))
}

func TestEqualSeesEveryField(t *testing.T) {
	t.Parallel()
	stored := normalized(t, storedJSON)
	for _, part := range []string{`a\nb`, `"c"`, "example", `"d"`, "photo", "unsubscribe_button", "disable_link_preview", "silent", "protected"} {
		changed := strings.Replace(storedJSON, part, part[:1]+"x"+part[1:], 1)
		require.False(t, stored.Equal(normalized(t, changed)), part)
	}
	require.False(t, inLanguages("en", "en", "de").Equal(inLanguages("de", "en", "de")))
}
