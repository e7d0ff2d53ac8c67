package main

import (
	"context"
	"os"

	"example.com/sluice/web"
)

type doctorCommand struct {
	Live   bool       `and:"live" help:"Instead, send a few messages to a test account, delete them again, and print where Telegram's answers differ from what Sluice assumes."`
	Bot    int64      `and:"live" placeholder:"ID" help:"With --live: the bot, by the number in its page's address."`
	Chat   int64      `and:"live" placeholder:"ID" help:"With --live: the chat id of one of that bot's test accounts. Write a group's as --chat=-100123."`
	Config web.Config `embed:""`
}

func (doctorCommand) Help() string {
	return "Run it with the server's settings. It exits with 1 if a check fails."
}

func (c doctorCommand) Run(ctx context.Context) error {
	if c.Live {
		return web.LiveCheck{Config: c.Config, BotID: c.Bot, ChatID: c.Chat, Version: currentVersion()}.Run(ctx, os.Stdout, quietLog())
	}
	return web.Doctor(ctx, c.Config, os.Stdout, quietLog())
}
