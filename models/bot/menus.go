package bot

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// menuSwap is one language's command menu: what Sluice published, and what was there before.
type menuSwap struct {
	Published []Command `json:"published"`
	Former    []Command `json:"former"`
}

// menuSwaps are a bot's swaps, by language.
type menuSwaps map[string]menuSwap

// own reports whether the commands that Telegram shows for menu's language are Sluice's.
func (swaps menuSwaps) own(menu Menu, shown []Command) bool {
	return len(shown) > 0 && (slices.Equal(shown, menu.Commands) || slices.Equal(shown, swaps[menu.Language].Published))
}

func readSwaps(tx *gorm.DB, botID int64) (menuSwaps, error) {
	type botRow struct {
		SwappedMenus menuSwaps `gorm:"serializer:json"`
	}
	row, _, err := models.ReadOne[botRow](tx.Table("bots").Select("swapped_menus").Where("id = ?", botID))
	if err != nil {
		return nil, fmt.Errorf("read the saved menus of bot %d: %w", botID, err)
	}
	return row.SwappedMenus, nil
}

func storeSwaps(tx *gorm.DB, botID int64, swaps menuSwaps) error {
	if err := tx.Table("bots").Where("id = ?", botID).Update("swapped_menus", models.JSON(swaps)).Error; err != nil {
		return fmt.Errorf("save the menus of bot %d: %w", botID, err)
	}
	return nil
}

// PublishMenus sets the bot's command menu in Telegram to Sluice's commands.
func (s *Store) PublishMenus(ctx context.Context, actor account.Actor, id int64) error {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return err
	}
	b, credentials, err := s.findWithCredentials(ctx, id)
	if err != nil {
		return err
	}
	if b.Updates == UpdatesOff {
		return models.Conflict("Updates are off, so the command menu of %s belongs to the program that answers it.", b.Handle())
	}
	if err := s.publishMenus(ctx, id, credentials); err != nil {
		return err
	}
	return account.Audit(s.db.With(ctx), actor, account.Deed{Action: "bot.publish_menu", Summary: i18n.T("Published the command menu of %s", b.Handle()), BotID: id})
}

// publishMenus saves the present menus of every language before it overwrites any.
func (s *Store) publishMenus(ctx context.Context, botID int64, credentials Credentials) error {
	swaps, err := readSwaps(s.db.With(ctx), botID)
	if err != nil {
		return err
	}
	for _, menu := range s.config.Menus {
		shown, err := s.config.Telegram.Commands(ctx, credentials, menu.Language)
		if err != nil {
			return telegramRefusal(err, i18n.T("Sluice could not save the present command menu: %s", err))
		}
		if swaps.own(menu, shown) {
			shown = swaps[menu.Language].Former
		}
		swaps[menu.Language] = menuSwap{Published: menu.Commands, Former: shown}
	}
	if err := storeSwaps(s.db.With(ctx), botID, swaps); err != nil {
		return err
	}
	for _, menu := range s.config.Menus {
		if err := s.config.Telegram.SetMenu(ctx, credentials, menu); err != nil {
			return telegramRefusal(err, i18n.T("Sluice could not publish the command menu: %s", err))
		}
	}
	return nil
}

// restoreMenus puts back what publishMenus replaced. If the updates were off already, it calls Telegram only
// to finish an earlier try. A menu that another program has set since is newer than the saved one, and stays.
func (s *Store) restoreMenus(ctx context.Context, was UpdateMode, credentials Credentials) error {
	swaps, err := readSwaps(s.db.With(ctx), credentials.BotID)
	if err != nil || was == UpdatesOff && len(swaps) == 0 {
		return err
	}
	for _, menu := range s.config.Menus {
		shown, err := s.config.Telegram.Commands(ctx, credentials, menu.Language)
		if err == nil && swaps.own(menu, shown) {
			err = s.config.Telegram.SetMenu(ctx, credentials, Menu{Language: menu.Language, Commands: swaps[menu.Language].Former})
		}
		if err != nil {
			return err
		}
	}
	return storeSwaps(s.db.With(ctx), credentials.BotID, menuSwaps{})
}

// syncMenus makes the menus match a mode that has just been stored.
// Commands work without them, so a failure undoes nothing: PublishMenus, or
// saving the mode again, tries anew, and Diagnose tells of a menu not put back.
func (s *Store) syncMenus(ctx context.Context, b Bot, was UpdateMode) {
	credentials, err := s.Credentials(ctx, b.ID)
	if err != nil {
		return
	}
	if b.Updates == UpdatesOff {
		_ = s.restoreMenus(ctx, was, credentials)
	} else {
		_ = s.publishMenus(ctx, b.ID, credentials)
	}
}
