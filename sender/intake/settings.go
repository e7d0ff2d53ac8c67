package intake

import (
	"cmp"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

func (c *conversation) language() content.Message {
	typed := c.update.request.argument
	// Any real language may be chosen: broadcasts can have more than the bot speaks.
	code, err := models.ParseLanguage("language", typed)
	if err != nil {
		return content.Message{Text: c.unreadable() + c.languageLine() + "\n\n" + c.phrases().say("language_how"), Buttons: c.languageButtons()}
	}
	c.chat.ChooseLanguage(code)
	return c.saved(c.languageLine())
}

// maxLanguageButtons keeps the keyboard within Telegram's limits, where texts have different sets of languages.
const maxLanguageButtons = 60

// languageButtons offer the languages that the bot speaks, and those of the welcome and the topics that the chat may see.
func (c *conversation) languageButtons() (rows [][]content.Button) {
	written := c.bot.WelcomeTranslations.Languages()
	for _, topic := range bot.OpenTopics(c.shownTopics()) {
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

func (c *conversation) timezone() content.Message {
	name, err := bot.ParseZone(c.update.request.argument)
	if err != nil || name == "" {
		return content.Message{Text: c.unreadable() + c.timezoneLine() + "\n\n" + c.phrases().say("timezone_how")}
	}
	c.chat.ChooseTimezone(name)
	return c.saved(c.timezoneLine())
}

func (c *conversation) quiet() content.Message {
	hours, err := bot.ParseQuietHours(c.update.request.argument)
	if err != nil || c.update.request.argument == "" {
		return content.Message{Text: c.unreadable() + c.quietLine() + "\n\n" + c.phrases().say("quiet_how")}
	}
	c.chat.ChooseQuietHours(cmp.Or(hours, bot.QuietOff)) // "/quiet none" asks for none, not for the bot's.
	return c.saved(c.quietLine() + "\n" + c.timezoneLine())
}

// unreadable opens the answer to an argument that made no sense, if there was one.
func (c *conversation) unreadable() string {
	if typed := c.update.request.argument; typed != "" {
		return c.phrases().sayWith("unreadable", typed) + "\n\n"
	}
	return ""
}

func (c *conversation) saved(lines string) content.Message {
	c.pressAnswer.text = c.phrases().say("saved")
	return content.Message{Text: c.pressAnswer.text + "\n" + lines}
}

func (c *conversation) settings() string {
	return c.languageLine() + "\n" + c.timezoneLine() + "\n" + c.quietLine()
}

func (c *conversation) languageLine() string {
	p := c.phrases()
	return p.sayWith("language_is", cmp.Or(c.chat.Preferences().Language, p.say("not_set")))
}

func (c *conversation) timezoneLine() string {
	return c.phrases().sayWith("timezone_is", bot.ZoneLabel(cmp.Or(c.chat.Preferences().Timezone, c.bot.Timezone)))
}

func (c *conversation) quietLine() string {
	p := c.phrases()
	hours := cmp.Or(c.chat.Preferences().QuietHours, c.bot.QuietHours, bot.QuietOff)
	if hours == bot.QuietOff {
		return p.sayWith("quiet_is", p.say("off"))
	}
	return p.sayWith("quiet_is", string(hours))
}
