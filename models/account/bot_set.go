package account

import (
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// BotSet is the bots that an actor has access to. The zero value has none.
type BotSet struct {
	all bool
	ids []int64
}

// AllBots is every bot, those connected later too.
func AllBots() BotSet { return BotSet{all: true} }

// OnlyBots is the bots with these ids.
func OnlyBots(ids ...int64) BotSet {
	return BotSet{ids: slices.Compact(slices.Sorted(slices.Values(ids)))}
}

// Contains reports whether the bot is in the set.
func (s BotSet) Contains(botID int64) bool { return s.all || slices.Contains(s.ids, botID) }

// Single returns the bot of a set that is confined to exactly one, and otherwise zero and false.
func (s BotSet) Single() (botID int64, ok bool) {
	if len(s.ids) != 1 {
		return 0, false
	}
	return s.ids[0], true
}

// Condition is the SQL that holds where column, such as "b.bot_id", names a bot of the set.
// Pass it to Where, or as the argument for a "?" of a raw query.
func (s BotSet) Condition(column string) clause.Expression {
	switch {
	case s.all:
		return gorm.Expr("TRUE")
	case len(s.ids) == 0:
		return gorm.Expr("FALSE")
	}
	return gorm.Expr("? IN ?", clause.Column{Name: column}, s.ids)
}
