package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/sender/livecheck"
	"example.com/sluice/sender/telegram"
)

// LiveCheck holds Telegram's answers against what Sluice assumes, in a test account's chat.
type LiveCheck struct {
	Config        Config
	BotID, ChatID int64
	// Version is Sluice's own, for the report.
	Version string
}

// Run writes a report that names no token, bot or chat. It fails if an answer differs.
func (c LiveCheck) Run(ctx context.Context, out io.Writer, log *slog.Logger) error {
	config, err := c.Config.checked()
	if err != nil {
		return err
	}
	if err := config.Storage.RequireData(); err != nil {
		return err
	}
	if config.SecretKey, err = config.Storage.existingKey(config.SecretKey); err != nil {
		return err
	}
	return config.Storage.Open(ctx, log, func(db *models.DB) error {
		check, err := c.prepare(ctx, db, config)
		if err != nil {
			return err
		}
		d := &doctor{out: out}
		check.Report = func(finding livecheck.Finding) {
			if finding.Difference == "" {
				d.pass("assumed", finding.Assumption+".")
			} else {
				d.failures++
				d.say("DIFF", "assumed", finding.Assumption+". "+finding.Difference)
			}
		}
		fmt.Fprintf(out, "Sluice %s, against %s, in %s.\n", c.Version, describeTelegram(check.Client), describeChat(c.ChatID))
		if err := check.Run(ctx); err != nil {
			return fmt.Errorf("the check did not finish: %w", err)
		}
		if d.failures > 0 {
			return fmt.Errorf("answers that differ from what Sluice assumes: %d. Please put these lines into a bug report; they hold no token and no chat id", d.failures)
		}
		_, err = fmt.Fprintln(out, "Every answer was as Sluice assumes.")
		return err
	})
}

// prepare refuses whatever could write to anyone but a test account of the live installation.
func (c LiveCheck) prepare(ctx context.Context, db *models.DB, config Config) (check livecheck.Check, err error) {
	schema, err := models.ReadSchema(db.With(ctx))
	if err := errors.Join(err, schema.RefuseNewer()); err != nil {
		return check, err
	}
	if schema.Stored < schema.Known {
		return check, errors.New("the database is not migrated yet: start `sluice serve` once")
	}
	if err := config.Storage.refuseStandby(ctx, db); err != nil {
		return check, err
	}

	client := newClient(db, config, nil)
	bots := newBots(db, config, client)
	b, err := bots.Get(ctx, account.Shell(), c.BotID)
	if err != nil {
		return check, fmt.Errorf("--bot takes the number in the address of the bot's page: %w", err)
	}
	if b.Sandbox {
		return check, errors.New("--bot names the sandbox's bot, which never meets Telegram")
	}
	testAccounts, err := bots.TestAccounts(ctx, account.Shell(), b.ID)
	if err != nil {
		return check, err
	}
	if !slices.ContainsFunc(testAccounts, func(chat bot.Chat) bool { return chat.ChatID == c.ChatID }) {
		return check, errors.New("--chat is not a test account of that bot: add it on the bot's page first")
	}
	credentials, err := bots.Credentials(ctx, b.ID)
	return livecheck.Check{Client: client, Lanes: lane.NewStore(db), Credentials: credentials, BotID: b.ID, ChatID: c.ChatID}, err
}

// describeTelegram gives no address, which could name the team or hold a password.
func describeTelegram(client *telegram.Client) string {
	if client.IsOfficial() {
		return "Telegram's own Bot API server"
	}
	return "another Bot API server or a proxy"
}

func describeChat(chatID int64) string {
	if chatID < 0 {
		return "a group or channel"
	}
	return "a private chat"
}
