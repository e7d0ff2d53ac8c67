package i18n

import "time"

// Time is a moment inside a sentence, to the minute and in UTC. A page can find it
// again with Times, and show it in the viewer's zone.
func Time(at time.Time) Text { return T("%s", moment{at}) }

type moment struct{ at time.Time }

func (m moment) String() string { return m.at.UTC().Format("2 Jan 2006, 15:04 MST") }

// Times returns every Time that the text holds, at any depth.
func (t Text) Times() []time.Time {
	var times []time.Time
	for _, arg := range t.args {
		switch arg := arg.(type) {
		case moment:
			times = append(times, arg.at)
		case Text:
			times = append(times, arg.Times()...)
		}
	}
	return times
}
