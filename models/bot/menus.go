package bot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// publishTimeout leaves a request that connects a bot the time to answer, however slow Telegram is.
const publishTimeout = 15 * time.Second

// menuSwap is one slot's command menu: what Sluice published, and what was there before.
// Nothing is published in a slot that Sluice only cleared.
type menuSwap struct {
	Published []Command `json:"published"`
	Former    []Command `json:"former"`
}

// menuSwaps are a bot's swaps.
type menuSwaps map[MenuSlot]menuSwap

// asLeft reports whether a slot is as Sluice leaves it, given the commands that Sluice has for it now.
func (swaps menuSwaps) asLeft(slot MenuSlot, own, shown []Command) bool {
	return slices.Equal(shown, own) || len(shown) > 0 && slices.Equal(shown, swaps[slot].Published)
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

// ownMenus returns Sluice's commands for each slot that it has any for.
func (s *Store) ownMenus() map[MenuSlot][]Command {
	own := map[MenuSlot][]Command{}
	for _, menu := range s.config.Menus {
		own[menu.MenuSlot] = menu.Commands
	}
	return own
}

// publishMenus goes from the menus that matter most to the many that are seldom there, so that a failure costs the least.
func (s *Store) publishMenus(ctx context.Context, botID int64, credentials Credentials) error {
	own := s.ownMenus()
	var forEveryLanguage, forOneLanguage []MenuSlot
	for _, slot := range commonMenuSlots() {
		switch {
		case own[slot] != nil:
		case slot.Language == "":
			forEveryLanguage = append(forEveryLanguage, slot)
		default:
			forOneLanguage = append(forOneLanguage, slot)
		}
	}
	for _, slots := range [][]MenuSlot{slices.Collect(maps.Keys(own)), forEveryLanguage, forOneLanguage} {
		if err := s.swapMenus(ctx, botID, credentials, slots); err != nil {
			return err
		}
	}
	return nil
}

// swapMenus gives each slot Sluice's menu or, where it has none, clears it. It saves what all of them hold before it changes any.
func (s *Store) swapMenus(ctx context.Context, botID int64, credentials Credentials, slots []MenuSlot) error {
	shown, err := s.config.Telegram.Menus(ctx, credentials, slots)
	if err != nil {
		return telegramRefusal(err, i18n.T("Sluice could not save the present command menu: %s", err))
	}
	changes, err := s.saveMenus(ctx, botID, slots, shown)
	if err != nil {
		return err
	}
	for _, menu := range changes {
		if err := s.config.Telegram.SetMenu(ctx, credentials, menu); err != nil {
			return telegramRefusal(err, i18n.T("Sluice could not publish the command menu: %s", err))
		}
	}
	return nil
}

// saveMenus adds what the slots showed to the swaps, and returns the menus to set. It reads the swaps
// last and under a lock, since another request may have swapped the same slots, or turned the updates off.
func (s *Store) saveMenus(ctx context.Context, botID int64, slots []MenuSlot, shown [][]Command) (changes []Menu, err error) {
	own := s.ownMenus()
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		_, takesUpdates, err := models.ReadOne[int64](tx.Raw(`SELECT id FROM bots WHERE id = ? AND updates <> ? FOR NO KEY UPDATE`, botID, UpdatesOff))
		if err != nil || !takesUpdates {
			return err
		}
		swaps, err := readSwaps(tx, botID)
		if err != nil {
			return err
		}
		for i, slot := range slots {
			former := shown[i]
			if own[slot] == nil && len(former) == 0 {
				continue
			}
			if swaps.asLeft(slot, own[slot], former) {
				former = swaps[slot].Former
			}
			swaps[slot] = menuSwap{Published: own[slot], Former: former}
			changes = append(changes, Menu{MenuSlot: slot, Commands: own[slot]})
		}
		return storeSwaps(tx, botID, swaps)
	})
	return changes, err
}

// restoreMenus puts back what publishMenus replaced. If the updates were off already, it calls Telegram only
// to finish an earlier try. A menu that another program has set since is newer than the saved one, and stays.
func (s *Store) restoreMenus(ctx context.Context, was UpdateMode, credentials Credentials) error {
	swaps, err := readSwaps(s.db.With(ctx), credentials.BotID)
	if err != nil || was == UpdatesOff && len(swaps) == 0 {
		return err
	}
	own := s.ownMenus()
	slots := slices.AppendSeq(slices.Collect(maps.Keys(own)), maps.Keys(swaps))
	slices.SortFunc(slots, func(a, b MenuSlot) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Language, b.Language))
	})
	slots = slices.Compact(slots)
	shown, err := s.config.Telegram.Menus(ctx, credentials, slots)
	if err != nil {
		return err
	}
	for i, slot := range slots {
		if !swaps.asLeft(slot, own[slot], shown[i]) {
			continue
		}
		if err := s.config.Telegram.SetMenu(ctx, credentials, Menu{MenuSlot: slot, Commands: swaps[slot].Former}); err != nil {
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
		return
	}
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	_ = s.publishMenus(ctx, b.ID, credentials)
}
