package telegram

import (
	"context"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models/bot"
)

// menuReadsAtOnce lets a hundred menus be read in about a second.
const menuReadsAtOnce = 12

// menuScopes lacks the default scope, which a call names by leaving it out.
var menuScopes = map[bot.MenuScope]gotgbot.BotCommandScope{
	bot.ScopePrivateChats:   gotgbot.BotCommandScopeAllPrivateChats{},
	bot.ScopeGroups:         gotgbot.BotCommandScopeAllGroupChats{},
	bot.ScopeAdministrators: gotgbot.BotCommandScopeAllChatAdministrators{},
}

// Menus returns the commands in each slot. All reads pause once one has failed,
// since that may be a flood wait, and the next try makes those that are left.
func (c *Client) Menus(ctx context.Context, credentials bot.Credentials, slots []bot.MenuSlot) ([][]bot.Command, error) {
	shown, read := make([][]bot.Command, len(slots)), make([]bool, len(slots))
	err := Retry(ctx, func() error {
		reads, ctx := errgroup.WithContext(ctx)
		reads.SetLimit(menuReadsAtOnce)
		for i, slot := range slots {
			if read[i] {
				continue
			}
			reads.Go(func() (err error) {
				if err = ctx.Err(); err == nil {
					shown[i], err = c.readMenu(ctx, credentials, slot)
				}
				read[i] = err == nil
				return err
			})
		}
		return reads.Wait()
	})
	return shown, asBotError(err)
}

func (c *Client) readMenu(ctx context.Context, credentials bot.Credentials, slot bot.MenuSlot) ([]bot.Command, error) {
	shown, err := c.API(credentials).GetMyCommandsWithContext(ctx, &gotgbot.GetMyCommandsOpts{Scope: menuScopes[slot.Scope], LanguageCode: slot.Language})
	commands := make([]bot.Command, len(shown))
	for i, command := range shown {
		commands[i] = bot.Command{Name: command.Command, Description: command.Description}
	}
	return commands, err
}

// SetMenu publishes the commands for one slot, or removes its menu if there are none.
func (c *Client) SetMenu(ctx context.Context, credentials bot.Credentials, menu bot.Menu) error {
	api, scope := c.API(credentials), menuScopes[menu.Scope]
	commands := make([]gotgbot.BotCommand, len(menu.Commands))
	for i, command := range menu.Commands {
		commands[i] = gotgbot.BotCommand{Command: command.Name, Description: command.Description}
	}
	return asBotError(Retry(ctx, func() (err error) {
		if len(commands) == 0 {
			_, err = api.DeleteMyCommandsWithContext(ctx, &gotgbot.DeleteMyCommandsOpts{Scope: scope, LanguageCode: menu.Language})
		} else {
			_, err = api.SetMyCommandsWithContext(ctx, commands, &gotgbot.SetMyCommandsOpts{Scope: scope, LanguageCode: menu.Language})
		}
		return err
	}))
}
