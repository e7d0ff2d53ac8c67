package content_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/content"
)

func photosNumbered(ids ...int64) (media []content.Media) {
	for _, id := range ids {
		media = append(media, content.Media{ID: id, Kind: content.MediaPhoto})
	}
	return media
}

func TestOnlyAnAlbumCostsMoreThanOneMessage(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		media []content.Media
		form  content.Form
		cost  int
	}{
		{nil, content.FormText, 1},
		{photosNumbered(1), content.FormFile, 1},
		{photosNumbered(1, 2, 3), content.FormAlbum, 3},
	} {
		written, sent := content.Content{Media: test.media}, content.Message{Media: test.media}
		assert.Equal(t, test.form, written.Form())
		assert.Equal(t, test.form, sent.Form())
		assert.Equal(t, test.cost, written.Cost())
		assert.Equal(t, test.cost, sent.Cost())
	}
}

func TestAnEditChangesOnlyWhatTheFormAllows(t *testing.T) {
	t.Parallel()
	plain := map[string]content.Variant{"en": {Text: "New"}}
	buttoned := map[string]content.Variant{"en": {Text: "New", Buttons: [][]content.WrittenButton{{{Text: "Open", URL: "https://example.com"}}}}}
	for name, test := range map[string]struct {
		sent, next []content.Media
		want       content.Content
	}{
		"TextGainsAFile":      {nil, photosNumbered(9), content.Content{Variants: buttoned, UnsubscribeButton: true, Media: photosNumbered(9)}},
		"TextGainsNoAlbum":    {nil, photosNumbered(8, 9), content.Content{Variants: buttoned, UnsubscribeButton: true, DisableLinkPreview: true}},
		"FileIsSwapped":       {photosNumbered(1), photosNumbered(9), content.Content{Variants: buttoned, UnsubscribeButton: true, Media: photosNumbered(9)}},
		"FileIsNotRemoved":    {photosNumbered(1), nil, content.Content{Variants: buttoned, UnsubscribeButton: true, Media: photosNumbered(1)}},
		"AlbumTakesOnlyWords": {photosNumbered(1, 2), photosNumbered(9), content.Content{Variants: plain, Media: photosNumbered(1, 2)}},
		"AlbumIsNotSwapped":   {photosNumbered(1, 2), photosNumbered(8, 9), content.Content{Variants: plain, Media: photosNumbered(1, 2)}},
	} {
		next := content.Content{Variants: buttoned, Media: test.next, UnsubscribeButton: true, DisableLinkPreview: true, Silent: true, Protected: true}
		assert.Equal(t, test.want, content.Content{Media: test.sent}.EditedTo(next), name)
	}
}
