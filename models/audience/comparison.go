package audience

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Comparison is how a rule tests an attribute. Attributes are text: the SQL functions attribute_number,
// attribute_day and attribute_moment say which texts are numbers and dates, and give NULL for any other.
type Comparison string

// The comparisons: of text, of numbers, and of dates.
const (
	Equals   Comparison = ""
	Contains Comparison = "contains"

	MoreThan Comparison = "more_than"
	LessThan Comparison = "less_than"
	AtLeast  Comparison = "at_least"
	AtMost   Comparison = "at_most"
	Between  Comparison = "between"

	On         Comparison = "on"
	After      Comparison = "after"
	Before     Comparison = "before"
	OnOrAfter  Comparison = "on_or_after"
	OnOrBefore Comparison = "on_or_before"
	Within     Comparison = "within"
)

var (
	numberComparisons = []Comparison{MoreThan, LessThan, AtLeast, AtMost, Between}
	dateComparisons   = []Comparison{On, After, Before, OnOrAfter, OnOrBefore, Within}
	comparisons       = slices.Concat([]Comparison{Contains}, numberComparisons, dateComparisons)
)

// OfNumbers reports whether the attribute is read as a number.
func (c Comparison) OfNumbers() bool { return slices.Contains(numberComparisons, c) }

// OfDates reports whether it is read as a date.
func (c Comparison) OfDates() bool { return slices.Contains(dateComparisons, c) }

func (v resolver) attributeRule(r Rule) (_ Rule, err error) {
	if r.Attribute, err = parseAttributeName(v.field, r.Attribute); err != nil {
		return r, err
	}
	if r.Values, err = v.values(r); err != nil {
		return r, err
	}
	switch r.Date = strings.TrimSpace(r.Date); {
	case r.Compare == Contains && len(r.Values) == 0:
		err = models.Invalid(v.field, "The rule about “%s” needs the text to look for.", r.Attribute)
	case r.Compare.OfNumbers():
		r.Values, err = v.bounds(r)
	case r.Compare == Within:
		err = v.checkDays(r.Days)
	case r.Compare.OfDates() && !isDate(r.Date):
		err = models.Invalid(v.field, "The rule about “%s” needs a date such as 2026-03-31.", r.Attribute)
	}
	return r, err
}

// maxPlainNumber is the length up to which attribute_number reads a text.
const maxPlainNumber = 40

// bounds reads a rule's numbers as an attribute's are read, and spells them plainly.
func (v resolver) bounds(r Rule) ([]string, error) {
	if r.Compare == Between && len(r.Values) != 2 {
		return nil, models.Invalid(v.field, "The rule about “%s” needs two numbers: the least and the most.", r.Attribute)
	}
	if r.Compare != Between && len(r.Values) != 1 {
		return nil, models.Invalid(v.field, "The rule about “%s” needs one number.", r.Attribute)
	}
	plain, numbers := make([]string, len(r.Values)), make([]big.Rat, len(r.Values))
	for i, typed := range r.Values {
		if err := v.checkOneReading(typed); err != nil {
			return nil, err
		}
		if err := v.tx.Raw(`SELECT COALESCE(attribute_number(?)::text, '')`, typed).Scan(&plain[i]).Error; err != nil {
			return nil, fmt.Errorf("read a rule's number: %w", err)
		}
		if _, isNumber := numbers[i].SetString(plain[i]); !isNumber || len(plain[i]) > maxPlainNumber {
			return nil, models.Invalid(v.field, "%.64q is not a number such as 12 or 99.5, of at most %d characters.", typed, maxPlainNumber)
		}
		// The saved rule must pass again.
		if twoReadings.MatchString(plain[i]) {
			plain[i] += "0"
		}
	}
	if r.Compare == Between && numbers[0].Cmp(&numbers[1]) > 0 {
		return nil, models.Invalid(v.field, "Nothing lies between %s and %s. Put the smaller number first.", plain[0], plain[1])
	}
	return plain, nil
}

// compares is true for a chat whose attribute, under one of its stored names, meets a rule.
func (q query) compares(name string, r Rule) sql {
	index := slices.Index(q.askedAttributes(), name)
	stored, lowered := `s.`+q.storedColumns()[index], `s.`+attributeColumn(index)
	switch {
	case r.Compare.OfNumbers():
		return gorm.Expr(`COALESCE(?::text::numrange @> attribute_number(`+stored+`), false)`, r.numbers())
	case r.Compare.OfDates():
		days, moments := q.dates(r)
		return gorm.Expr(`COALESCE(? @> attribute_moment(`+stored+`), ? @> attribute_day(`+stored+`), false)`, moments, days)
	case len(r.Values) == 0:
		return models.Shows(gorm.Expr(stored))
	}
	// PostgreSQL hashes a long array only if it is given as it is, so the values are lowered beforehand.
	var values []string
	for _, value := range r.sortedValues() {
		values = append(values, q.lowered[value])
	}
	if r.Compare == Equals {
		return gorm.Expr(`COALESCE(`+lowered+` = ANY(?::text[]), false)`, models.Array(values))
	}
	for i, value := range values {
		values[i] = "%" + asPattern.Replace(value) + "%"
	}
	return gorm.Expr(`COALESCE(replace(`+lowered+`, 'ς', 'σ') LIKE ANY(?::text[]), false)`, models.Array(values))
}

// asPattern makes a text stand for itself in LIKE. Greek has two lower cases of Σ, by its place in the word.
var asPattern = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`, "ς", "σ")

// numbers is the range of those that meet the rule, as PostgreSQL writes one.
func (r Rule) numbers() string {
	switch n := r.Values[0]; r.Compare {
	case MoreThan:
		return "(" + n + ",)"
	case LessThan:
		return "(," + n + ")"
	case AtLeast:
		return "[" + n + ",)"
	case AtMost:
		return "(," + n + "]"
	default:
		return "[" + n + "," + r.Values[1] + "]"
	}
}

// dates is the range of days that meet a rule, and the same as moments, for a value that names its own time zone.
func (q query) dates(r Rule) (days, moments sql) {
	day, _ := time.Parse(time.DateOnly, r.Date) // Resolve has checked it.
	if r.Compare == Within {
		year, month, today := q.now.In(q.zone).Date()
		day = time.Date(year, month, today, 0, 0, 0, 0, time.UTC)
	}
	// A missing end is open.
	var first, end *time.Time
	switch next := day.AddDate(0, 0, 1); r.Compare {
	case Within:
		first, end = new(day.AddDate(0, 0, -r.Days)), &next
	case After:
		first = &next
	case OnOrAfter:
		first = &day
	case Before:
		end = &day
	case OnOrBefore:
		end = &next
	default:
		first, end = &day, &next
	}
	midnight := func(day *time.Time) *time.Time {
		if day == nil {
			return nil
		}
		return new(time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, q.zone))
	}
	return gorm.Expr(`daterange(?::date, ?::date)`, first, end), gorm.Expr(`tstzrange(?::timestamptz, ?::timestamptz)`, midnight(first), midnight(end))
}
