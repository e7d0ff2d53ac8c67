package ui

import (
	"fmt"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Number groups digits: 1,204,000. It is for counts, not for ids.
func Number[N ~int | ~int32 | ~int64](n N) string { return english.Sprintf("%d", int64(n)) }

// Plural counts things: Plural(2, "copy", "copies") is "2 copies".
func Plural[N ~int | ~int32 | ~int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

// Percent gives a share to one decimal. Only all reads as 100%, and only none as 0%.
func Percent(part, whole int64) string {
	switch {
	case part <= 0 || whole <= 0:
		return "0%"
	case part*1000 < whole:
		return "<0.1%"
	}
	return fmt.Sprintf("%g%%", float64(part*1000/whole)/10)
}

// Duration gives the two largest units, rounded up to a second: "2 h 5 min".
func Duration(d time.Duration) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	seconds := int64((max(d, 0) + time.Second - 1) / time.Second)
	switch {
	case seconds >= day:
		return twoUnits(seconds/day, "d", seconds%day/hour, "h")
	case seconds >= hour:
		return twoUnits(seconds/hour, "h", seconds%hour/minute, "min")
	case seconds >= minute:
		return twoUnits(seconds/minute, "min", seconds%minute, "s")
	}
	return fmt.Sprintf("%d s", seconds)
}

func twoUnits(large int64, largeUnit string, small int64, smallUnit string) string {
	if small == 0 {
		return fmt.Sprintf("%d %s", large, largeUnit)
	}
	return fmt.Sprintf("%d %s %d %s", large, largeUnit, small, smallUnit)
}
