package ui

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Number groups digits: 1,204,000. It is for counts, not for ids.
func Number[N ~int | ~int32 | ~int64](n N) string { return english.Sprintf("%d", int64(n)) }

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
