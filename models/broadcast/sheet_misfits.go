package broadcast

import (
	"cmp"
	"encoding/json"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
)

// mayMisfit is the condition on cells for a row that could be a misfit. The columns' lengths show for most messages that none can.
func (b Broadcast) mayMisfit(t *content.Template, checkAddresses bool) (condition clause.Expr, possible bool) {
	longest := b.longestCells()
	var tests []clause.Expression
	if room, allFit := t.Room(longest); !allFit {
		for _, column := range t.Columns() {
			tests = append(tests, gorm.Expr(`length(cells ->> ?::text) > ?`, column, room))
		}
	}
	if checkAddresses {
		for _, column := range t.AddressColumns() {
			tests = append(tests, gorm.Expr(`NULLIF(cells ->> ?::text, '') !~ ?`, column, content.PlainAddressPattern))
		}
	}
	condition = gorm.Expr(`false`)
	for _, test := range tests {
		condition = gorm.Expr(`? OR ?`, condition, test)
	}
	return condition, len(tests) > 0
}

func (b Broadcast) longestCells() map[string]int {
	longest := map[string]int{}
	for _, column := range b.Sheet.Columns {
		longest[column.Name] = column.Longest
	}
	return longest
}

// misfitRows are the recipients whose rows have one kind of misfit.
type misfitRows struct {
	count   int64
	columns []string
	lines   []int64
}

// refuseMisfits is CodeConflict if the row of any of people does not fit next. present is the version that
// they have or would be sent, if any. What does not fit that either is no reason to refuse the correction of a typo.
func (b Broadcast) refuseMisfits(tx *gorm.DB, next, present *content.Template, people clause.Expr) error {
	if b.Sheet == nil {
		return nil
	}
	suspect, possible := b.mayMisfit(next, present == nil || next.LinksMoreThan(present))
	if possible {
		// Most sheets have no such row, which spares reading the recipients.
		if err := tx.Raw(`SELECT EXISTS (SELECT FROM sheet_rows WHERE sheet_id = ? AND (?))`, b.Sheet.ID, suspect).Scan(&possible).Error; err != nil {
			return fmt.Errorf("look for long cells and odd links: %w", err)
		}
	}
	if !possible {
		return nil
	}
	found := map[content.MisfitKind]misfitRows{}
	err := eachRow(tx.Raw(`SELECT language, line, cells FROM ? s WHERE cells IS NOT NULL`, b.withCellsIf(people, suspect)), func(language string, line int64, values content.Values) {
		misfit, wrong := next.Misfit(language, values)
		if wrong && present != nil {
			_, already := present.Misfit(language, values)
			wrong = !already
		}
		if rows := found[misfit.Kind]; wrong {
			found[misfit.Kind] = misfitRows{rows.count + 1, sortedSet(append(rows.columns, misfit.Column)), firstLines(append(rows.lines, line))}
		}
	})
	if err != nil || len(found) == 0 {
		return err
	}
	remedy := i18n.T("Change the message, or mend the file and attach it again.")
	if b.LaunchedAt != nil {
		remedy = i18n.T("Change the message, since the sheet is frozen.")
	}
	return models.Conflict("%s", i18n.Sentences(misfitWords(content.MisfitTooLong, found), misfitWords(content.MisfitNoAddress, found), remedy))
}

// eachRow streams a query of languages, lines and cells.
func eachRow(query *gorm.DB, visit func(language string, line int64, values content.Values)) error {
	rows, err := query.Rows()
	if err != nil {
		return fmt.Errorf("read the recipients' rows: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var language string
		var line int64
		var cells []byte
		var values content.Values
		if err := cmp.Or(rows.Scan(&language, &line, &cells), json.Unmarshal(cells, &values.Row)); err != nil {
			return fmt.Errorf("read a recipient's row: %w", err)
		}
		visit(language, line, values)
	}
	return rows.Err()
}

func misfitWords(kind content.MisfitKind, found map[content.MisfitKind]misfitRows) i18n.Text {
	rows, possible := found[kind]
	if !possible {
		return i18n.Text{}
	}
	names := content.FormatPlaceholders(cellNames(rows.columns))
	lines := seeLines(rows.lines, rows.count)
	if kind == content.MisfitNoAddress {
		return i18n.Sentences(i18n.T("The value of %s is no address such as https://example.com/, for %d of the recipients.", names, rows.count), lines)
	}
	return i18n.Sentences(i18n.T("The value of %s is too long for the message, for %d of the recipients. No value is ever cut.", names, rows.count), lines, content.CellLimits())
}

// refuseNewMisfits is refuseMisfits for people who have, or would be sent, a stored version.
func (b Broadcast) refuseNewMisfits(tx *gorm.DB, next *content.Template, version int, people clause.Expr) error {
	if b.Sheet == nil {
		return nil
	}
	present, err := b.template(tx, version)
	if err != nil {
		return err
	}
	return b.refuseMisfits(tx, next, present, gorm.Expr(`(SELECT * FROM ? c WHERE version = ?)`, people, version))
}
