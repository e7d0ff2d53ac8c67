package inbox

import (
	"cmp"
	"regexp"
	"strings"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

func (c *conversation) language() content.Message {
	typed := c.update.request.argument
	var buttons [][]content.Button
	for _, code := range spoken {
		name := voiceFor(code).say("language_name")
		buttons = append(buttons, []content.Button{{Text: name, Data: languagePrefix + code}})
		if strings.EqualFold(typed, name) {
			typed = code
		}
	}
	// Any real language may be chosen: broadcasts can have more than the bot speaks.
	code, storable := audience.ParseLanguage(typed)
	if _, err := content.NormalizeLanguage(typed); err != nil || !storable {
		return content.Message{Text: c.unreadable() + c.languageLine() + "\n\n" + c.voice().say("language_how"), Buttons: buttons}
	}
	c.chat.ChooseLanguage(code)
	return c.saved(c.languageLine())
}

func (c *conversation) timezone() content.Message {
	name, ok := zoneNamed(c.update.request.argument)
	if !ok {
		return content.Message{Text: c.unreadable() + c.timezoneLine() + "\n\n" + c.voice().say("timezone_how")}
	}
	c.chat.ChooseTimezone(name)
	return c.saved(c.timezoneLine())
}

var wordStart = regexp.MustCompile(`(^|[/_])[a-z]`)

// zoneNamed forgives the case and the spaces of "america/new york".
func zoneNamed(typed string) (string, bool) {
	typed = strings.ReplaceAll(typed, " ", "_")
	// A file system that ignores case would accept any spelling, so the usual one goes first.
	usual := wordStart.ReplaceAllStringFunc(strings.ToLower(typed), strings.ToUpper)
	if !strings.Contains(typed, "/") && len(typed) <= len("UTC") {
		usual = strings.ToUpper(typed)
	}
	for _, name := range []string{usual, typed} {
		if _, err := bot.Zone(name); err == nil {
			return name, true
		}
	}
	return "", false
}

func (c *conversation) quiet() content.Message {
	hours, err := bot.ParseQuietHours(c.update.request.argument)
	if err != nil || hours == "" {
		return content.Message{Text: c.unreadable() + c.quietLine() + "\n\n" + c.voice().say("quiet_how")}
	}
	c.chat.ChooseQuietHours(hours)
	return c.saved(c.quietLine() + "\n" + c.timezoneLine())
}

// unreadable opens the answer to an argument that made no sense, if there was one.
func (c *conversation) unreadable() string {
	if typed := c.update.request.argument; typed != "" {
		return c.voice().sayWith("unreadable", typed) + "\n\n"
	}
	return ""
}

func (c *conversation) saved(lines string) content.Message {
	c.toast.text = c.voice().say("saved")
	return content.Message{Text: c.toast.text + "\n" + lines}
}

func (c *conversation) settings() string {
	return c.languageLine() + "\n" + c.timezoneLine() + "\n" + c.quietLine()
}

func (c *conversation) languageLine() string {
	v := c.voice()
	return v.sayWith("language_is", cmp.Or(c.chat.Preferences().Language, v.say("not_set")))
}

func (c *conversation) timezoneLine() string {
	return c.voice().sayWith("timezone_is", cmp.Or(c.chat.Preferences().Timezone, c.bot.Timezone))
}

func (c *conversation) quietLine() string {
	v := c.voice()
	hours := cmp.Or(c.chat.Preferences().QuietHours, c.bot.QuietHours, bot.QuietOff)
	if hours == bot.QuietOff {
		return v.sayWith("quiet_is", v.say("off"))
	}
	return v.sayWith("quiet_is", string(hours))
}
