package bot_test

import (
	"context"
	"testing"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/sender/simulator"
)

var earlierMenu = []gotgbot.BotCommand{{Command: "order", Description: "Made up"}}

func (f fixture) choose(b bot.Bot, mode bot.UpdateMode) {
	f.t.Helper()
	must(f.SetUpdates(f.t.Context(), admin, b.ID, bot.UpdateChoice{Updates: mode}))(f.t)
}

// interrupted is a Telegram that lets something happen before menus are first read.
type interrupted struct {
	bot.Telegram
	meanwhile func()
}

func (i *interrupted) Menus(ctx context.Context, credentials bot.Credentials, slots []bot.MenuSlot) ([][]bot.Command, error) {
	if i.meanwhile != nil {
		i.meanwhile()
		i.meanwhile = nil
	}
	return i.Telegram.Menus(ctx, credentials, slots)
}

// chooseWhile has another process choose polling, and runs meanwhile once it has begun to publish the menus.
func (f fixture) chooseWhile(b bot.Bot, meanwhile func()) {
	f.t.Helper()
	f.config.Telegram = &interrupted{Telegram: f.config.Telegram, meanwhile: meanwhile}
	f.Store = bot.NewStore(f.db, f.config)
	f.choose(b, bot.UpdatesPoll)
}

func TestChoicesThatOverlapLoseNoEarlierMenu(t *testing.T) {
	f := setup(t)
	f.telegram.SetCommands(simulator.Scope{Type: "default"}, "", earlierMenu...)
	b := f.connect(bot.UpdatesOff)

	f.chooseWhile(b, func() { f.choose(b, bot.UpdatesPoll) })
	f.choose(b, bot.UpdatesOff)
	assert.Equal(t, earlierMenu, f.telegram.Commands(""), "after a double click")

	f.chooseWhile(b, func() { f.choose(b, bot.UpdatesOff) })
	assert.Equal(t, earlierMenu, f.telegram.Commands(""), "the updates were turned off last")
}

func TestEarlierMenusGiveWayThoughACallFails(t *testing.T) {
	f := setup(t)
	f.telegram.SetCommands(simulator.Scope{Type: "all_private_chats"}, "", earlierMenu...)
	f.telegram.SetCommands(simulator.Scope{Type: "default"}, "uz", earlierMenu...)
	f.telegram.Script(simulator.Rule{Method: "getMyCommands", Skip: 30, Times: 1, Fault: simulator.Flood(600)})
	b := f.connect(bot.UpdatesPoll)
	assert.Equal(t, "help", f.telegram.Menu(simulator.Person{ID: 1})[0].Command, "a long wait leaves only the menus of single languages")

	f.telegram.Script(
		simulator.Rule{Method: "getMyCommands", Skip: 30, Times: 1, Fault: simulator.Flood(1)},
		simulator.Rule{Method: "deleteMyCommands", Times: 1, Fault: simulator.BadGateway()},
	)
	require.NoError(t, f.PublishMenus(t.Context(), admin, b.ID))
	assert.Empty(t, f.telegram.Commands("uz"))

	f.choose(b, bot.UpdatesOff)
	assert.Equal(t, earlierMenu, f.telegram.Commands("uz"))
	assert.Equal(t, earlierMenu, f.telegram.Menu(simulator.Person{ID: 1}))
}
