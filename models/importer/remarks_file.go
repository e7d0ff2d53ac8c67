package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// remarkHeadings begin a file of remarks. In one of rejected rows the list's own columns follow.
var remarkHeadings = []string{"line", "value", "reason"}

// RemarksFile lays out one kind of remarks as a file. That of rejected rows can be corrected and imported.
type RemarksFile struct{ Headings []string }

// RemarksFile returns the layout for an import's remarks of a kind.
func (s *Store) RemarksFile(ctx context.Context, actor account.Actor, id int64, kind RemarkKind) (RemarksFile, error) {
	file := RemarksFile{Headings: slices.Clone(remarkHeadings)}
	imp, err := s.Get(ctx, actor, id)
	if err != nil || kind != RowRejected {
		return file, err
	}
	var widest int
	err = s.db.With(ctx).Raw(`SELECT COALESCE(max(jsonb_array_length(cells)), 0) FROM import_rejections WHERE import_id = ? AND pass = ? AND kind = ?`,
		id, imp.Pass, kind).Scan(&widest).Error
	if err != nil {
		return file, fmt.Errorf("measure the rejected rows of import %d: %w", id, err)
	}
	for _, column := range imp.Layout.Columns {
		file.Headings = append(file.Headings, imp.Layout.reimportHeading(column))
	}
	// Cells that have shifted stand under no heading, so their row is rejected until it is corrected.
	file.Headings = append(file.Headings, make([]string, max(0, widest-len(imp.Layout.Columns)))...)
	return file, nil
}

// Row has a cell for each heading.
func (f RemarksFile) Row(r Remark) []string {
	row := append([]string{strconv.FormatInt(r.Line, 10), r.Value, r.Reason}, r.Cells...)
	return append(row, make([]string, max(0, len(f.Headings)-len(row)))...)
}

// reimportHeading says what a column was taken for, so that the corrected file is read as the first one was.
func (l Layout) reimportHeading(c Column) string {
	switch {
	case c.Field == FieldAttribute && (l.Export || c.Attribute != models.NameFromHeading(c.Attribute) || knownHeadings([]string{c.Attribute}) > 0 || headsExtra(c.Attribute)):
		return models.AttributePrefix + c.Attribute
	case c.Field == FieldAttribute:
		return attributeHeading(c.Attribute)
	case l.Export && slices.Contains(exportHeadings(), c.Heading):
		return c.Heading
	case c.Also == FieldAttribute && headsExtra(c.Attribute):
		return c.Attribute
	case c.Field.isExtra() && c.Field != FieldTags:
		return string(c.Field) + "." + c.Attribute
	case c.Field.HasValues() && c.Heading != string(c.Field), c.Field == FieldIgnore:
		return string(c.Field) + "." + cmp.Or(strings.TrimPrefix(c.Heading, string(c.Field)+"."), c.Attribute)
	default:
		return string(c.Field)
	}
}

// ignoresOnPurpose reports whether a file of rejected rows says to leave a column out.
func (l Layout) ignoresOnPurpose(i int) bool {
	field, _ := reimportedField(l.headings(), i)
	return field == FieldIgnore
}

func isRemarksFile(headings []string) bool {
	return len(headings) > len(remarkHeadings) && slices.Equal(headings[:len(remarkHeadings)], remarkHeadings)
}

// reimportedField undoes reimportHeading, if the headings are those of a file of rejected rows.
func reimportedField(headings []string, i int) (Field, bool) {
	if !isRemarksFile(headings) {
		return "", false
	}
	if i < len(remarkHeadings) {
		return FieldIgnore, true
	}
	prefix, _, _ := strings.Cut(headings[i], ".")
	field := Field(prefix)
	return field, field == FieldStatus || field == FieldIgnore || (field == FieldTopics || field.isExtra()) && headings[i] != prefix
}
