package broadcast

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
)

// namedLines is how many lines of a sheet a refusal names.
const namedLines = 5

// requireSheet refuses, as CodeConflict, a draft that was meant for a sheet and has none.
func (b Broadcast) requireSheet() error {
	if !b.AwaitsSheet {
		return nil
	}
	return models.Conflict("This draft was meant for a sheet and has none, so it would go to the whole topic. Attach a sheet, or say that it needs none by removing it.")
}

// requireSheetSettled refuses what the sheet would stop the newest version's launch
// for. Mending that voids an approval, so nobody should be asked for one before.
// After the launch it reads no row: see requireValues.
func (b Broadcast) requireSheetSettled(tx *gorm.DB) error {
	newest, err := b.template(tx, b.Version)
	if err != nil {
		return err
	}
	if err := cmp.Or(b.requireSheet(), b.requireColumns(newest)); err != nil || b.Sheet == nil || !b.AwaitsConfirmation() {
		return err
	}
	covered, err := b.coverage(tx)
	return cmp.Or(err, cmp.Or(covered.sheetRefusals()...))
}

// requireColumns refuses, as CodeConflict, a message with a placeholder that no column fills. A fallback is no excuse: everyone would get it.
func (b Broadcast) requireColumns(t *content.Template) error {
	unknown := cellNames(slices.DeleteFunc(t.Columns(), b.hasColumn))
	switch {
	case len(unknown) == 0:
		return nil
	case b.Sheet == nil && b.LaunchedAt == nil:
		return models.Conflict("The message uses %s, and the broadcast has no sheet. Attach one, or change the message.", content.FormatPlaceholders(unknown))
	case b.Sheet == nil:
		return models.Conflict("The message uses %s, and the broadcast was launched without a sheet. Change the message.", content.FormatPlaceholders(unknown))
	case len(b.Sheet.Columns) == 0:
		return models.Conflict("The message uses %s, and the sheet has only chat ids. A column needs a heading to be a placeholder.", content.FormatPlaceholders(unknown))
	}
	return models.Conflict("The sheet has no column for %s. Its columns are %s.", content.FormatPlaceholders(unknown), content.FormatPlaceholders(cellNames(b.Sheet.Names())))
}

func (b Broadcast) hasColumn(name string) bool {
	return b.Sheet != nil && slices.Contains(b.Sheet.Names(), name)
}

func cellNames(columns []string) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = content.RowPrefix + column
	}
	return names
}

// neverEmpty reports whether a placeholder is a cell that no row need be read for:
// its column is full, or does not exist, which requireColumns refuses.
func (b Broadcast) neverEmpty(placeholder string) bool {
	name, isCell := content.ColumnOf(placeholder)
	if !isCell || b.Sheet == nil {
		return isCell
	}
	column, _ := b.Sheet.Column(name)
	return column.Empty == 0
}

// withCells adds the line and the cells of each chat's row to a subquery of people. Without a sheet they are NULL.
func (b Broadcast) withCells(people clause.Expr) clause.Expr {
	return b.joinRows(people, gorm.Expr(`true`))
}

// withCellsIf is withCells for the rows, s, that meet a condition, and has NULL for the others.
// One pass over the sheet to find those few is several times quicker than to look up everyone's row.
func (b Broadcast) withCellsIf(people, condition clause.Expr) clause.Expr {
	// The planner takes an array for short, so it hashes the chats, however many it would expect.
	return b.joinRows(people, gorm.Expr(`p.chat_id IN (SELECT unnest(ARRAY(
		SELECT chat_id FROM sheet_rows s WHERE sheet_id = ?::bigint AND omission = '' AND (?)))) IS TRUE`, b.SheetID, condition))
}

func (b Broadcast) joinRows(people, wanted clause.Expr) clause.Expr {
	// OFFSET 0 keeps the join a lookup by key, whatever the statistics say.
	return gorm.Expr(`(
		SELECT p.*, r.line, r.cells FROM ? p
		LEFT JOIN LATERAL (SELECT line, cells FROM sheet_rows WHERE ? AND sheet_id = ?::bigint AND omission = '' AND chat_id = p.chat_id OFFSET 0) r ON true)`,
		people, wanted, b.SheetID)
}

// seeLines names the first lines of so many.
func seeLines(lines []int64, of int64) i18n.Text {
	numbers := i18n.And(i18n.Each(lines, func(line int64) i18n.Text { return i18n.Verbatim(strconv.FormatInt(line, 10)) })...)
	if of > int64(len(lines)) && len(lines) == namedLines {
		return i18n.T("The first are on lines %s of the sheet.", numbers)
	}
	return i18n.N(len(lines), "See line %[2]s of the sheet.", "See lines %[2]s of the sheet.", numbers)
}

func sortedSet[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}

func firstLines(lines []int64) []int64 {
	lines = sortedSet(lines)
	return lines[:min(len(lines), namedLines)]
}

// SheetWarnings say what may stop the launch of content, saved or not. They read no row,
// so they count the whole sheet, where Preflight counts only the recipients.
func (b Broadcast) SheetWarnings(written content.Content) (warnings []i18n.Text) {
	t, err := content.Compile(written)
	if err != nil {
		return nil
	}
	if err := b.requireColumns(t); err != nil {
		return []i18n.Text{models.MessageOf(err)}
	}
	if b.Sheet == nil {
		return nil
	}
	for _, name := range t.Needs() {
		if heading, isCell := content.ColumnOf(name); isCell && !b.neverEmpty(name) {
			column, _ := b.Sheet.Column(heading)
			warnings = append(warnings, i18n.N(column.Empty,
				"%d row has no value for {{%s}}. Give it a fallback, as in {{%[2]s|some words}}, or fill in that cell.",
				"%d rows have no value for {{%s}}. Give it a fallback, as in {{%[2]s|some words}}, or fill in those cells.", name))
		}
	}
	for _, name := range t.Columns() {
		column, _ := b.Sheet.Column(name)
		longest := content.Values{Row: map[string]string{name: strings.Repeat("x", column.Longest)}}
		if slices.ContainsFunc(written.Languages(), func(language string) bool {
			misfit, _ := t.Misfit(language, longest)
			return misfit == content.Misfit{Kind: content.MisfitTooLong, Column: name}
		}) {
			warnings = append(warnings, i18n.T("The longest value of {{%s}} is too long for this message. No value is ever cut.", content.RowPrefix+name))
		}
	}
	return warnings
}
