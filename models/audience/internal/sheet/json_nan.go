package sheet

import "io"

// withoutNaN turns the NaN that Python writes for a missing value, and that JSON
// forbids, into an empty string. It keeps the length, so errors name the right byte.
type withoutNaN struct {
	text              io.Reader
	inString, escaped bool
	// matched counts the letters of a NaN so far.
	matched int
}

func (w *withoutNaN) Read(into []byte) (int, error) {
	const nan, empty = `NaN`, `"" `
	n, err := w.text.Read(into)
	for i, b := range into[:n] {
		if !w.inString && b == nan[w.matched] {
			into[i], w.matched = empty[w.matched], (w.matched+1)%len(nan)
			continue
		}
		// No string goes past its line, so a broken one does not affect the next.
		w.inString = b != '\n' && w.inString != (b == '"' && !w.escaped)
		w.escaped, w.matched = w.inString && b == '\\' && !w.escaped, 0
	}
	return n, err
}
