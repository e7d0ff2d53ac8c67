package subscriber

import (
	"context"
	"fmt"
	"math"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
)

// List lists a bot's subscribers, newest first.
func (s *Store) List(ctx context.Context, actor account.Actor, botID int64, filter Filter, request models.PageRequest) (page models.Page[Subscriber], err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ListSubscribers, botID); err != nil {
		return page, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		page, err = models.ReadPage(request, math.MaxInt64, func(row Subscriber) int64 { return row.ID }, func(after int64, limit int) ([]Subscriber, error) {
			rows, err := filter.rows(tx, botID, after)
			if err != nil {
				return nil, err
			}
			return Read(tx, `? LIMIT ?`, rows, limit)
		})
		return err
	})
	return page, err
}

// ExportList is List for a download, whose first page is audited.
func (s *Store) ExportList(ctx context.Context, actor account.Actor, botID int64, filter Filter, request models.PageRequest) (models.Page[Subscriber], error) {
	page, err := s.List(ctx, actor, botID, filter, request)
	if err != nil || request.After != "" {
		return page, err
	}
	return page, account.Audit(s.db.With(ctx), actor, account.Deed{Action: "subscriber.export_list", Summary: i18n.T("Exported a list of subscribers"), BotID: botID})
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
