package importer

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// RemarkKind is what became of a row.
type RemarkKind string

// The kinds. A noted row went in without some of its cells, and a changed one gave a subscriber other details.
const (
	RowRejected RemarkKind = "rejected"
	RowSkipped  RemarkKind = "skipped"
	RowNoted    RemarkKind = "noted"
	RowChanged  RemarkKind = "changed"
	// RowAdded and RowDropped are a mirror's. The dropped have no row, so their lines only number them.
	RowAdded   RemarkKind = "added"
	RowDropped RemarkKind = "dropped"
	// RowUnknown is an update's row for a chat that the bot does not know.
	RowUnknown RemarkKind = "unknown"
)

// RemarkKinds lists every RemarkKind, in the order in which to show them.
func RemarkKinds() []RemarkKind {
	return []RemarkKind{RowRejected, RowDropped, RowAdded, RowUnknown, RowSkipped, RowNoted, RowChanged}
}

// Capped reports whether only the first RowsListed rows of the kind get a remark.
func (k RemarkKind) Capped() bool { return k == RowChanged || k == RowAdded || k == RowUnknown }

// lists reports whether the import has room for more remarks of a capped kind.
func (i Import) lists(kind RemarkKind) bool { return i.Count(kind) < RowsListed }

const (
	remarksShown = 10
	// RowsListed caps the kinds that a good file may have in every row. Each subscriber's history shows a change anyway.
	RowsListed = 1000
)

// Remark tells what became of one row of an import.
type Remark struct {
	Kind RemarkKind `json:"kind"`
	Line int64      `json:"line"`
	// Value is what stood in the place of the chat id, or the start of a title.
	Value string `json:"value"`
	// Reason is in English, and Wording is its format and arguments.
	Reason  string      `json:"reason"`
	Wording i18n.Stored `json:"-"`
	// Cells is the whole row, if it was rejected.
	Cells []string `json:"cells,omitempty" gorm:"serializer:json"`
}

func newRemark(kind RemarkKind, line int64, value string, reason i18n.Text) Remark {
	english := reason.String()
	return Remark{
		Kind: kind, Line: line, Value: models.Storable(value, subscriber.MaxQuoted),
		Reason: models.Storable(english, len(english)), Wording: i18n.Stored{Text: reason},
	}
}

// Text is the reason, for a page.
func (r Remark) Text() i18n.Text { return storedText(r.Reason, r.Wording) }

// Count is how many rows have a remark of that kind.
func (i Import) Count(kind RemarkKind) int64 {
	switch kind {
	case RowRejected:
		return i.Rejected
	case RowSkipped:
		return i.Skipped
	case RowNoted:
		return i.Noted
	case RowChanged:
		return i.Changed
	case RowAdded:
		return i.Subscribed
	case RowDropped:
		return i.Dropped
	case RowUnknown:
		return i.Unknown
	}
	return 0
}

// GetWithRemarks returns one import, with the first remarks of each kind.
func (s *Store) GetWithRemarks(ctx context.Context, actor account.Actor, id int64) (Import, error) {
	imp, err := s.Get(ctx, actor, id)
	for _, kind := range RemarkKinds() {
		if err == nil && imp.Count(kind) > 0 {
			var first []Remark
			first, err = readRemarks(s.db.With(ctx), imp, kind, 0, remarksShown)
			imp.Remarks = append(imp.Remarks, first...)
		}
	}
	return imp, err
}

// Remarks lists one kind of remarks of an import or its dry run, by line.
func (s *Store) Remarks(ctx context.Context, actor account.Actor, id int64, kind RemarkKind, page models.PageRequest) (models.Page[Remark], error) {
	imp, err := s.Get(ctx, actor, id)
	if err != nil {
		return models.Page[Remark]{}, err
	}
	if !slices.Contains(RemarkKinds(), kind) {
		return models.Page[Remark]{}, models.Invalid("kind", "%.40q is not a kind of row. Use one of %v.", kind, RemarkKinds())
	}
	return models.ReadPage(page, 0, func(r Remark) int64 { return r.Line }, func(after int64, limit int) ([]Remark, error) {
		return readRemarks(s.db.With(ctx), imp, kind, after, limit)
	})
}

func readRemarks(tx *gorm.DB, imp Import, kind RemarkKind, after int64, limit int) (found []Remark, err error) {
	err = tx.Table("import_rejections").Where("import_id = ? AND pass = ? AND kind = ? AND line > ?", imp.ID, imp.Pass, kind, after).
		Order("line").Limit(limit).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("read the %s rows of import %d: %w", kind, imp.ID, err)
	}
	return found, nil
}

func saveRemarks(tx *gorm.DB, imp Import, remarks []Remark) error {
	more := map[RemarkKind]int64{}
	remarks = slices.DeleteFunc(slices.Clone(remarks), func(r Remark) bool {
		more[r.Kind]++
		return r.Kind.Capped() && imp.Count(r.Kind)+more[r.Kind] > RowsListed
	})
	if len(remarks) == 0 {
		return nil
	}
	type row struct {
		Remark
		Wording json.RawMessage `json:"wording,omitempty"`
	}
	rows := make([]row, len(remarks))
	for i, remark := range remarks {
		rows[i] = row{remark, wordingJSON(remark.Wording.Text)}
	}
	encoded, _ := json.Marshal(rows) // Strings and numbers always encode.
	err := tx.Exec(`
		INSERT INTO import_rejections (import_id, pass, kind, line, value, reason, wording, cells)
		SELECT ?, ?, kind, line, value, reason, wording, cells
		FROM jsonb_to_recordset(?::jsonb) given (kind text, line bigint, value text, reason text, wording jsonb, cells jsonb)`,
		imp.ID, imp.Pass, string(encoded)).Error
	if err != nil {
		return fmt.Errorf("record what became of rows: %w", err)
	}
	return nil
}

var wholeNumber = regexp.MustCompile(`-?\d+`)

// chatsNamed returns the number in the place of the chat id, or zero, and then the long numbers of the row.
func (r Remark) chatsNamed() []int64 {
	own, _ := strconv.ParseInt(wholeNumber.FindString(r.Value), 10, 64)
	named := []int64{own}
	for _, digits := range wholeNumber.FindAllString(r.Value+" "+strings.Join(r.Cells, " "), maxColumns) {
		if id, err := strconv.ParseInt(digits, 10, 64); err == nil && id != own && len(digits) > shortID {
			named = append(named, id)
		}
	}
	return named
}

// withoutErased keeps remarks from storing an erased person again. Their bad row counts as one that stays out.
func (s *Store) withoutErased(tx *gorm.DB, botID int64, remarks []Remark) (result chunkResult, err error) {
	if len(remarks) == 0 {
		return result, nil
	}
	named := make([][]int64, len(remarks))
	for i, remark := range remarks {
		named[i] = remark.chatsNamed()
	}
	erased, err := subscriber.ErasedAmong(tx, s.chatKey, botID, slices.Concat(named...))
	isErased := func(chatID int64) bool { return slices.Contains(erased, chatID) }
	for i, remark := range remarks {
		if remark.Kind == RowRejected && isErased(named[i][0]) {
			result.imported, result.optedOut = result.imported+1, result.optedOut+1
			continue
		}
		if slices.ContainsFunc(named[i], isErased) {
			remark.Value, remark.Cells = "", nil
		}
		result.remarks = append(result.remarks, remark)
	}
	return result, err
}
