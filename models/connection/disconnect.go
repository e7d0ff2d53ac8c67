package connection

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
)

// Unfinished is the work that disconnecting a bot would end.
type Unfinished struct {
	// Broadcasts are the names of those that are scheduled or under way.
	Broadcasts []string `gorm:"serializer:json"`
	// Imports counts the unfinished ones of subscribers, and AlertRules those that go through the bot.
	Imports, AlertRules int64
}

// Facts are what a disconnection depends on.
func (u Unfinished) Facts() models.Facts {
	return models.Facts{
		models.LongFact(i18n.T("its unfinished broadcasts"), strings.Join(u.Broadcasts, "\n")),
		models.NumberFact(i18n.T("its unfinished imports"), u.Imports),
	}
}

// Unfinished tells an admin what disconnecting a bot would end.
func (s *Store) Unfinished(ctx context.Context, actor account.Actor, id int64) (Unfinished, error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Unfinished{}, err
	}
	return readUnfinished(s.db.With(ctx), id)
}

func readUnfinished(tx *gorm.DB, botID int64) (unfinished Unfinished, err error) {
	err = tx.Raw(`
		SELECT (SELECT COALESCE(jsonb_agg(name ORDER BY id), '[]') FROM broadcasts WHERE bot_id = b.id AND `+bot.UnfinishedBroadcast+`) AS broadcasts,
		       (SELECT count(*) FROM imports WHERE bot_id = b.id AND mode <> 'opt_out' AND finished_at IS NULL) AS imports,
		       (SELECT count(*) FROM alert_rules WHERE via_bot_id = b.id) AS alert_rules
		FROM bots b WHERE id = ?`, botID).Scan(&unfinished).Error
	if err != nil {
		return unfinished, fmt.Errorf("look for the work of bot %d: %w", botID, err)
	}
	return unfinished, nil
}

// Disconnect forgets a bot's token and ends its unfinished work. Its history,
// subscribers and settings stay. It needs nothing from Telegram, and says in
// leftBehind what it could not undo there. Doing it twice is harmless.
// It calls Telegram once it has let go of the lane, so call it outside any transaction.
func (s *Store) Disconnect(ctx context.Context, actor account.Actor, id int64) (b bot.Bot, leftBehind i18n.Text, err error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return bot.Bot{}, i18n.Text{}, err
	}
	// A browser that gives up must not leave the token forgotten and the webhook in place.
	ctx = context.WithoutCancel(ctx)
	var was bot.Bot
	var cleanup bot.TelegramCleanup
	err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		if was, err = bot.Lock(tx, id); err != nil {
			return err
		}
		if err := actor.Seen.Require(was.Facts()); err != nil || was.Disconnected() {
			return err
		}
		// A standby does not know yet which copies are unsent, so it cannot cancel them.
		if err := installation.RequireLive(tx); err != nil {
			return err
		}
		unfinished, err := readUnfinished(tx, id)
		if err := cmp.Or(err, actor.Seen.Require(unfinished.Facts())); err != nil {
			return err
		}
		if err := WindUp(tx, actor, id); err != nil {
			return err
		}
		b, cleanup, err = s.bots.MarkDisconnected(models.Within(tx), actor, id)
		return err
	})
	if err != nil || was.Disconnected() {
		return was, i18n.Text{}, err
	}
	return b, s.bots.CleanUpTelegram(ctx, cleanup), nil
}
