package account

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
)

const (
	maxAuditFilterLength = 200
	maxTimelineEntries   = 500
)

const actionAuditExported Action = "audit.export"

// AuditEntry is a Deed as the log keeps it.
type AuditEntry struct {
	ID     int64     `json:"id"`
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Via    Via       `json:"via"`
	Action Action    `json:"action"`
	// Summary is in English, for the search, the export and the API.
	Summary string `json:"summary"`
	// Wording is the summary before it was put into English. Entries of v0.1 have none.
	Wording     i18n.Stored `json:"-"`
	UserID      *int64      `json:"-"`
	BotID       *int64      `json:"bot_id"`
	BroadcastID *int64      `json:"broadcast_id"`
	ChatID      *int64      `json:"chat_id"`
}

// Text is the summary, for a page.
func (e AuditEntry) Text() i18n.Text {
	if e.Wording.IsZero() {
		return i18n.Verbatim(e.Summary)
	}
	return e.Wording.Text
}

// AuditFilter narrows the log. A zero field lets everything through.
type AuditFilter struct {
	// Actor and Search match any part of the actor's name and of the summary.
	Actor, Search string
	// Action is a whole action, or the thing before its dot.
	Action                     string
	Via                        Via
	BotID, BroadcastID, ChatID int64
	// From is included, and Until is not.
	From, Until time.Time
}

func (f AuditFilter) apply(query *gorm.DB) (*gorm.DB, error) {
	if !slices.Contains([]Via{"", ViaConsole, ViaAPI, ViaShell, ViaSluice}, f.Via) {
		return nil, models.Invalid("via", `"via" must be console, api, shell or sluice.`)
	}
	for _, text := range []struct {
		field            string
		noun             i18n.Text
		value, condition string
	}{
		{"actor", i18n.T("actor"), f.Actor, "strpos(lower(actor), lower(?)) > 0"},
		{"search", i18n.T("search"), f.Search, "strpos(lower(summary), lower(?)) > 0"},
		{"action", i18n.T("action"), f.Action, "starts_with(action || '.', ? || '.')"},
	} {
		value, err := models.OptionalText(text.field, text.noun, text.value, maxAuditFilterLength)
		if err != nil {
			return nil, err
		}
		if value != "" {
			query = query.Where(text.condition, value)
		}
	}
	for _, id := range []struct {
		condition string
		value     int64
	}{{"bot_id = ?", f.BotID}, {"broadcast_id = ?", f.BroadcastID}, {"chat_id = ?", f.ChatID}} {
		if id.value != 0 {
			query = query.Where(id.condition, id.value)
		}
	}
	if f.Via != "" {
		query = query.Where("via = ?", f.Via)
	}
	if !f.From.IsZero() {
		query = query.Where("at >= ?", f.From)
	}
	if !f.Until.IsZero() {
		query = query.Where("at < ?", f.Until)
	}
	return query, nil
}

// AuditLog lists the entries that pass the filter, newest first.
func (s *Store) AuditLog(ctx context.Context, actor Actor, filter AuditFilter, page models.PageRequest) (models.Page[AuditEntry], error) {
	if err := actor.RequireOnInstallation(ReadAuditLog); err != nil {
		return models.Page[AuditEntry]{}, err
	}
	read := func(ctx context.Context) (models.Page[AuditEntry], error) {
		return readAuditLog(s.db.With(ctx), filter, page)
	}
	// No index serves a search for words, so one that finds little reads the whole log.
	if filter.Search != "" || filter.Actor != "" {
		return heavy.Do(ctx, heavy.Scans, read)
	}
	return read(ctx)
}

func readAuditLog(tx *gorm.DB, filter AuditFilter, page models.PageRequest) (models.Page[AuditEntry], error) {
	query, err := filter.apply(tx)
	if err != nil {
		return models.Page[AuditEntry]{}, err
	}
	return models.ReadPage(page, math.MaxInt64, func(e AuditEntry) int64 { return e.ID }, func(before int64, limit int) (entries []AuditEntry, err error) {
		if err := query.Where("id < ?", before).Order("id DESC").Limit(limit).Find(&entries).Error; err != nil {
			return nil, fmt.Errorf("read the audit log: %w", err)
		}
		return entries, nil
	})
}

// ExportAuditLog is AuditLog for a download, whose first page is itself audited.
func (s *Store) ExportAuditLog(ctx context.Context, actor Actor, filter AuditFilter, page models.PageRequest) (models.Page[AuditEntry], error) {
	entries, err := s.AuditLog(ctx, actor, filter, page)
	if err == nil && page.After == "" {
		err = Audit(s.db.With(ctx), actor, Deed{Action: actionAuditExported, Summary: i18n.T("Exported the audit log")})
	}
	return entries, err
}

// Timeline returns what was done to a broadcast: its last 500 entries, oldest
// first. Every role may read it, so it leaves out entries that name a chat.
func (s *Store) Timeline(ctx context.Context, actor Actor, botID, broadcastID int64) ([]AuditEntry, error) {
	if err := actor.RequireOnBot(ReadReports, botID); err != nil {
		return nil, err
	}
	entries := []AuditEntry{}
	err := s.db.With(ctx).
		Where("broadcast_id = ? AND chat_id IS NULL", broadcastID).
		Where("EXISTS (SELECT FROM broadcasts WHERE id = ? AND bot_id = ?)", broadcastID, botID).
		Order("id DESC").Limit(maxTimelineEntries).Find(&entries).Error
	if err != nil {
		return nil, fmt.Errorf("read the timeline of broadcast %d: %w", broadcastID, err)
	}
	slices.Reverse(entries)
	return entries, nil
}
