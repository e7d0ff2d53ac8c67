package models_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models"
)

func TestAChineseDefaultIsKeptForReadersOfItsScript(t *testing.T) {
	t.Parallel()
	traditional, simplified := models.Translations{"zh-hant": "新聞"}, models.Translations{"zh": "新闻"}
	for _, c := range []struct {
		translations              models.Translations
		reader, defaultText, want string
	}{
		{traditional, "zh-hans", "VIP 新闻", "VIP 新闻"},
		{traditional, "zh", "新闻", "新闻"},
		{traditional, "zh-tw", "新闻", "新聞"},
		{simplified, "zh-hant", "新聞", "新聞"},
		{simplified, "zh-hans", "新聞", "新闻"},
		// The other script is still better than another language.
		{traditional, "zh-hans", "Новости", "新聞"},
		{simplified, "zh-hk", "お知らせ", "新闻"},
	} {
		assert.Equal(t, c.want, c.translations.For(c.reader, c.defaultText), c)
	}
}
