package main

import (
	"context"
	"errors"
	"os"
	"strconv"

	"github.com/alecthomas/kong"

	"example.com/sluice/web"
)

type doctorCommand struct {
	Live   bool       `and:"live" help:"Instead, send a few messages to a test account, delete them again, and print where Telegram's answers differ from what Sluice assumes."`
	Bot    int64      `and:"live" placeholder:"ID" help:"With --live: the bot, by the number in its page's address."`
	Chat   chatID     `and:"live" placeholder:"ID" help:"With --live: the chat id of one of that bot's test accounts."`
	Config web.Config `embed:""`
}

// chatID lets a group's id follow its flag after a space, where kong would take the minus for another flag.
type chatID int64

// Decode is kong.MapperValue.
func (id *chatID) Decode(ctx *kong.DecodeContext) error {
	parsed, err := strconv.ParseInt(ctx.Scan.Pop().String(), 10, 64)
	if err != nil {
		return errors.New("expected a chat id, such as 123456789 or -1001234567890")
	}
	*id = chatID(parsed)
	return nil
}

func (doctorCommand) Help() string {
	return "Run it with the server's settings. It exits with 1 if a check fails."
}

func (c doctorCommand) Run(ctx context.Context) error {
	if c.Live {
		return web.LiveCheck{Config: c.Config, BotID: c.Bot, ChatID: int64(c.Chat), Version: currentVersion()}.Run(ctx, os.Stdout, quietLog())
	}
	return web.Doctor(ctx, c.Config, os.Stdout, quietLog())
}
