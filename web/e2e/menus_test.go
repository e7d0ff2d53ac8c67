package e2e

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestCommandMenusArePutBackWhenUpdatesGoOff(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	setByOtherProgram := func(language, command string) {
		fields := url.Values{"language_code": {language}, "commands": {`[{"command":"` + command + `","description":"Made up"}]`}}
		fetch(t, http.MethodGet, r.site.telegram.URL+"/bot"+r.bot.Token()+"/setMyCommands?"+fields.Encode(), nil).ok()
	}
	choose := func(mode string) { r.api.put(r.path("/update-mode"), object{"updates": mode}).ok() }
	healthy := func() bool { return decode[struct{ Healthy bool }](r.api.get(r.path("/diagnosis"))).Healthy }
	setByOtherProgram("", "order")
	setByOtherProgram("ru", "zakaz")
	theirs, theirsInRussian := r.bot.Commands(""), r.bot.Commands("ru")

	choose("poll")
	r.api.post(r.path("/menu"), nil).ok() // Publishing again must not save Sluice's own.
	require.NotEqual(t, theirs, r.bot.Commands(""))
	setByOtherProgram("ja", "newer")
	choose("off")
	require.Equal(t, theirs, r.bot.Commands(""))
	require.Equal(t, theirsInRussian, r.bot.Commands("ru"))
	require.Empty(t, r.bot.Commands("zh"))
	require.Equal(t, "newer", r.bot.Commands("ja")[0].Command)

	choose("poll")
	r.bot.Script(simulator.Rule{Method: "setMyCommands", Times: 1, Fault: simulator.Flood(60)})
	choose("off")
	require.False(t, healthy(), "the menu is not back yet")
	choose("off")
	require.True(t, healthy())
	require.Equal(t, theirs, r.bot.Commands(""))
}

func TestEarlierMenusOfANarrowerScopeOrALanguageGiveWayAndComeBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	const group = -50
	r.bot.SetAdmins(group, 1)
	earlier := []struct {
		scope, language string
		reader          simulator.Person
	}{
		{"all_private_chats", "", simulator.Person{ID: 1, Language: "ru"}},
		{"all_private_chats", "es", simulator.Person{ID: 1, Language: "es"}},
		{"default", "de", simulator.Person{ID: 2, GroupID: group, Language: "de"}},
		{"all_group_chats", "en", simulator.Person{ID: 2, GroupID: group, Language: "en"}},
		{"all_chat_administrators", "", simulator.Person{ID: 1, GroupID: group}},
	}
	for _, menu := range earlier {
		r.bot.SetCommands(simulator.Scope{Type: menu.scope}, menu.language, gotgbot.BotCommand{Command: menu.scope + menu.language, Description: "Made up"})
	}

	r.api.put(r.path("/update-mode"), object{"updates": "poll"}).ok()
	r.api.post(r.path("/menu"), nil).ok() // Publishing again must not forget what was saved.
	for _, menu := range earlier {
		require.Equal(t, "start", r.bot.Menu(menu.reader)[0].Command, menu)
	}
	r.api.put(r.path("/update-mode"), object{"updates": "off"}).ok()
	for _, menu := range earlier {
		require.Equal(t, menu.scope+menu.language, r.bot.Menu(menu.reader)[0].Command)
	}
}
