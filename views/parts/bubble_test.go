package parts

import (
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

func drawBubble(t *testing.T, props BubbleProps) *goquery.Document {
	t.Helper()
	var html strings.Builder
	require.NoError(t, Bubble(props).Render(t.Context(), &html))
	page, err := goquery.NewDocumentFromReader(strings.NewReader(html.String()))
	require.NoError(t, err)
	return page
}

func TestBubbleShowsExactlyTheVisibleText(t *testing.T) {
	t.Parallel()
	page := drawBubble(t, BubbleProps{Message: content.Message{
		Text: "a<b>b<i>c</i></b><u>d</u><s>e</s>  <tg-spoiler>f</tg-spoiler>\n<code>&lt;img src=x&gt;</code><a href=\"tg://user?id=1\">g</a>" +
			"<blockquote>h</blockquote><pre><code class=\"language-go\">i</code></pre>j",
	}})
	assert.Equal(t, "abcde  f\n<img src=x>ghij", page.Find(".bubble-text").Text())
	for selector, text := range map[string]string{
		"b > i": "c", "u": "d", "s": "e", ".bubble-spoiler": "f", "a[href='tg://user?id=1']": "g", "blockquote": "h", "[data-language=go]": "i",
	} {
		assert.Equal(t, text, page.Find(selector).Text(), selector)
	}
	assert.Zero(t, page.Find("img").Length())
}

func TestBubbleOfAnInvalidMessageStaysText(t *testing.T) {
	t.Parallel()
	const typed = `<script>alert(1)</script>`
	page := drawBubble(t, BubbleProps{Message: content.Message{Text: typed, Buttons: [][]content.Button{{{Text: typed, URL: "javascript:alert(1)"}}}}})
	assert.Equal(t, typed, page.Find(".bubble-text").Text())
	assert.Equal(t, typed, strings.TrimSpace(page.Find(".bubble-button").Text()))
	assert.Zero(t, page.Find("script, [href^=javascript]").Length())
}

func TestBubbleDrawsEachKindOfMedia(t *testing.T) {
	t.Parallel()
	page := drawBubble(t, BubbleProps{FileNames: map[int64]string{4: "prices.pdf"}, Message: content.Message{Media: []content.Media{
		{ID: 1, Kind: content.MediaPhoto}, {ID: 2, Kind: content.MediaVideo}, {ID: 3, Kind: content.MediaAnimation}, {ID: 4, Kind: content.MediaDocument},
	}}})
	assert.Equal(t, 3, page.Find("img[src='/media/1'], video[controls][src='/media/2'], video[loop][src='/media/3']").Length())
	assert.Contains(t, page.Find(".bubble-file").Text(), "prices.pdf")
}
