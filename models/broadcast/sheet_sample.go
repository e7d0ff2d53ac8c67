package broadcast

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// nearbyLines are few enough to judge in milliseconds.
const nearbyLines = 1000

// RowSample is the newest version, as the chat of one row gets it or would.
type RowSample struct {
	audience.SheetRow
	// Previous and Next are the lines of the nearest recipients, and zero where there is none.
	Previous int64 `json:"previous"`
	Next     int64 `json:"next"`
	// Language is the chat's own.
	Language string `json:"language"`
	// Message is empty while the broadcast has none.
	Message content.Message `json:"message"`
	// Problem says why the row cannot be sent this version, if it cannot.
	Problem i18n.Text      `json:"problem"`
	Name    i18n.Text      `json:"-"`
	Filling content.Values `json:"-"`
}

// RowSample shows an operator the first row from a line on, even one that gets nothing.
// For line zero it is the first recipient's. If there is no such row it is CodeNotFound.
func (s *Store) RowSample(ctx context.Context, actor account.Actor, id, line int64) (RowSample, error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.ListSubscribers, id)
	if err != nil {
		return RowSample{}, err
	}
	judge, err := b.judge(tx)
	if err != nil {
		return RowSample{}, err
	}
	// The editor asks after each change. Recipients are seldom far apart, so it need not wait in the queue for heavy reads.
	sample, err := b.rowSample(tx, judge.Within(nearbyLines), line)
	if sample.Next != 0 && (sample.Previous != 0 || sample.Line <= nearbyLines) {
		return sample, err
	}
	return readRows(ctx, s.db, actor, id, func(b Broadcast, tx *gorm.DB) (RowSample, error) {
		judge, err := b.judge(tx)
		if err != nil {
			return RowSample{}, err
		}
		return b.rowSample(tx, judge, line)
	})
}

func (b Broadcast) rowSample(tx *gorm.DB, judge audience.SheetJudge, line int64) (sample RowSample, err error) {
	choice := audience.AllRows
	if line <= 0 {
		choice = audience.RowsOfRecipients
	}
	rows, err := judge.RowsAfter(tx, choice, max(line, 1)-1, 1)
	if err != nil {
		return sample, err
	}
	if len(rows) == 0 {
		return sample, models.NotFound("The sheet has no such row.")
	}
	sample.SheetRow = rows[0]
	if sample.Previous, err = firstLine(judge.RowsBefore(tx, audience.RowsOfRecipients, sample.Line, 1)); err != nil {
		return sample, err
	}
	if sample.Next, err = firstLine(judge.RowsAfter(tx, audience.RowsOfRecipients, sample.Line, 1)); err != nil {
		return sample, err
	}
	err = b.fillSample(tx, &sample)
	return sample, err
}

// firstLine is zero for no rows.
func firstLine(rows []audience.SheetRow, err error) (int64, error) {
	if len(rows) == 0 {
		return 0, err
	}
	return rows[0].Line, err
}

func (b Broadcast) fillSample(tx *gorm.DB, sample *RowSample) error {
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return err
	}
	var reader subscriber.Subscriber
	if sample.ChatID != nil {
		if reader, err = subscriber.Find(tx, b.BotID, *sample.ChatID); err != nil && models.CodeOf(err) != models.CodeNotFound {
			return err
		}
		reader.ChatID = *sample.ChatID
		sample.Name = reader.Name()
	}
	sample.Language, sample.Filling = reader.Language, b.valuesFor(reader, sample.Values, sender)
	if b.Version == 0 {
		return nil
	}
	newest, err := b.template(tx, b.Version)
	if err != nil {
		return err
	}
	sample.Message = newest.Render(sample.Language, sample.Filling)
	if misfit, found := newest.Misfit(sample.Language, sample.Filling); found {
		sample.Problem = misfit.Words()
	} else if gaps := newest.Gaps(sample.Language, sample.Filling); len(gaps) > 0 {
		sample.Problem = i18n.T("This row has no value for %s.", content.FormatPlaceholders(gaps))
	}
	return nil
}

// rowsOf returns the good rows that some chats have, by chat.
func (b Broadcast) rowsOf(tx *gorm.DB, chatIDs ...int64) (map[int64]datasheet.Row, error) {
	if b.Sheet == nil {
		return nil, nil
	}
	var rows []datasheet.Row
	err := tx.Raw(`
		SELECT r.* FROM unnest(?::bigint[]) c(id), LATERAL (SELECT * FROM sheet_rows WHERE sheet_id = ? AND omission = '' AND chat_id = c.id OFFSET 0) r`,
		models.Array(chatIDs), b.Sheet.ID).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read rows of sheet %d: %w", b.Sheet.ID, err)
	}
	byChat := make(map[int64]datasheet.Row, len(rows))
	for _, row := range rows {
		byChat[row.ChatID] = row
	}
	return byChat, nil
}

// previewLines gives the line that fills each test account's preview: the chosen one, or else its own, or else
// the first recipient's. Zero is none. A chosen line that has no values is CodeInvalid.
func (b Broadcast) previewLines(tx *gorm.DB, testers []int64, chosen int64) ([]int64, error) {
	lines := make([]int64, len(testers))
	if chosen == 0 && !b.HasSheetRows() {
		return lines, nil
	}
	if b.Sheet == nil {
		return nil, models.Invalid("line", "This broadcast has no sheet to take a line from.")
	}
	var own map[int64]datasheet.Row
	line := chosen
	if chosen == 0 {
		judge, err := b.judge(tx)
		if err != nil {
			return nil, err
		}
		if line, err = firstLine(judge.RowsAfter(tx, audience.RowsOfRecipients, 0, 1)); err != nil {
			return nil, err
		}
		if own, err = b.rowsOf(tx, testers...); err != nil {
			return nil, err
		}
	} else if _, found, err := models.ReadOne[datasheet.Row](tx.Table("sheet_rows").Where("sheet_id = ? AND line = ? AND omission = ''", b.Sheet.ID, line)); err != nil {
		return nil, fmt.Errorf("read line %d of sheet %d: %w", line, b.Sheet.ID, err)
	} else if !found {
		return nil, models.Invalid("line", "The sheet has no usable row on line %s.", strconv.FormatInt(line, 10))
	}
	for i, tester := range testers {
		lines[i] = cmp.Or(own[tester].Line, line)
	}
	return lines, nil
}
