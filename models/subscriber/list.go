package subscriber

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
)

// List lists a bot's subscribers, newest first.
//
// A script may walk the list, and then ask what has changed since the latest UpdatedAt that it saw. So no page
// shows a later one than there was at the first, or the script would miss a change on a page that it had passed.
func (s *Store) List(ctx context.Context, actor account.Actor, botID int64, filter Filter, request models.PageRequest) (page models.Page[Subscriber], err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ListSubscribers, botID); err != nil {
		return page, err
	}
	var latest time.Time
	if request.After, latest, err = s.continueWalk(ctx, botID, request.After); err != nil {
		return page, err
	}
	err = s.readList(ctx, botID, filter, func(tx *gorm.DB) error {
		page, err = models.ReadPage(request, math.MaxInt64, func(row Subscriber) int64 { return row.ID }, func(after int64, limit int) ([]Subscriber, error) {
			rows, err := filter.rows(tx, botID, after)
			if err != nil {
				return nil, err
			}
			return Read(tx, `? LIMIT ?`, rows, limit)
		})
		return err
	})
	if err != nil {
		return page, err
	}
	for i, subscriber := range page.Items {
		if subscriber.UpdatedAt.After(latest) {
			page.Items[i].UpdatedAt = latest
		}
	}
	if page.Next != "" {
		page.Next += walkSeparator + strconv.FormatInt(latest.UnixMicro(), 10)
	}
	return page, nil
}

// readList runs a transaction that reads a page. With rules it waits for its turn.
func (s *Store) readList(ctx context.Context, botID int64, filter Filter, read func(tx *gorm.DB) error) error {
	if filter.Meets == nil {
		return s.db.Tx(ctx, read)
	}
	line, err := BotScanLine(s.db.With(ctx), botID)
	if err != nil {
		return err
	}
	_, err = heavy.Do(ctx, line, func(ctx context.Context) (struct{}, error) { return struct{}{}, s.db.Tx(ctx, read) })
	return err
}

// walkSeparator parts the two halves of a page's Next: the last id, and the bot's latest change when the walk began.
const walkSeparator = "-"

// continueWalk takes an After apart, or begins a walk. It leaves a bad one whole, for ReadPage to refuse.
func (s *Store) continueWalk(ctx context.Context, botID int64, after string) (afterID string, latest time.Time, err error) {
	afterID, date, _ := strings.Cut(after, walkSeparator)
	if micros, err := strconv.ParseInt(date, 10, 64); err == nil && afterID != "" && micros > 0 {
		return afterID, time.UnixMicro(micros), nil
	}
	latest, err = s.awaitDated(ctx, botID)
	return after, latest, err
}

// CommonAttributes names the attributes that the subscribers of a filter have, the most used first.
func (s *Store) CommonAttributes(ctx context.Context, actor account.Actor, botID int64, filter Filter, limit int) ([]string, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ListSubscribers, botID); err != nil {
		return nil, err
	}
	return heavy.Share(ctx, heavy.Exports, heavy.KeyOf("common attributes", botID, filter, limit), func(ctx context.Context) ([]string, error) {
		return s.commonAttributes(ctx, botID, filter, limit)
	})
}

func (s *Store) commonAttributes(ctx context.Context, botID int64, filter Filter, limit int) (names []string, err error) {
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		rows, err := filter.rows(tx, botID, math.MaxInt64)
		if err != nil {
			return err
		}
		return tx.Raw(`
			SELECT name FROM (SELECT jsonb_object_keys(s.attributes) AS name FROM (?) s WHERE s.attributes <> '{}') used
			GROUP BY name ORDER BY count(*) DESC, name LIMIT ?`, rows, limit).Scan(&names).Error
	})
	if err != nil {
		return nil, fmt.Errorf("list the attributes to export: %w", err)
	}
	return names, nil
}
