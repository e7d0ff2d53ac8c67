package broadcast

import (
	"context"
	"math"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

const maxLive = 100

// Filter.Status accepts these too, though they are not statuses: a corrected broadcast may be running or completed.
const (
	FilterCorrected outbox.BroadcastStatus = "corrected"
	FilterRecalled  outbox.BroadcastStatus = "recalled"
)

// Filter narrows the list of broadcasts. Zero fields narrow nothing.
type Filter struct {
	// Search is part of a name, in any case.
	Search string `query:"search"`
	// Status may also be FilterCorrected or FilterRecalled.
	Status outbox.BroadcastStatus `query:"status"`
	BotID  int64                  `query:"bot_id"`
	// AwaitingApproval keeps those whose request for approval is open.
	AwaitingApproval bool `query:"awaiting_approval"`
}

// List returns a page of broadcasts, newest first.
func (s *Store) List(ctx context.Context, actor account.Actor, filter Filter, page models.PageRequest) (models.Page[Broadcast], error) {
	permitted, err := actor.PermittedBots(account.ReadReports)
	if err != nil {
		return models.Page[Broadcast]{}, err
	}
	search, err := models.OptionalText("search", i18n.T("search"), filter.Search, maxNameLength)
	if err != nil {
		return models.Page[Broadcast]{}, err
	}
	if known := append(outbox.BroadcastStatuses(), FilterCorrected, FilterRecalled); filter.Status != "" && !slices.Contains(known, filter.Status) {
		return models.Page[Broadcast]{}, models.Invalid("status", "The status must be one of %v.", known)
	}
	tx := s.db.With(ctx)
	query := selectBroadcasts(tx).Where(permitted.Condition("bot_id")).Where("strpos(lower(name), lower(?)) > 0", search)
	if filter.BotID != 0 {
		query = query.Where("bot_id = ?", filter.BotID)
	}
	switch filter.Status {
	case "":
	case FilterCorrected:
		query = query.Where("corrected_version > 0")
	case FilterRecalled:
		query = query.Where("recalled")
	default:
		query = query.Where("CASE WHEN status = 'running' AND copy_cursor IS NOT NULL THEN 'preparing' ELSE status END = ?", filter.Status)
	}
	if filter.AwaitingApproval {
		query = query.Where("id IN (SELECT broadcast_id FROM approvals WHERE approved_at IS NULL)")
	}
	return models.ReadPage(page, math.MaxInt64, func(b Broadcast) int64 { return b.ID }, func(before int64, limit int) ([]Broadcast, error) {
		return read(tx, query.Where("id < ?", before).Order("id DESC").Limit(limit))
	})
}

// Live returns the progress of the broadcasts that are launched and have not
// ended, newest first, up to a hundred.
func (s *Store) Live(ctx context.Context, actor account.Actor) ([]Progress, error) {
	permitted, err := actor.PermittedBots(account.ReadReports)
	if err != nil {
		return nil, err
	}
	tx := s.db.With(ctx)
	broadcasts, err := read(tx, selectBroadcasts(tx).Where(permitted.Condition("bot_id")).
		Where("status <> 'draft' AND finished_at IS NULL AND status <> 'cancelled'").Order("id DESC").Limit(maxLive))
	if err != nil {
		return nil, err
	}
	live, botSends := make([]Progress, len(broadcasts)), map[int64]bool{}
	for i, b := range broadcasts {
		if live[i], err = b.progress(tx); err != nil {
			return nil, err
		}
		botSends[b.BotID] = botSends[b.BotID] || live[i].Pace > 0
	}
	// A diagnosis takes several reads, and whatever stalls one broadcast stalls all of its bot's.
	for i, b := range broadcasts {
		if b.Status.Sending() && !botSends[b.BotID] {
			if live[i].Broadcast.Slowdown, err = b.slowdown(tx); err != nil {
				return nil, err
			}
		}
	}
	return live, nil
}
