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

// languages lists the languages that have a message file. The first is the default.
var languages = []string{"en", "zh", "ja", "ru"}

var messages = sync.OnceValue(func() *i18n.Bundle {
	bundle := i18n.NewBundle(language.English)
	for _, code := range languages {
		if _, err := bundle.LoadMessageFileFS(messageFiles, "messages/"+code+".json"); err != nil {
			panic(err) // The files are embedded, and a test loads them.
		}
	}
	return bundle
})

// phrases are the bot's words in one language.
type phrases struct{ localizer *i18n.Localizer }

// phrasesFor goes by the base language alone. A matcher would speak Russian to
// readers of Ukrainian, Belarusian and Kazakh.
func phrasesFor(code string) phrases {
	base, _, _ := strings.Cut(strings.ToLower(code), "-")
	if !slices.Contains(languages, base) {
		base = languages[0]
	}
	return phrases{i18n.NewLocalizer(messages(), base)}
}

// plain fills a message's one blank as it is, for text that is not HTML.
func (p phrases) plain(id, value string) string {
	return p.localizer.MustLocalize(&i18n.LocalizeConfig{MessageID: id, TemplateData: struct{ Value string }{value}})
}

func (p phrases) say(id string) string { return p.plain(id, "") }

// sayWith fills a message's one blank, and returns Telegram HTML.
func (p phrases) sayWith(id, value string) string { return p.plain(id, content.Escape(value)) }

func (p phrases) describe(name command) string { return p.say("command_" + string(name)) }

// Menus returns the command menu in each language that the bot speaks.
func Menus() []bot.Menu {
	menus := make([]bot.Menu, len(languages))
	for i, code := range languages {
		if i > 0 {
			menus[i].Language = code
		}
		for _, name := range menu {
			menus[i].Commands = append(menus[i].Commands, bot.Command{Name: string(name), Description: phrasesFor(code).describe(name)})
		}
	}
	return menus
}
