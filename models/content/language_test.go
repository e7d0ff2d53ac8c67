package content_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

func TestVariantStaysWithinTheSubscribersLanguage(t *testing.T) {
	t.Parallel()
	c := inLanguages("en", "en", "ru", "pt-br", "pt-pt", "zh-hans", "zh-hant", "he", "no", "de-at")
	for subscriber, want := range map[string]string{
		"en": "en", "en-gb": "en", "RU": "ru", "pt": "pt-br", "pt-pt": "pt-pt", "pt-ao": "pt-pt",
		"zh": "zh-hans", "zh-cn": "zh-hans", "zh-tw": "zh-hant", "zh-hk": "zh-hant", "iw": "he", "nb": "no", "de": "de-at",
	} {
		tag, fellBack := c.Variant(subscriber)
		require.Equal(t, want, tag, subscriber)
		require.False(t, fellBack, subscriber)
	}
	for _, subscriber := range []string{"uk", "be", "kk", "fr", "", "und", "und-ru", "not a tag"} {
		tag, fellBack := c.Variant(subscriber)
		require.Equal(t, "en", tag, subscriber)
		require.True(t, fellBack, subscriber)
	}
}

func TestLanguagesPutTheDefaultFirst(t *testing.T) {
	t.Parallel()
	require.Equal(t, []string{"ru", "de", "en", "zh"}, inLanguages("ru", "zh", "en", "ru", "de").Languages())
}

func TestLanguagesAreRespelledAtSavingAndLeftAloneOnceSaved(t *testing.T) {
	t.Parallel()
	normal, err := inLanguages("English", "eng", "rus").Normalize()
	require.NoError(t, err)
	require.Equal(t, []string{"en", "ru"}, normal.Languages())

	saved := inLanguages("eng", "eng", "yes", "ru", "rus")
	_, err = saved.Normalize()
	require.Error(t, err)
	_, err = content.Compile(saved)
	require.NoError(t, err)
}
