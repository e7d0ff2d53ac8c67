package intake

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

//go:embed messages/*.json
var messageFiles embed.FS

// spoken lists the languages that have a message file. The first is the default.
var spoken = []string{"en", "zh", "ja", "ru"}

var messages = sync.OnceValue(func() *i18n.Bundle {
	bundle := i18n.NewBundle(language.English)
	for _, code := range spoken {
		if _, err := bundle.LoadMessageFileFS(messageFiles, "messages/"+code+".json"); err != nil {
			panic(err) // The files are embedded, and a test loads them.
		}
	}
	return bundle
})

// voice is the bot's words in one language.
type voice struct{ localizer *i18n.Localizer }

// voiceFor goes by the base language alone. A matcher would speak Russian to
// readers of Ukrainian, Belarusian and Kazakh.
func voiceFor(code string) voice {
	base, _, _ := strings.Cut(strings.ToLower(code), "-")
	if !slices.Contains(spoken, base) {
		base = spoken[0]
	}
	return voice{i18n.NewLocalizer(messages(), base)}
}

// plain fills a message's one blank as it is, for text that is not HTML.
func (v voice) plain(id, value string) string {
	return v.localizer.MustLocalize(&i18n.LocalizeConfig{MessageID: id, TemplateData: struct{ Value string }{value}})
}

func (v voice) say(id string) string { return v.plain(id, "") }

// sayWith fills a message's one blank, and returns Telegram HTML.
func (v voice) sayWith(id, value string) string { return v.plain(id, content.Escape(value)) }

func (v voice) describe(name command) string { return v.say("command_" + string(name)) }

// Menus returns the command menu in each language that the bot speaks.
func Menus() []bot.Menu {
	menus := make([]bot.Menu, len(spoken))
	for i, code := range spoken {
		if i > 0 {
			menus[i].Language = code
		}
		for _, name := range menu {
			menus[i].Commands = append(menus[i].Commands, bot.Command{Name: string(name), Description: voiceFor(code).describe(name)})
		}
	}
	return menus
}
