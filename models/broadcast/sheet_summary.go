package broadcast

import (
	"context"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/subscriber"
)

// SheetSummary is a broadcast's sheet, and how many people it reaches.
type SheetSummary struct {
	datasheet.Sheet
	ColumnNames []string `json:"columns"`
	// Recipients would get the broadcast now. From the launch on, they are those who were confirmed.
	Recipients int64                        `json:"recipients"`
	Omitted    map[datasheet.Omission]int64 `json:"omitted"`
	facts      models.Facts
}

// Facts are the broadcast's.
func (s SheetSummary) Facts() models.Facts { return s.facts }

// SheetSummary is for any role, and CodeNotFound if the broadcast has no sheet.
func (s *Store) SheetSummary(ctx context.Context, actor account.Actor, id int64) (SheetSummary, error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil {
		return SheetSummary{}, err
	}
	return s.summarizeSheet(ctx, b, heavy.Do)
}

// SummarizeAttached is SheetSummary for a broadcast as AttachSheet returned it, whatever has been attached since.
// It waits for as long as Sluice is busy, since a refusal would say that nothing was changed.
func (s *Store) SummarizeAttached(ctx context.Context, b Broadcast) (SheetSummary, error) {
	return s.summarizeSheet(ctx, b, heavy.Continue)
}

type summaryTurn func(context.Context, heavy.Line, func(context.Context) (SheetSummary, error)) (SheetSummary, error)

func (s *Store) summarizeSheet(ctx context.Context, b Broadcast, inTurn summaryTurn) (SheetSummary, error) {
	if b.Sheet == nil {
		return SheetSummary{}, models.NotFound("This broadcast has no sheet.")
	}
	line, err := subscriber.ScanLine(s.db.With(ctx), b.TopicID)
	if err != nil {
		return SheetSummary{}, err
	}
	return inTurn(ctx, line, func(ctx context.Context) (summary SheetSummary, err error) {
		summary = SheetSummary{Sheet: *b.Sheet, ColumnNames: b.Sheet.Names(), Recipients: b.ConfirmedRecipients, facts: b.Facts()}
		if summary.Omitted, err = b.Sheet.Omitted(s.db.With(ctx)); err != nil || b.LaunchedAt != nil {
			return summary, err
		}
		counted, err := audience.Count(s.db.With(ctx), b.BotID, b.Audience)
		summary.Recipients = counted.Recipients
		return summary, err
	})
}
