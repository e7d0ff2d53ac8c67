package broadcast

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
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

const actionExported account.Action = "broadcast.export"

// Report is how a broadcast went, or has gone so far. It names nobody.
type Report struct {
	Broadcast Broadcast          `json:"broadcast"`
	Pace      outbox.PaceHistory `json:"pace"`
	// ByLanguage has the largest first, and ByVersion the oldest. Both leave out
	// copies that were never tried, which have neither.
	ByLanguage []LanguageResult `json:"by_language"`
	ByVersion  []VersionResult  `json:"by_version"`
}

// LanguageResult is the copies to recipients who had one language. An empty one is not known.
type LanguageResult struct {
	Language string        `json:"language"`
	Counts   outbox.Counts `json:"counts"`
}

// VersionResult is the copies that went out as one version, whatever a correction did later.
type VersionResult struct {
	Version int           `json:"version"`
	Counts  outbox.Counts `json:"counts"`
}

func (b Broadcast) requireLaunch() error {
	if b.LaunchedAt == nil {
		return models.Conflict("This broadcast has not started, so there is nothing to report.")
	}
	return nil
}

// Report returns a broadcast's report to any role. Before the launch it is CodeConflict.
func (s *Store) Report(ctx context.Context, actor account.Actor, id int64) (Report, error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.ReadReports, id)
	if err != nil {
		return Report{}, err
	}
	if err := b.requireLaunch(); err != nil {
		return Report{}, err
	}
	// While it is sending, the pace runs up to now, even if nothing was sent lately.
	var atLeast time.Time
	if b.Status.Sending() {
		if atLeast, err = models.Now(tx); err != nil {
			return Report{}, err
		}
	}
	report := Report{Broadcast: b, ByLanguage: []LanguageResult{}, ByVersion: []VersionResult{}}
	languages, versions := map[string]outbox.Tallies{}, map[int]outbox.Tallies{}
	for _, t := range b.Tallies.Of(outbox.KindCopy) {
		if t.Version > 0 {
			languages[t.Language] = append(languages[t.Language], t)
			versions[t.Version] = append(versions[t.Version], t)
		}
	}
	for language, tallies := range languages {
		report.ByLanguage = append(report.ByLanguage, LanguageResult{language, tallies.Counts()})
	}
	slices.SortFunc(report.ByLanguage, func(a, b LanguageResult) int {
		return cmp.Or(cmp.Compare(b.Counts.Total, a.Counts.Total), cmp.Compare(a.Language, b.Language))
	})
	for _, version := range slices.Sorted(maps.Keys(versions)) {
		report.ByVersion = append(report.ByVersion, VersionResult{version, versions[version].Counts()})
	}
	report.Pace, err = outbox.PaceOf(tx, b.BotID, id, *b.LaunchedAt, atLeast)
	return report, err
}

// AftermathWindow is how long after getting its copy a chat that leaves is counted against the broadcast.
const AftermathWindow = 48 * time.Hour

// Aftermath counts the chats that left within AftermathWindow of being sent
// their copy. A chat that did both counts in both.
type Aftermath struct {
	Sent int64 `json:"sent"`
	// Unsubscribed left the broadcast's topic.
	Unsubscribed int64 `json:"unsubscribed"`
	Blocked      int64 `json:"blocked"`
	// Final says that the window has closed for every copy.
	Final bool `json:"final"`
}

// Aftermath returns to any role who left after a broadcast, in counts. It looks
// up one copy for each chat that left meanwhile, which is why it is apart from
// Report. Before the launch, and once deliveries are pruned, it is CodeConflict.
func (s *Store) Aftermath(ctx context.Context, actor account.Actor, id int64) (Aftermath, error) {
	return scan(ctx, s.db, actor, id, "aftermath", Broadcast.aftermath)
}

func (b Broadcast) aftermath(tx *gorm.DB) (Aftermath, error) {
	if err := b.requireLaunch(); err != nil {
		return Aftermath{}, err
	}
	if b.Pruned {
		return Aftermath{}, models.Conflict("Retention has removed this broadcast's deliveries, so Sluice can no longer tell who left after getting it.")
	}
	var aftermath Aftermath
	// OFFSET 0 keeps both joins lookups by key, whatever the statistics say.
	err := tx.Raw(`
		WITH span AS (
			SELECT make_interval(secs => @window) AS length, COALESCE(@finished, clock_timestamp()) + make_interval(secs => @window) AS until
		)
		SELECT count(DISTINCT e.subscriber_id) FILTER (WHERE e.kind = 'unsubscribed') AS unsubscribed,
		       count(DISTINCT e.subscriber_id) FILTER (WHERE e.kind = 'blocked') AS blocked,
		       (SELECT until < clock_timestamp() FROM span) AS final
		FROM subscriber_events e,
			LATERAL (SELECT chat_id FROM subscribers WHERE id = e.subscriber_id AND bot_id = @bot OFFSET 0) s,
			LATERAL (SELECT status, claimed_at FROM deliveries WHERE kind = 'copy' AND broadcast_id = @id AND chat_id = s.chat_id OFFSET 0) d
		WHERE e.kind IN ('unsubscribed', 'blocked') AND e.at >= @launched AND e.at <= (SELECT until FROM span)
		  AND (e.kind = 'blocked' OR e.topic_id = @topic) AND NOT `+subscriber.TakenByImportSQL+`
		  AND d.status = 'sent' AND e.at BETWEEN d.claimed_at AND d.claimed_at + (SELECT length FROM span)`,
		map[string]any{
			"id": b.ID, "bot": b.BotID, "topic": b.TopicID, "launched": *b.LaunchedAt, "finished": b.FinishedAt, "window": AftermathWindow.Seconds(),
		}).Scan(&aftermath).Error
	if err != nil {
		return Aftermath{}, fmt.Errorf("count who left after broadcast %d: %w", b.ID, err)
	}
	aftermath.Sent = b.Counts.Sent
	return aftermath, nil
}

// ExportDeliveries is Deliveries for a download, whose first page is audited.
func (s *Store) ExportDeliveries(ctx context.Context, actor account.Actor, id int64, status outbox.Status, page models.PageRequest) (models.Page[outbox.Delivery], error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.ExportSubscribers, id)
	if err != nil {
		return models.Page[outbox.Delivery]{}, err
	}
	copies, err := outbox.Copies(tx, id, status, page)
	if err != nil || page.After != "" {
		return copies, err
	}
	summary := i18n.T("Exported deliveries of “%s”: all", b.Name)
	if status != "" {
		summary = i18n.T("Exported deliveries of “%s”: %s", b.Name, status.Label())
	}
	return copies, b.audit(tx, actor, actionExported, summary)
}
