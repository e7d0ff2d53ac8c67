package content_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

func TestLinksAndButtonsTakeTheAddressesThatTelegramTakes(t *testing.T) {
	t.Parallel()
	for address, valid := range map[string]bool{
		"tg://resolve?domain=a": true, "tg:resolve?domain=a": true, "TG:resolve?domain={{username}}": true,
		"ton://transfer/abc": true, "ton:transfer/abc": true, "tonsite://shop.ton/a": true,
		"tg://a.b": false, "tg:a.b": false, "ton://a.b": false, "tonsite://a@b.ton": false, "tg://resolve:80": false, "tg://": false,
		"mailto:a@b.c": false, "tg:{{username}}": false,
	} {
		linked := `<a href="` + address + `">here</a>`
		assert.Equal(t, valid, english(linked).Validate() == nil, "a link to "+address)
		assert.Equal(t, valid, english("Hi", link("Open", address)).Validate() == nil, "a button to "+address)
		if doc, err := content.Parse(linked); valid && assert.NoError(t, err) {
			assert.Equal(t, content.NodeLink, doc.Nodes[0].Kind, address)
		}
	}
}

func TestTimeFormatsHaveTheirLettersInAnyOrder(t *testing.T) {
	t.Parallel()
	for format, valid := range map[string]bool{"": true, "r": true, "R": true, "tdw": true, "WDT": true, "ttT": true, "rt": false, "x": false} {
		_, err := content.Parse(`<tg-time unix="1" format="` + format + `">then</tg-time>`)
		assert.Equal(t, valid, err == nil, format)
	}
}

func TestLengthIsCountedAsTelegramCounts(t *testing.T) {
	t.Parallel()
	full := strings.Repeat("x", content.MaxTextLength)
	require.NoError(t, english(" <b></b>\n<b>"+full+" </b>").Validate())
	require.ErrorContains(t, english("<b> "+full+"</b>").Validate(), "Shorten it by 1")
	require.NoError(t, english(full+"\u030a\u0333&#x33f;").Validate())
	require.ErrorContains(t, english("\u030a<b>\u0333</b>").Validate(), "empty")

	doc, err := content.Parse("Ma\u030alilla")
	require.NoError(t, err)
	assert.Equal(t, "Malilla", doc.Text)
	assert.Len(t, doc.Warnings, 1)
}

func TestWhatWasSavedUnderLooserRulesStillCompiles(t *testing.T) {
	t.Parallel()
	for _, stored := range []content.Content{
		english("<b> {{username}}" + strings.Repeat("x", content.MaxTextLength-32) + "</b>"),
		english(`<a href="tg://a.b">a</a> <a href="mailto:a@b.c">b</a>`),
		english("Hi", link("Open", "tg://a.b")),
	} {
		require.Error(t, stored.Validate())
		_, err := content.Compile(stored)
		require.NoError(t, err)
	}
}

func TestAFileIsSentUnderANameThatTelegramKeeps(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("я", 64)
	for _, test := range []struct {
		kind                    content.MediaKind
		name, contentType, want string
	}{
		{content.MediaDocument, `Q&A: "why?".pdf`, "application/pdf", "QA why.pdf"},
		{content.MediaDocument, long + "more.pdf", "application/pdf", long + ".pdf"},
		{content.MediaDocument, "notes.tar.gz", "application/gzip", "notes.tar.gz"},
		{content.MediaAnimation, "cat.gif", "video/mp4", "cat.gif.mp4"},
		{content.MediaAnimation, "cat", "image/gif", "cat.gif"},
		{content.MediaAnimation, "???.gif", "image/gif", "animation.gif"},
	} {
		assert.Equal(t, test.want, content.File{Kind: test.kind, Name: test.name, ContentType: test.contentType}.SentName())
	}
}
