package subscriber

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// Changed is a chat in the list of changes: a Subscriber, or a Departure.
type Changed interface{ date() time.Time }

func (s Subscriber) date() time.Time { return s.UpdatedAt }

// ChangedPage is a part of that list.
type ChangedPage struct {
	models.Page[Changed]
	MissingErasures *MissingErasures `json:"missing_erasures,omitempty"`
}

// MissingErasures tells a script that it has asked for more than is kept.
type MissingErasures struct {
	Before  time.Time `json:"before"`
	Message i18n.Text `json:"message"`
}

// ListChanged lists the chats that have changed after the filter's UpdatedSince, the earliest change first.
// A chat that changes again moves to the end, so paging passes over none.
func (s *Store) ListChanged(ctx context.Context, actor account.Actor, botID int64, filter Filter, request models.PageRequest) (page ChangedPage, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ListSubscribers, botID); err != nil {
		return page, err
	}
	c, err := filter.check(s.db.With(ctx), botID)
	if err != nil {
		return page, err
	}
	latest, err := s.awaitDated(ctx, botID)
	if err != nil {
		return page, err
	}
	err = s.readList(ctx, botID, filter, func(tx *gorm.DB) error {
		// With a second snapshot, a subscriber could show a date that is later than a change which the page lacks.
		if err := tx.Exec(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`).Error; err != nil {
			return fmt.Errorf("take a snapshot: %w", err)
		}
		since := c.since.UnixMicro()
		page.Page, err = models.ReadPage(request, since, func(chat Changed) int64 { return chat.date().UnixMicro() }, func(after int64, limit int) ([]Changed, error) {
			return s.readChanged(tx, c, time.UnixMicro(min(max(after, since), latest.UnixMicro())), latest, limit)
		})
		if err != nil {
			return err
		}
		page.MissingErasures, err = missingErasures(tx, c.since)
		return err
	})
	// An id that was sealed under a lost secret key names nobody.
	page.Items = slices.DeleteFunc(page.Items, func(chat Changed) bool {
		departure, departed := chat.(Departure)
		return departed && departure.ChatID == 0
	})
	return page, err
}

func missingErasures(tx *gorm.DB, since time.Time) (*MissingErasures, error) {
	now, err := models.Now(tx)
	if before := now.Add(-erasuresListedFor); err == nil && since.Before(before) {
		return &MissingErasures{Before: before, Message: i18n.T(
			"An erasure is listed for 30 days, so earlier ones are missing here. Read the whole list, and drop each chat that it no longer has.")}, nil
	}
	return nil, err
}

// changedRow is a subscriber's id, an erased chat's sealed id, or a group's move.
type changedRow struct {
	UpdatedAt                          time.Time
	SubscriberID, OldChatID, NewChatID int64
	SealedChatID                       []byte
}

func (s *Store) readChanged(tx *gorm.DB, c criteria, after, latest time.Time, limit int) ([]Changed, error) {
	if err := preferIndexes(tx); err != nil {
		return nil, err
	}
	// Each index is in the order that is needed. A sort would read every change, for each page.
	if err := tx.Exec(`SET LOCAL enable_sort = off`).Error; err != nil {
		return nil, fmt.Errorf("set planner options: %w", err)
	}
	// IS TRUE hides the test from the planner, which then has only the index by change to choose.
	part := func(table, number, columns string, test clause.Expr) clause.Expr {
		return gorm.Expr(`(
			SELECT `+number+` AS number, `+columns+` FROM `+table+` s
			WHERE s.changed_in = c.began_at AND s.bot_id + 0 = c.bot_id
				AND `+number+` > c.last_number - (extract(epoch FROM c.last_at - ?::timestamptz) * 1000000)::bigint AND (?) IS TRUE
			ORDER BY 1 LIMIT ?)`, after, test, limit)
	}
	erased, moved := c.departureTests(s.chatKey)
	var rows []changedRow
	err := tx.Raw(`
		SELECT `+dateSQL("chat.number")+` AS updated_at, chat.* FROM subscriber_changes c,
			LATERAL (? UNION ALL ? UNION ALL ?) chat (number, subscriber_id, sealed_chat_id, old_chat_id, new_chat_id)
		WHERE c.bot_id = ? AND c.last_at > ? AND c.last_at <= ? ORDER BY c.last_at, chat.number LIMIT ?`,
		part("subscribers", numberSQL, `id, NULL::bytea, 0::bigint, 0::bigint`, c.test()),
		part("erased_chats", "s.change_number", `0, sealed_chat_id, 0, 0`, erased),
		part("chat_moves", "s.change_number", `0, NULL, old_chat_id, new_chat_id`, moved),
		c.botID, after, latest, limit).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("list the chats that changed: %w", err)
	}
	return s.describeChanged(tx, rows)
}

func (s *Store) describeChanged(tx *gorm.DB, rows []changedRow) ([]Changed, error) {
	ids := make([]int64, len(rows))
	for i, r := range rows {
		ids[i] = r.SubscriberID
	}
	subscribers, err := Read(tx, `SELECT * FROM subscribers WHERE id = ANY(?::bigint[])`, models.Array(ids))
	if err != nil {
		return nil, err
	}
	byID := make(map[int64]Subscriber, len(subscribers))
	for _, subscriber := range subscribers {
		byID[subscriber.ID] = subscriber
	}
	changed := make([]Changed, len(rows))
	for i, r := range rows {
		switch {
		case r.SubscriberID != 0:
			changed[i] = byID[r.SubscriberID]
		case r.OldChatID != 0:
			changed[i] = Departure{ChatID: r.OldChatID, Status: DepartureMoved, MovedTo: r.NewChatID, UpdatedAt: r.UpdatedAt}
		default:
			changed[i] = Departure{ChatID: s.chatKey.Open(r.SealedChatID), Status: DepartureErased, UpdatedAt: r.UpdatedAt}
		}
	}
	return changed, nil
}
