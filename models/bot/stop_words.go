package bot

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const (
	maxStopWords      = 100
	maxStopWordLength = 40
)

// BuiltInStopWords count whatever the chat's language, since many people's apps are not set to their own.
var BuiltInStopWords = []string{
	"stop", "stop all", "unsubscribe", "unsubscribe all", "unsub", "opt out", "cancel", "end", "quit",
	"退订", "退訂", "取消订阅", "取消訂閱", "取消关注", "取关", "停止", "停", "取消", "TD",
	"配信停止", "配信解除", "購読解除", "購読停止", "受信拒否", "登録解除", "解除", "退会", "中止", "ストップ", "やめて", "止めて",
	"стоп", "отписаться", "отписка", "отписать", "отпишите", "отменить подписку", "остановить", "прекратить", "хватит", "отмена",
}

// IsStopWord reports whether a message is nothing but a word that unsubscribes.
// Another program may have its own use for such a word, so there an admin must ask for it.
func (b Bot) IsStopWord(text string) bool {
	if b.Updates == UpdatesOff && !b.HearForwardedStopWords {
		return false
	}
	return slices.ContainsFunc(slices.Concat(BuiltInStopWords, b.StopWords), sameWordAs(text))
}

func sameWordAs(text string) func(string) bool {
	word := FoldWord(text)
	return func(other string) bool { return word != "" && word == FoldWord(other) }
}

// FoldWord drops what does not change a typed word: case, width, spaces, hyphens
// and underscores, invisible marks, and the punctuation or emoji around it.
func FoldWord(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Pd, unicode.Pc, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKC.String(text)))
	if word := strings.TrimFunc(text, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }); word != "" {
		return word
	}
	return strings.TrimFunc(text, unicode.IsPunct) // An emoji alone can be a word.
}

// checkStopWords leaves out blank lines and repeats.
func checkStopWords(typed []string) ([]string, error) {
	tooMany := models.Invalid("stop_words", "A bot can have up to %d stop words of its own.", maxStopWords)
	if len(typed) > models.MaxListItems {
		return nil, tooMany
	}
	words, taken := []string{}, map[string]bool{}
	for _, word := range typed {
		word, err := models.OptionalText("stop_words", i18n.T("stop words"), word, maxStopWordLength)
		switch {
		case err != nil:
			return nil, models.Invalid("stop_words", "A stop word is text of up to %d characters. Put each on its own.", maxStopWordLength)
		case word == "", taken[FoldWord(word)]:
		case FoldWord(word) == "":
			return nil, models.Invalid("stop_words", "%q cannot be a stop word, since punctuation is ignored.", word)
		case len(words) == maxStopWords:
			return nil, tooMany
		default:
			words, taken[FoldWord(word)] = append(words, word), true
		}
	}
	return words, nil
}
