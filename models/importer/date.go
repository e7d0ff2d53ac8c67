package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// calendar reads the consent dates of a file.
type calendar struct {
	order DateOrder
	// zone is the bot's, for what names none. now is the time of the upload.
	zone *time.Location
	now  time.Time
}

var (
	epochTime  = regexp.MustCompile(`^(\d{9,10})(?:\d{3}|\d{6}|[.,]\d+)?$`)
	serialTime = regexp.MustCompile(`^(\d{5})(?:[.,](\d+))?$`)
	packedTime = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)(z?))?$`)
	// The groups are hour, minute, second, a or p, a name for UTC, and an offset's sign, hours and minutes.
	timeOfDay = regexp.MustCompile(`(?:t|[\s,]+(?:at |в )?|日)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(z|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?(?: [a-z]{3,4}| \(.*\))?)?$`)
	dateShape = regexp.MustCompile(`^(\d{1,4})\s*[-/.年 ]\s*(\d\d?)\s*[-/.月 ]\s*(\d{1,4})\s*(?:日|г)?\.?$`)
	dateWord  = regexp.MustCompile(`\d+|\pL+`)
	// dateFiller stands beside a month's name, and says nothing.
	dateFiller = regexp.MustCompile(`^((mon|tue|wed|thu|fri|sat|sun)\pL*|st|nd|rd|th|of|г|года)$`)
	monthNames = [...]string{"jan янв", "feb фев", "mar мар", "apr апр", "may май мая", "jun июн", "jul июл", "aug авг", "sep сен", "oct окт", "nov ноя", "dec дек"}
)

// number is for what a pattern has admitted: a few digits, or none.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// writtenDate is a cell taken apart.
type writtenDate struct {
	// numbers stand as they were written. order is empty unless the cell itself tells it.
	numbers [3]string
	order   DateOrder
	// clock has the groups of timeOfDay, or is nil.
	clock []string
}

func splitDate(cell string) (d writtenDate, ok bool) {
	cell = packedTime.ReplaceAllStringFunc(cell, func(packed string) string {
		return strings.TrimSuffix(packedTime.ReplaceAllString(packed, "$1-$2-$3 $4:$5:$6$7"), " ::")
	})
	if d.clock = timeOfDay.FindStringSubmatch(cell); d.clock != nil {
		cell = strings.TrimSuffix(cell, d.clock[0])
	}
	if found := dateShape.FindStringSubmatch(cell); found != nil {
		if d.numbers = [3]string(found[1:]); len(found[1]) == 4 || strings.Contains(cell, "年") {
			d.order = YearFirst
		}
		return d, true
	}
	words := slices.DeleteFunc(dateWord.FindAllString(cell, -1), dateFiller.MatchString)
	for i, word := range words {
		if month := monthOf(word); month > 0 && len(words) == 3 {
			others := slices.Delete(words, i, i+1)
			if d.numbers, d.order = [3]string{others[0], strconv.Itoa(month), others[1]}, DayFirst; len(others[0]) == 4 {
				d.order = YearFirst
			}
			return d, number(others[0]) > 0 && number(others[1]) > 0
		}
	}
	return d, false
}

func monthOf(word string) int {
	return 1 + slices.IndexFunc(monthNames[:], func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool { return strings.HasPrefix(word, name) })
	})
}

// dayIn returns the day that the numbers are in an order, as its start in UTC, if the calendar has it.
func (d writtenDate) dayIn(order DateOrder, now time.Time) (day time.Time, ok bool) {
	date, month, year := d.numbers[0], d.numbers[1], d.numbers[2]
	switch order {
	case MonthFirst:
		date, month = month, date
	case YearFirst:
		date, year = year, date
	default:
	}
	y := number(year)
	if len(year) == 2 {
		if y += 2000; y >= subscriber.EarliestConsentYear+100 {
			y -= 100
		}
	}
	day = time.Date(y, time.Month(number(month)), number(date), 0, 0, 0, 0, time.UTC)
	exists := len(year)%2 == 0 && day.Day() == number(date) && int(day.Month()) == number(month)
	// 31/12/24 is not of 2031.
	return day, exists && (order != YearFirst || d.order == YearFirst || y <= now.Year())
}

// days returns the different days that the numbers can be in some orders, and the orders that fit.
func (d writtenDate) days(orders []DateOrder, now time.Time) (days []time.Time, fitting []DateOrder) {
	for _, order := range orders {
		if day, ok := d.dayIn(order, now); ok {
			if fitting = append(fitting, order); !slices.ContainsFunc(days, day.Equal) {
				days = append(days, day)
			}
		}
	}
	return days, fitting
}

// on gives a day the cell's time. Without one it is noon, which is the same day in most zones.
func (d writtenDate) on(day time.Time, zone *time.Location) (at time.Time, ok bool) {
	if d.clock == nil {
		return time.Date(day.Year(), day.Month(), day.Day(), 12, 0, 0, 0, zone), true
	}
	hour, minute, second, half := number(d.clock[1]), number(d.clock[2]), number(d.clock[3]), d.clock[4]
	ok = hour < 24 && minute < 60 && second <= 60 && (half == "" || hour <= 12) && number(d.clock[7]) <= 14
	if half != "" {
		hour %= 12
	}
	if half == "p" {
		hour += 12
	}
	if offset := number(d.clock[7])*3600 + number(d.clock[8])*60; d.clock[6] == "-" {
		zone = time.FixedZone("", -offset)
	} else if d.clock[5]+d.clock[6] != "" {
		zone = time.FixedZone("", offset)
	}
	return time.Date(day.Year(), day.Month(), day.Day(), hour, minute, second, 0, zone), ok
}

func foldDate(cell string) string {
	return strings.ToLower(strings.TrimSpace(norm.NFKC.String(models.Storable(cell, 2*subscriber.MaxQuoted))))
}

// read refuses what is no date, can be several, or is still to come.
func (c calendar) read(cell string) (at time.Time, err error) {
	quoted := models.Storable(strings.TrimSpace(cell), subscriber.MaxQuoted)
	at, wholeDay, readings := c.moment(foldDate(cell))
	begins := at
	if wholeDay {
		begins = time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, c.zone)
	}
	switch {
	case readings > 1:
		return at, models.Invalid("date_order", "%q can be read in more than one way. Say in which order the file writes day, month and year.", quoted)
	case readings == 0 && c.order.settled():
		return at, models.Invalid("date", "%q is not a date, or not in the column's order: %s.", quoted, c.order.Label())
	case readings == 0 || at.Year() < subscriber.EarliestConsentYear:
		return at, models.Invalid("date", "%q is not a date that Sluice knows. Write it as 2024-03-31.", quoted)
	case begins.After(c.now):
		return at, models.Invalid("date", "%q is in the future, so nobody can have agreed then.", quoted)
	case at.After(c.now):
		return c.now.Truncate(time.Second), nil
	}
	return at, nil
}

// moment also reports whether the cell has no time, and how many dates it can be.
func (c calendar) moment(cell string) (at time.Time, wholeDay bool, readings int) {
	if found := epochTime.FindStringSubmatch(cell); found != nil {
		return time.Unix(int64(number(found[1])), 0), false, 1
	}
	if found := serialTime.FindStringSubmatch(cell); found != nil {
		fraction, _ := strconv.ParseFloat("0."+found[2], 64) // They are digits.
		if wholeDay = fraction == 0; wholeDay {
			fraction = 0.5
		}
		// Spreadsheets count days from this one.
		return time.Date(1899, 12, 30+number(found[1]), 0, 0, int(fraction*86400+0.5), 0, c.zone), wholeDay, 1
	}
	d, ok := splitDate(cell)
	if !ok {
		return at, false, 0
	}
	orders := DateOrders()
	if d.order != "" {
		orders = []DateOrder{d.order}
	} else if c.order.settled() {
		orders = []DateOrder{c.order}
	}
	days, _ := d.days(orders, c.now)
	if len(days) != 1 {
		return at, false, len(days)
	}
	if at, ok = d.on(days[0], c.zone); !ok {
		return at, false, 0
	}
	return at, d.clock == nil, 1
}
