package audience

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
)

// SheetJudge says of each row of a sheet whether its chat is in the audience and, if not, why.
type SheetJudge struct {
	query  query
	launch *Launch
	// reach is how many lines RowsAfter and RowsBefore look through at most. Zero is all.
	reach int64
}

// Launch is the moment at which a broadcast took its audience.
type Launch struct {
	BroadcastID int64
	At          time.Time
	// Listed says that each of its recipients has a copy by now.
	Listed bool
}

// NewSheetJudge takes a resolved definition that has a sheet. Given a launch, it reads
// the copies and the history, so its answers stay the same whatever the chats do later.
func NewSheetJudge(tx *gorm.DB, botID int64, d Definition, launch *Launch) (SheetJudge, error) {
	var asOf *time.Time
	if launch != nil {
		asOf = &launch.At
	}
	q, err := newQuery(tx, botID, d, asOf)
	return SheetJudge{query: q, launch: launch}, err
}

// These stand beside the indexes of checks and included, for rows that no check decides.
const (
	omittedRow = included - 1 - iota
	strangersRow
	unlistedRow
)

// judgement is what the statement of judged says of a row.
type judgement struct {
	FailedCheck int
	Omission    datasheet.Omission
}

func (j SheetJudge) exclusion(of judgement) Exclusion {
	switch of.FailedCheck {
	case included:
		return Exclusion{}
	case omittedRow:
		return omitted(of.Omission)
	case strangersRow:
		return stranger
	case unlistedRow:
		return Exclusion{Cause: CauseLeftAtLaunch, Reason: i18n.T("Left while the list of recipients was being made")}
	}
	return j.query.checks(j.query.meets)[of.FailedCheck].Exclusion
}

// judged adds a judgement to a query of sheet_rows.
func (j SheetJudge) judged(rows sql, size reading) sql {
	q, copied := j.query, gorm.Expr(`false`)
	if j.launch != nil {
		// A row follows its group to a new id, and a sent copy does not.
		hasCopy := `EXISTS (SELECT FROM deliveries WHERE kind = 'copy' AND broadcast_id = ? AND chat_id = %s ` + fence + `)`
		copied = gorm.Expr(`(`+fmt.Sprintf(hasCopy, `r.chat_id`)+` OR r.chat_id < 0 AND EXISTS (
			SELECT FROM chat_moves WHERE bot_id = ? AND new_chat_id = r.chat_id AND `+fmt.Sprintf(hasCopy, `old_chat_id`)+` `+fence+`))`,
			j.launch.BroadcastID, q.botID, j.launch.BroadcastID)
	}
	// Only a row that is still undecided has its subscriber read.
	rows = gorm.Expr(`(SELECT *, CASE WHEN omission = '' AND NOT ? THEN chat_id END AS undecided FROM (?) r `+fence+`) w`, copied, rows)
	people := gorm.Expr(`SELECT s.*, w.line, w.chat_id AS row_chat_id, w.omission, w.cells, w.detail, w.undecided FROM ?`,
		leftJoin(rows, q.subscribers(), "s", `chat_id = w.undecided`, size))

	checks := q.checks(q.meets)
	checks[notInSheet].fails = gorm.Expr(`false`)
	failed := firstFailed(checks, neverSubscribed)
	if j.launch != nil && j.launch.Listed {
		failed = gorm.Expr(fmt.Sprintf(`COALESCE(NULLIF(?, %d), %d)`, included, unlistedRow), failed)
	}
	return gorm.Expr(fmt.Sprintf(`
		SELECT s.line, s.row_chat_id AS chat_id, s.omission, s.cells, s.detail,
		       CASE WHEN s.omission <> '' THEN %d WHEN s.undecided IS NULL THEN %d WHEN s.id IS NULL THEN %d ELSE ? END AS failed_check
		FROM ?`, omittedRow, included, strangersRow), failed, q.withSubscriptionThen(q.from(people, size), size))
}

// SheetReport says what becomes of a sheet's rows. Recipients and those left out add up to Rows.
type SheetReport struct {
	Rows       int64 `json:"rows"`
	Recipients int64 `json:"recipients"`
	// LeftOut counts each row under the first reason that applies. It has the largest first.
	LeftOut []RowCount `json:"left_out"`
}

// RowCount is the rows that get nothing for one reason.
type RowCount struct {
	Exclusion
	Rows int64 `json:"rows"`
}

// Report reads every row.
func (j SheetJudge) Report(tx *gorm.DB) (SheetReport, error) {
	q, size := j.query, manyChats
	if q.hasSmallSheet() || j.launch != nil {
		size = fewChats
	}
	var groups []struct {
		Judgement judgement `gorm:"embedded"`
		Rows      int64
	}
	rows := j.judged(gorm.Expr(`SELECT * FROM sheet_rows WHERE sheet_id = ?`, q.definition.SheetID), size)
	err := q.whileCounting(tx, size, func(tx *gorm.DB) error {
		return tx.Raw(`SELECT failed_check, omission, count(*) AS rows FROM (?) r GROUP BY 1, 2`, rows).Scan(&groups).Error
	})
	if err != nil {
		return SheetReport{}, fmt.Errorf("count the rows of sheet %d: %w", q.definition.SheetID, err)
	}
	report := SheetReport{LeftOut: []RowCount{}}
	for _, group := range groups {
		if report.Rows += group.Rows; group.Judgement.FailedCheck == included {
			report.Recipients += group.Rows
		} else {
			report.LeftOut = append(report.LeftOut, RowCount{j.exclusion(group.Judgement), group.Rows})
		}
	}
	slices.SortFunc(report.LeftOut, func(a, b RowCount) int {
		return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.Reason.String(), b.Reason.String()))
	})
	return report, nil
}

// SheetRow is a row of a sheet, and whether its chat is in the audience.
type SheetRow struct {
	Line int64 `json:"line"`
	// ChatID is nil for a row without a usable id.
	ChatID *int64 `json:"chat_id"`
	// Values are the cells, by column. A row that the file itself rules out has none.
	Values   map[string]string `json:"values"`
	Included bool              `json:"included"`
	Exclusion
	// Detail says what is wrong with a bad id.
	Detail i18n.Text `json:"detail"`
}

// RowChoice picks rows of a sheet. It is one of the constants, or a Cause.
type RowChoice string

// The choices that are no Cause.
const (
	AllRows          RowChoice = ""
	RowsOfRecipients RowChoice = "recipients"
	RowsLeftOut      RowChoice = "left_out"
)

// rowCauses are those for which a row can be listed.
var rowCauses = []Cause{
	Cause(datasheet.OmittedBadID), Cause(datasheet.OmittedHidden), Cause(datasheet.OmittedLeft), Cause(datasheet.OmittedRepeated), Cause(datasheet.OmittedConflicting),
	CauseStranger, CauseNotSubscribed, CauseUnsubscribed, CauseBlocked, CauseUnreachable, CauseLanguage, CauseSegment, CauseLeftAtLaunch,
}

// picks is the condition on judged for a choice. It refuses an unknown one as CodeInvalid.
func (j SheetJudge) picks(choice RowChoice) (sql, error) {
	switch {
	case choice == AllRows:
		return gorm.Expr(`true`), nil
	case choice == RowsOfRecipients:
		return gorm.Expr(`failed_check = ?`, included), nil
	case choice == RowsLeftOut:
		return gorm.Expr(`failed_check <> ?`, included), nil
	case !slices.Contains(rowCauses, Cause(choice)):
		return sql{}, models.Invalid("only", "Choose %s, %s, or one of the causes %v.", RowsOfRecipients, RowsLeftOut, rowCauses)
	}
	var failed []int64
	for i := unlistedRow; i < len(j.query.checks(j.query.meets)); i++ {
		if j.exclusion(judgement{FailedCheck: i}).Cause == Cause(choice) {
			failed = append(failed, int64(i))
		}
	}
	return gorm.Expr(`(omission = ? OR failed_check = ANY(?::integer[]))`, choice, models.Array(failed)), nil
}

// RowsAfter returns up to limit of the chosen rows past a line, in the file's
// order. The row of an erased person is never among them: its line would name them.
func (j SheetJudge) RowsAfter(tx *gorm.DB, choice RowChoice, line int64, limit int) ([]SheetRow, error) {
	return j.read(tx, choice, j.near(line, gorm.Expr(`stored.line > ?`, line)), `line`, limit)
}

// RowsBefore is RowsAfter in the other direction.
func (j SheetJudge) RowsBefore(tx *gorm.DB, choice RowChoice, line int64, limit int) ([]SheetRow, error) {
	return j.read(tx, choice, j.near(line, gorm.Expr(`stored.line < ?`, line)), `line DESC`, limit)
}

// Within returns a judge whose RowsAfter and RowsBefore give up after so many lines.
func (j SheetJudge) Within(lines int64) SheetJudge {
	j.reach = lines
	return j
}

func (j SheetJudge) near(line int64, lines sql) sql {
	if j.reach == 0 {
		return lines
	}
	return gorm.Expr(`? AND stored.line BETWEEN ?::bigint AND ?::bigint`, lines, line-j.reach, line+j.reach)
}

func (j SheetJudge) read(tx *gorm.DB, choice RowChoice, lines sql, order string, limit int) ([]SheetRow, error) {
	picked, err := j.picks(choice)
	if err != nil {
		return nil, err
	}
	if omission := datasheet.Omission(choice); slices.Contains(datasheet.Omissions(), omission) {
		// The index of omitted rows finds these without judging the others.
		lines = gorm.Expr(`? AND stored.omission <> '' AND stored.omission = ?`, lines, omission)
	}
	var found []struct {
		datasheet.Row
		FailedCheck int
	}
	sheetID := j.query.definition.SheetID
	// The rows are judged one by one in the index's order, so that a page reads no further than its last row.
	err = tx.Raw(`
		SELECT r.* FROM sheet_rows stored, LATERAL (SELECT * FROM (?) r WHERE ? `+fence+`) r
		WHERE stored.sheet_id = ? AND ? AND stored.omission <> ? ORDER BY stored.`+order+` LIMIT ?`,
		j.judged(gorm.Expr(`SELECT stored.*`), fewChats), picked, sheetID, lines, datasheet.OmittedErased, limit).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("read the rows of sheet %d: %w", sheetID, err)
	}
	rows := make([]SheetRow, len(found))
	for i, row := range found {
		rows[i] = SheetRow{
			Line: row.Line, Values: row.Cells, Detail: row.Detail.Text,
			Included: row.FailedCheck == included, Exclusion: j.exclusion(judgement{row.FailedCheck, row.Omission}),
		}
		if row.ChatID != 0 {
			rows[i].ChatID = &row.ChatID
		}
		if row.Cells == nil {
			rows[i].Values = map[string]string{}
		}
	}
	return rows, nil
}
