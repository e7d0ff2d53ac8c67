// Package times has the arithmetic on times that package time lacks.
package times

import "time"

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Sooner returns the sooner of two times.
func Sooner(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// FitsJSON reports whether the API and events can write a time once it is read back
// from the database, in the server's zone. JSON has only the years 0 to 9999.
func FitsJSON(t time.Time) bool {
	_, err := t.Local().MarshalJSON()
	return err == nil
}
