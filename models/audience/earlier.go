package audience

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// A rule may ask who received or answered a broadcast of any bot, since a person has the same chat id in all of them.

// earlier is a broadcast that a rule asks about.
type earlier struct {
	ID, BotID       int64
	LaunchedAt      *time.Time
	Pruned, Sandbox bool
	// Cursor is the last of its bot's subscribers who was enqueued. It is nil unless more are to come.
	Cursor   *int64
	Audience Definition `gorm:"serializer:json"`
	SheetID  int64
	// rest finds those who are to come, if they are another bot's.
	rest *query
}

func readEarlier(tx *gorm.DB, ids ...int64) (map[int64]earlier, error) {
	byID := map[int64]earlier{}
	if len(ids) == 0 {
		return byID, nil
	}
	var rows []earlier
	err := tx.Raw(`
		SELECT id, bot_id, launched_at, pruned, sheet_id, audience, CASE WHEN status <> 'cancelled' THEN copy_cursor END AS cursor,
		       (SELECT sandbox FROM bots WHERE id = bot_id) AS sandbox
		FROM broadcasts WHERE id IN ?`, ids).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read earlier broadcasts: %w", err)
	}
	for _, row := range rows {
		byID[row.ID] = row
	}
	return byID, nil
}

// check refuses a broadcast whose records do not say what a rule asks.
func (e earlier) check(field string, r Rule) error {
	switch id := r.BroadcastID; {
	case id == 0:
		return models.Invalid(field, "A rule about an earlier broadcast needs that broadcast.")
	case e.ID == 0:
		return models.Invalid(field, "There is no broadcast %d.", id)
	case e.LaunchedAt == nil && r.readsAnswers():
		return models.Invalid(field, "Broadcast %d has not started, so nobody has answered it.", id)
	case e.LaunchedAt == nil:
		return models.Invalid(field, "Broadcast %d has not started, so there is no saying who receives it.", id)
	case e.forgets(r):
		return models.Invalid(field, "The deliveries of broadcast %d were pruned, so Sluice no longer knows who received it.", id)
	}
	return nil
}

// forgets reports whether retention has removed what a rule asks. Answers outlive it.
func (e earlier) forgets(r Rule) bool { return e.Pruned && r.readsCopies() }

// checkEarlierBroadcast is earlier.check for an actor, to whom a broadcast of a bot that they may not see does not exist.
func (v resolver) checkEarlierBroadcast(r Rule) error {
	id := r.BroadcastID
	found, err := readEarlier(v.tx, id)
	if err != nil {
		return err
	}
	if !v.actor.Bots.Contains(found[id].BotID) {
		delete(found, id)
	}
	if e := found[id]; e.Sandbox && e.BotID != v.botID {
		return models.Invalid(v.field, "Broadcast %d went to the sandbox's made-up people, whose chat ids say nothing of real ones.", id)
	}
	return found[id].check(v.field, r)
}

// requireEarlierKnown is for rules that have outlived the records that they ask about. Without those, "did not receive" would mean everyone.
func (q query) requireEarlierKnown() error {
	for _, rule := range q.definition.rules() {
		if !rule.asksAboutBroadcast() {
			continue
		}
		if err := q.earlier[rule.BroadcastID].check("audience", rule); err != nil {
			return err
		}
	}
	return nil
}

// readEarlierBroadcasts prepares the query for its rules about them. It may make a query for the audience of
// each, and so on. That ends, since a launched broadcast asks only about those that started before it.
func (q *query) readEarlierBroadcasts(tx *gorm.DB) (err error) {
	if q.earlier, err = readEarlier(tx, q.definition.broadcastsOf(Rule.asksAboutBroadcast)...); err != nil {
		return err
	}
	for _, id := range q.definition.broadcastsOf(Rule.readsCopies) {
		e := q.earlier[id]
		if e.BotID == q.botID || e.Cursor == nil {
			continue
		}
		e.Audience.SheetID = e.SheetID
		rest, err := newQuery(tx, e.BotID, e.Audience, nil)
		if err != nil {
			return err
		}
		rest.now, e.rest = *e.LaunchedAt, &rest
		q.earlier[id] = e
	}
	return nil
}

// joinRest adds awaitedColumn to a FROM clause of subscribers, s. It is NULL unless the other bot has yet to enqueue the chat.
func (e earlier) joinRest(from sql, size reading) sql {
	toCome := gorm.Expr(fmt.Sprintf(`bot_id = %d AND id > %d`, e.BotID, *e.Cursor))
	column := e.awaitedColumn()
	if size == manyChats {
		return gorm.Expr(`? LEFT JOIN (SELECT chat_id AS `+column+` FROM ? r) `+column+` ON `+column+` = s.chat_id`,
			from, e.rest.recipients(e.rest.fromSubscribed(toCome, size)))
	}
	// The other bot's subscribers are named s too, so the chat needs a name of its own.
	one := e.rest.recipients(e.rest.fromSubscribed(gorm.Expr(`? AND chat_id = `+column, toCome), size))
	return gorm.Expr(`? LEFT JOIN LATERAL (SELECT `+column+` FROM (SELECT s.chat_id AS `+column+`) chat, LATERAL ? r `+fence+`) `+column+` ON true`, from, one)
}

func (e earlier) awaitedColumn() string { return fmt.Sprintf("awaited_%d", e.ID) }

// AwaitsOtherBot reports whether a definition asks about another bot's broadcast that is still being enqueued.
// Until that ends, only an estimate can be made of who will get it.
func AwaitsOtherBot(tx *gorm.DB, botID int64, d Definition) (bool, error) {
	asked, err := readEarlier(tx, d.broadcastsOf(Rule.readsCopies)...)
	for _, e := range asked {
		if e.BotID != botID && e.Cursor != nil {
			return true, nil
		}
	}
	return false, err
}

func (r Rule) asksAboutBroadcast() bool { return r.BroadcastID != 0 }

// broadcastsOf are the broadcasts that some of the rules ask about.
func (d Definition) broadcastsOf(asks func(Rule) bool) (ids []int64) {
	for _, rule := range d.rules() {
		if asks(rule) && !slices.Contains(ids, rule.BroadcastID) {
			ids = append(ids, rule.BroadcastID)
		}
	}
	return ids
}

// How many of the latest broadcasts are offered for a rule.
const (
	ownEarlierListed   = 100
	otherEarlierListed = 25
)

// EarlierBroadcast is a broadcast that a rule can ask about.
type EarlierBroadcast struct {
	ID   int64
	Name string
	// OtherBot is the username of its bot, unless that is the rule's own.
	OtherBot string
	// One that is Pruned is there only for its answers.
	HasAnswers, Pruned bool
}

// EarlierBroadcasts returns the latest that a rule can ask about, newest first: the bot's own, then those of each other bot that the actor may see.
func (s *Store) EarlierBroadcasts(ctx context.Context, actor account.Actor, botID int64) (found []EarlierBroadcast, err error) {
	if err := actor.RequireOnBot(account.ReadAudiences, botID); err != nil {
		return nil, err
	}
	err = s.db.With(ctx).Raw(`
		SELECT b.*, CASE WHEN own THEN '' ELSE bots.username END AS other_bot
		FROM bots, LATERAL (SELECT bots.id = ? AS own) own, LATERAL (
			SELECT id, name, pruned, has_answers FROM broadcasts b, LATERAL (
				SELECT EXISTS (SELECT FROM content_versions WHERE broadcast_id = b.id AND jsonb_path_exists(body, '$.variants.*.buttons[*][*].answer')) AS has_answers) asked
			WHERE bot_id = bots.id AND launched_at IS NOT NULL AND (NOT pruned OR has_answers)
			ORDER BY id DESC LIMIT CASE WHEN own THEN ?::integer ELSE ?::integer END) b
		WHERE ? AND (own OR NOT bots.sandbox) ORDER BY own DESC, bots.id, b.id DESC`, botID, ownEarlierListed, otherEarlierListed, actor.Bots.Condition("bots.id")).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("list earlier broadcasts: %w", err)
	}
	return found, nil
}
