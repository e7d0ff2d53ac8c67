package intake

import (
	"cmp"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

func (x *exchange) language() content.Message {
	typed := x.update.request.argument
	// Any real language may be chosen: broadcasts can have more than the bot speaks.
	code, err := models.ParseLanguage("language", typed)
	if err != nil {
		return content.Message{Text: x.unreadable() + x.languageLine() + "\n\n" + x.phrases().say("language_how"), Buttons: x.languageButtons()}
	}
	x.chat.ChooseLanguage(code)
	return x.saved(x.languageLine())
}

// maxLanguageButtons keeps the keyboard within Telegram's limits, where texts have different sets of languages.
const maxLanguageButtons = 60

// languageButtons offer the languages that the bot speaks, and those of the welcome and the topics that the chat may see.
func (x *exchange) languageButtons() (rows [][]content.Button) {
	written := x.bot.WelcomeTranslations.Languages()
	for _, topic := range bot.OpenTopics(x.shownTopics()) {
		written = slices.Concat(written, topic.NameTranslations.Languages(), topic.DescriptionTranslations.Languages(), topic.FrequencyTranslations.Languages())
	}
	slices.Sort(written)
	written = slices.DeleteFunc(slices.Compact(written), func(code string) bool { return slices.Contains(languages, code) })
	codes := slices.Concat(languages, written)
	for _, code := range codes[:min(len(codes), maxLanguageButtons)] {
		name := models.OwnLanguageName(code)
		if slices.Contains(languages, code) {
			name = phrasesFor(code).say("language_name")
		}
		rows = append(rows, []content.Button{{Text: name, Data: models.LanguagePrefix + code}})
	}
	return rows
}

func (x *exchange) timezone() content.Message {
	name, err := bot.ParseZone(x.update.request.argument)
	if err != nil || name == "" {
		return content.Message{Text: x.unreadable() + x.timezoneLine() + "\n\n" + x.phrases().say("timezone_how")}
	}
	x.chat.ChooseTimezone(name)
	return x.saved(x.timezoneLine())
}

func (x *exchange) quiet() content.Message {
	hours, err := bot.ParseQuietHours(x.update.request.argument)
	if err != nil || x.update.request.argument == "" {
		return content.Message{Text: x.unreadable() + x.quietLine() + "\n\n" + x.phrases().say("quiet_how")}
	}
	x.chat.ChooseQuietHours(cmp.Or(hours, bot.QuietOff)) // "/quiet none" asks for none, not for the bot's.
	return x.saved(x.quietLine() + "\n" + x.timezoneLine())
}

// unreadable opens the answer to an argument that made no sense, if there was one.
func (x *exchange) unreadable() string {
	if typed := x.update.request.argument; typed != "" {
		return x.phrases().sayWith("unreadable", typed) + "\n\n"
	}
	return ""
}

func (x *exchange) saved(lines string) content.Message {
	x.pressAnswer.text = x.phrases().say("saved")
	return content.Message{Text: x.pressAnswer.text + "\n" + lines}
}

func (x *exchange) settings() string {
	return x.languageLine() + "\n" + x.timezoneLine() + "\n" + x.quietLine()
}

func (x *exchange) languageLine() string {
	p := x.phrases()
	return p.sayWith("language_is", cmp.Or(x.chat.Preferences().Language, p.say("not_set")))
}

func (x *exchange) timezoneLine() string {
	return x.phrases().sayWith("timezone_is", bot.ZoneLabel(cmp.Or(x.chat.Preferences().Timezone, x.bot.Timezone)))
}

func (x *exchange) quietLine() string {
	p := x.phrases()
	hours := cmp.Or(x.chat.Preferences().QuietHours, x.bot.QuietHours, bot.QuietOff)
	if hours == bot.QuietOff {
		return p.sayWith("quiet_is", p.say("off"))
	}
	return p.sayWith("quiet_is", string(hours))
}
