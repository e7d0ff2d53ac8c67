package subscriber

import (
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

// ExportList is List for a download, whose first page is audited.
func (s *Store) ExportList(ctx context.Context, actor account.Actor, botID int64, filter Filter, request models.PageRequest) (models.Page[Subscriber], error) {
	page, err := s.List(ctx, actor, botID, filter, request)
	if err == nil {
		err = markWithoutOptOut(s.db.With(ctx), page.Items)
	}
	if err == nil {
		err = readJoined(s.db.With(ctx), page.Items)
	}
	if err != nil || request.After != "" {
		return page, err
	}
	return page, account.Audit(s.db.With(ctx), actor, account.Deed{Action: "subscriber.export_list", Summary: i18n.T("Exported a list of subscribers"), BotID: botID})
}

// markWithoutOptOut keeps an import of the export from making an opt-out of those who have made none: they
// never subscribed, or lost their last topic to a mirror or an undo.
// One whom a script removed stays unsubscribed, since an empty PUT was once the way to pass on a /stop.
func markWithoutOptOut(tx *gorm.DB, page []Subscriber) error {
	unsubscribed := map[int64]*Subscriber{}
	for i := range page {
		if page[i].Status == StatusUnsubscribed {
			unsubscribed[page[i].ID] = &page[i]
		}
	}
	if len(unsubscribed) == 0 {
		return nil
	}
	var passed []row
	err := tx.Raw(`
		SELECT id, choices FROM subscribers s WHERE id = ANY(ARRAY(SELECT unnest(?::bigint[])))
			AND (`+statusDetailSQL+` = ?
				OR (SELECT `+TakenByImportSQL+` FROM subscriber_events e WHERE subscriber_id = s.id AND kind = 'unsubscribed' ORDER BY e.id DESC LIMIT 1))`,
		models.Array(slices.Collect(maps.Keys(unsubscribed))), StatusNeverSubscribed).Scan(&passed).Error
	if err != nil {
		return fmt.Errorf("read who is unsubscribed without an opt-out: %w", err)
	}
	for _, r := range passed {
		switch s := unsubscribed[r.ID]; {
		case r.Choices.anyOptOut():
		case s.StatusDetail == StatusNeverSubscribed:
			s.Status = StatusNeverSubscribed
		default:
			s.Status = StatusRemovedByImport
		}
	}
	return nil
}

// readJoined gives a page of the list's export its dates of joining.
func readJoined(tx *gorm.DB, page []Subscriber) error {
	ids, byID := make([]int64, len(page)), make(map[int64]*Subscriber, len(page))
	for i := range page {
		ids[i], byID[page[i].ID], page[i].Joined = page[i].ID, &page[i], map[string]time.Time{}
	}
	rows, err := tx.Raw(`
		SELECT s.id, (SELECT key FROM topics WHERE id = topic), (SELECT `+JoinedSQL+` FROM subscriptions m WHERE topic_id = topic AND subscriber_id = s.id)
		FROM subscribers s, unnest(topic_ids) topic WHERE s.id = ANY(ARRAY(SELECT unnest(?::bigint[])))`, models.Array(ids)).Rows()
	if err != nil {
		return fmt.Errorf("read when subscribers joined: %w", err)
	}
	defer func() { _ = rows.Close() }() // Err has reported any failure.
	for rows.Next() {
		var (
			id  int64
			key string
			at  time.Time
		)
		if err := rows.Scan(&id, &key, &at); err != nil {
			return fmt.Errorf("read when subscribers joined: %w", err)
		}
		byID[id].Joined[key] = at
	}
	return rows.Err()
}
