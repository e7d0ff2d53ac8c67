package inbox

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

// MaxCounted is where counts stop, so that they cost the same at any size.
const MaxCounted = 1000

// The assignees of a Filter that are no user's id.
const (
	Mine   = "me"
	Nobody = "nobody"
)

// Order is the direction of a list. It goes by when a conversation began to wait, or
// was closed or reopened. Further messages do not move it, so a flood gains no place.
type Order string

// The orders.
const (
	Newest Order = "newest"
	Oldest Order = "oldest"
)

// Filter narrows the list of conversations. A zero part does not.
type Filter struct {
	BotID int64 `query:"bot_id"`
	State State `query:"state"`
	// Assignee is Mine, Nobody or a user's id.
	Assignee string `query:"assignee"`
	Unread   bool   `query:"unread"`
	Order    Order  `query:"order"`
}

// List returns a page of conversations, of one bot or of all that the actor may read.
func (s *Store) List(ctx context.Context, actor account.Actor, filter Filter, request models.PageRequest) (page models.Page[Conversation], err error) {
	tx := s.db.With(ctx)
	bots, err := readableBots(tx, actor, filter.BotID)
	if err != nil {
		return page, err
	}
	wanted, err := filter.condition(actor)
	if err != nil {
		return page, err
	}
	start, beyond, order := int64(math.MaxInt64), `place < ?`, ` ORDER BY place DESC`
	if filter.Order == Oldest {
		start, beyond, order = 0, `place > ?`, ` ORDER BY place`
	}
	return models.ReadPage(request, start, func(c Conversation) int64 { return c.Place }, func(after int64, limit int) (found []Conversation, err error) {
		// Each bot and state is one range of an index.
		rows := gorm.Expr(`
			SELECT c.* FROM bots b, unnest(?::text[]) AS asked (state), LATERAL (
				SELECT * FROM conversations WHERE bot_id = b.id AND state = asked.state AND ? AND `+beyond+order+` LIMIT ?) c
			WHERE ?`+order+` LIMIT ?`, models.Array(filter.states()), wanted, after, limit, bots.Condition("b.id"), limit)
		if err := tx.Raw(describedSQL+order, rows).Scan(&found).Error; err != nil {
			return nil, fmt.Errorf("list conversations: %w", err)
		}
		return found, nil
	})
}

// readableBots returns the bot that was asked for or, for zero, all that the actor may read.
func readableBots(tx *gorm.DB, actor account.Actor, botID int64) (account.BotSet, error) {
	if botID == 0 {
		return actor.PermittedBots(account.ReadInbox)
	}
	return account.OnlyBots(botID), bot.RequireAccess(tx, actor, account.ReadInbox, botID)
}

func (f Filter) states() []string {
	switch {
	// No closed one is unread, and to learn that from the table could take a walk through all the unread.
	case f.Unread && f.State == Closed:
		return []string{}
	case f.Unread:
		return []string{string(Open)}
	case f.State == "":
		return []string{string(Open), string(Closed)}
	}
	return []string{string(f.State)}
}

// assigneeSQL is as the index has it.
const assigneeSQL = `COALESCE(assignee_id, 0)`

// condition checks the filter, and gives its parts other than the bot and the state.
func (f Filter) condition(actor account.Actor) (condition clause.Expr, err error) {
	if f.State != "" && f.State != Open && f.State != Closed {
		return condition, models.Invalid("state", "The state must be open or closed.")
	}
	if f.Order != "" && f.Order != Newest && f.Order != Oldest {
		return condition, models.Invalid("order", "The order must be newest or oldest.")
	}
	condition = gorm.Expr(`true`)
	if f.Unread {
		condition = gorm.Expr(`unread`)
	}
	var userID int64
	switch f.Assignee {
	case "":
		return condition, nil
	case Nobody:
	case Mine:
		userID = ownID(actor)
	default:
		if userID, err = strconv.ParseInt(f.Assignee, 10, 64); err != nil || userID <= 0 {
			return condition, models.Invalid("assignee", `The assignee must be "me", "nobody" or a user's id.`)
		}
	}
	return gorm.Expr(`? AND `+assigneeSQL+` = ?`, condition, userID), nil
}

// ownID matches no assignee for a token without an owner.
func ownID(actor account.Actor) int64 {
	if actor.UserID == 0 {
		return -1
	}
	return actor.UserID
}

// Counts are numbers of open conversations. Each stops at MaxCounted.
type Counts struct {
	Open       int `json:"open"`
	Unread     int `json:"unread"`
	Mine       int `json:"mine"`
	Unassigned int `json:"unassigned"`
}

// Count counts the open conversations of one bot or, for zero, of all that the actor may read.
func (s *Store) Count(ctx context.Context, actor account.Actor, botID int64) (counts Counts, err error) {
	tx := s.db.With(ctx)
	bots, err := readableBots(tx, actor, botID)
	if err != nil {
		return counts, err
	}
	assignedTo := func(userID int64) clause.Expr { return gorm.Expr(`state = 'open' AND `+assigneeSQL+` = ?`, userID) }
	err = tx.Raw(`SELECT (?) AS open, (?) AS unread, (?) AS mine, (?) AS unassigned`,
		countOf(bots, gorm.Expr(`state = 'open'`)), countOf(bots, gorm.Expr(`unread`)),
		countOf(bots, assignedTo(ownID(actor))), countOf(bots, assignedTo(0))).Scan(&counts).Error
	if err != nil {
		return counts, fmt.Errorf("count conversations: %w", err)
	}
	return counts, nil
}

// UnreadCount is Count's Unread for all bots, in one short statement.
func (s *Store) UnreadCount(ctx context.Context, actor account.Actor) (count int, err error) {
	bots, err := actor.PermittedBots(account.ReadInbox)
	if err != nil {
		return 0, err
	}
	if err := s.db.With(ctx).Raw(`?`, countOf(bots, gorm.Expr(`unread`))).Scan(&count).Error; err != nil {
		return 0, fmt.Errorf("count unread conversations: %w", err)
	}
	return count, nil
}

// countOf asks for an order so that the planner takes an index, and does not scan in the hope of early matches.
func countOf(bots account.BotSet, condition clause.Expr) clause.Expr {
	most := strconv.Itoa(MaxCounted)
	return gorm.Expr(`
		SELECT count(*) FROM (
			SELECT FROM bots b, LATERAL (SELECT FROM conversations WHERE bot_id = b.id AND ? ORDER BY place LIMIT `+most+`) c
			WHERE ? LIMIT `+most+`) counted`, condition, bots.Condition("b.id"))
}
