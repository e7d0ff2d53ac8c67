package models_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

func TestParseChatID(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]int64{"  7  ": 7, "1099511627775": 1<<40 - 1, "-1001234567890": -1001234567890, "5100000011.0": 5100000011} {
		id, err := models.ParseChatID("chat_id", typed)
		require.NoError(t, err, typed)
		assert.Equal(t, want, id)
	}
	for typed, reason := range map[string]string{
		"+4915112345678": "phone number", "007": "leading zeros", "-007": "leading zeros", "1 000": "no spaces", "": "missing", "0": "numeric id",
		"1099511627776": "of this size", "-9007199254740993": "of this size", "@ann": "username", "5.1E+09": "rounded",
	} {
		_, err := models.ParseChatID("chat_id", typed)
		assert.ErrorContains(t, err, reason, typed)
	}
}

func TestParseLanguage(t *testing.T) {
	t.Parallel()
	for want, spellings := range map[string][]string{
		"en": {" EN ", "eng", "English", "английский"}, "ru": {"rus", "Russian", "РУССКИЙ"}, "de": {"deu", "ger", "Deutsch"},
		"pt-br": {"pt_BR", "por-BR", "Brazilian Portuguese"}, "pt": {"Português"}, "zh-hans": {"zh-Hans", "简体中文"}, "zh": {"中文", "chi"},
		"ja": {"日本語", "jpn"}, "he": {"iw"}, "nb": {"nb"}, "no": {"no", "Norwegian"}, "fil": {"fil"}, "yue": {"yue"}, "ckb": {"ckb"}, "uk": {"Українська"},
	} {
		for _, typed := range spellings {
			code, err := models.ParseLanguage("language", typed)
			assert.NoError(t, err, typed)
			assert.Equal(t, want, code, typed)
		}
	}
	for _, typed := range []string{"", "yes", "all", "off", "new", "nan", "und", "mul", "xx", "true", "en,de", "en-", "x-private", "e\x00n", "en-x-mine", "en-yes"} {
		_, err := models.ParseLanguage("language", typed)
		assert.ErrorContains(t, err, "not a language", typed)
	}
}

func TestEveryListedLanguageIsReadByCodeAndName(t *testing.T) {
	t.Parallel()
	require.Subset(t, models.Languages(), []string{"en", "ru", "pt-br", "zh-hant", "fil"})
	for _, code := range models.Languages() {
		for _, typed := range []string{code, models.LanguageName(code).String()} {
			parsed, err := models.ParseLanguage("language", typed)
			assert.NoError(t, err)
			assert.Equal(t, models.LanguageName(code).String(), models.LanguageName(parsed).String(), typed)
		}
	}
}

func TestLanguageSpellingsCoverStoredCodes(t *testing.T) {
	t.Parallel()
	assert.ElementsMatch(t, []string{"ru", "rus"}, models.LanguageSpellings("ru"))
	assert.ElementsMatch(t, []string{"por-br", "pt-br"}, models.LanguageSpellings("por-br"))
	assert.Contains(t, models.LanguageSpellings("he"), "iw")
	assert.Equal(t, []string{"yes"}, models.LanguageSpellings("yes"))
}
