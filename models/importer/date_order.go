package importer

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"example.com/sluice/models/i18n"
)

// DateOrder is how a column writes a date such as 01/02/2024. It is empty if no cell depends on that.
type DateOrder string

// The orders. Under OrderUnclear a cell is taken only if it can be just one date.
const (
	DayFirst     DateOrder = "dmy"
	MonthFirst   DateOrder = "mdy"
	YearFirst    DateOrder = "ymd"
	OrderUnclear DateOrder = "unclear"
)

// DateOrders lists those that a person can choose.
func DateOrders() []DateOrder { return []DateOrder{DayFirst, MonthFirst, YearFirst} }

func (o DateOrder) settled() bool { return o != "" && o != OrderUnclear }

// Label is the order as people read it, in lower case.
func (o DateOrder) Label() i18n.Text {
	switch o {
	case DayFirst:
		return i18n.T("day, month, year")
	case MonthFirst:
		return i18n.T("month, day, year")
	case YearFirst:
		return i18n.T("year, month, day")
	default:
		return i18n.Verbatim(string(o))
	}
}

// KeepsDates reports whether a mapping takes no other column for the consent dates than the layout does.
func (l Layout) KeepsDates(m Mapping) bool {
	chosen := slices.Index(m.Columns, FieldConsentDate)
	return chosen < 0 || chosen == l.columnFor(FieldConsentDate)
}

// plainDatesRead is how many dates that tell their own order end the search for others.
// One that comes later is still never guessed at, since the order then stays open.
const plainDatesRead = 1000

// findDateOrder reads the column of consent dates, and takes the one order that fits all of it.
func (l *Layout) findDateOrder(file importFile, imp Import) error {
	l.DateOrder = ""
	column := l.columnFor(FieldConsentDate)
	if column < 0 {
		return nil
	}
	rows, err := file.rows(*l)
	if err != nil {
		return err
	}
	now, possible, ambiguous := cmp.Or(imp.CreatedAt, time.Now()), DateOrders(), false
	// judged has the days that depend on the order, as they are written. A million rows have a few thousand.
	judged := map[string]bool{}
	for plain := 0; len(judged) > 0 || plain < plainDatesRead; {
		row, err := rows.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		day, _, _ := strings.Cut(row.Cell(column), " ")
		if day == "" || judged[day] && len(day) >= len("1/1/24") {
			continue
		}
		if _, err := l.chatIDOf(row); err != nil || !l.whySkipped(row).IsZero() {
			continue
		}
		d, ok := splitDate(foldDate(row.Cell(column)))
		if !ok || d.order != "" {
			plain++
		} else if days, fitting := d.days(DateOrders(), now); len(days) > 0 {
			possible = slices.DeleteFunc(possible, func(o DateOrder) bool { return !slices.Contains(fitting, o) })
			judged[strings.Clone(day)], ambiguous = true, ambiguous || len(days) > 1
		}
	}
	if len(possible) == 1 {
		l.DateOrder = possible[0]
	} else if ambiguous {
		l.DateOrder = OrderUnclear
	}
	return nil
}
