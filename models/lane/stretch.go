package lane

// Durations in this file are seconds.
const (
	// stretchGap is the pause after which a limiter has forgotten earlier calls.
	stretchGap = 1.0
	// shortStretch is the time within which any common limiter refuses a pace that is well too high.
	shortStretch = 2.0
	// Any limiter lets fewestTelling messages through, so an earlier refusal may have another cause.
	fewestTelling = 3
	// One stretch of fewer than fewestTrusted messages is not believed if it would halve the pace.
	fewestTrusted = 30

	// A limiter lets some seconds of its rate through at once. Until two stretches tell how many,
	// the guess is usualBurst, or with caution wholeBurst. It is taken to be longestBurst at most.
	usualBurst   = 0.5
	wholeBurst   = 1.0
	longestBurst = 3.0
	// A limiter that counts the last second refuses within one, or with jitter by windowEdge.
	// It forgives no jitter, so the pace keeps to windowShare of it.
	windowEdge  = 1.1
	windowShare = 0.975
	// A first stretch is put down to such a limiter if it has less than clearlyInWindow of a second's
	// messages. From there on a burst explains it as well, and one wait cannot tell the two apart.
	clearlyInWindow = 0.78
	// A limiter that counts by the clock's seconds passes the rest of one second as well, so its
	// stretches say only that the pace is too high. Each then cuts the pace by windowCut at most.
	windowCut = 0.1

	// leastCut makes every cut get somewhere. blindCut is for when there is no estimate to believe.
	leastCut = 0.02
	blindCut = 1.0 / 3

	// bearableLoss is the share of the time lost to waits up to which one cut is test enough.
	bearableLoss = 1.0 / 3
	// A wait of costlyWait times its stretch is worth a cautious guess, to avoid a second.
	costlyWait = 1.3

	// A limit is held for sureHold times what a wait loses, so that probes which fail cost under 3%.
	// A guess is held for unsureHold times that. No hold is longer than longestHold.
	sureHold    = 40.0
	unsureHold  = 5.0
	longestHold = 300.0
)

// stretch is the calls from a wait, a pause or a slack time up to some call, which is not counted.
type stretch struct {
	Messages int     `json:"messages"`
	Seconds  float64 `json:"seconds"`
	// Pace is what the lane allowed at its end.
	Pace float64 `json:"pace"`
	// Alone says that the call was the first since the wait or the pause.
	Alone bool `json:"alone,omitzero"`
}

// slack reports whether the stretch used less than half of its pace.
func (s stretch) slack() bool { return float64(s.Messages) < s.Seconds*s.Pace/2 }

// thin reports whether the stretch was too short to show a limit on the bot's pace.
func (s stretch) thin() bool { return s.Messages < fewestTelling }

// proves returns a pace that the limit cannot be below, since the stretch was accepted.
func (s stretch) proves() float64 { return float64(s.Messages) / (s.Seconds + longestBurst) }

// fitsWindow reports whether a limiter that counts the last second could have ended the stretch.
func (s stretch) fitsWindow() bool { return s.Seconds <= windowEdge && float64(s.Messages) >= s.Pace/2 }

func (s stretch) longerThan(other stretch) bool {
	return float64(s.Messages) > 1.05*float64(other.Messages)+1
}

// judgedWait is a flood wait, with what came before it and what was made of it.
type judgedWait struct {
	After   stretch `json:"after"`
	Seconds float64 `json:"seconds"`
	// Grown says that it was a penalty for going on after the wait before. Cut says that it slowed the pace.
	Grown bool `json:"grown,omitzero"`
	Cut   bool `json:"cut,omitzero"`
	// LimitBefore is the learned limit until it came.
	LimitBefore float64 `json:"limit_before,omitzero"`
}

func (w judgedWait) happened() bool { return w.Seconds > 0 }
func (w judgedWait) thin() bool     { return w.happened() && w.After.thin() }

// outgrows reports whether w is clearly longer than the last wait, and came soon after it.
func (w judgedWait) outgrows(last judgedWait) bool {
	return w.Seconds >= max(1.5*last.Seconds, last.Seconds+2) && w.After.Seconds < 5*w.Seconds
}

// repeats reports whether w came after as many messages as the last wait. A limit does that, and chance seldom.
func (w judgedWait) repeats(last judgedWait) bool {
	return last.happened() && !w.After.longerThan(last.After) && !last.After.longerThan(w.After)
}

// showsCutInVain reports whether the slower pace let no more messages through than before, so
// that the pace is not what draws the waits. Costly waits are worth deeper cuts first: a
// limiter that counts several seconds at a time also lets the same number through.
func (w judgedWait) showsCutInVain(last judgedWait, full float64) bool {
	s := w.After
	slowedBy, lost := 1-s.Pace/full, w.Seconds/(s.Seconds+w.Seconds)
	pastAnyWindow := s.Seconds > shortStretch || s.Seconds > windowEdge && w.repeats(last)
	return pastAnyWindow && !s.longerThan(last.After) && (lost < bearableLoss || slowedBy > lost)
}

// hold is how long to keep to a limit that w led to. A limiter saves up a burst during a wait, which is not lost.
func (w judgedWait) hold(sure bool) float64 {
	factor := unsureHold
	if sure {
		factor = sureHold
	}
	return min(factor*(w.Seconds-usualBurst), longestHold)
}

type estimate struct {
	limit float64
	// sure is false where the limit may well be much higher.
	sure bool
}

// estimate works out the true limit from the stretch before w. A limiter lets through a
// burst, and then its rate: messages = burst + limit × seconds. One stretch needs a guess
// at the burst. Two at different paces give both.
func (w judgedWait) estimate(last judgedWait) estimate {
	s, earlier := w.After, last.After
	if s.thin() {
		return estimate{limit: s.Pace * (1 - blindCut)}
	}
	// The limiter ran out somewhere between the last message and the refused one.
	messages := float64(s.Messages)
	e := estimate{limit: (messages + 0.5) / (s.Seconds + usualBurst), sure: s.Seconds > usualBurst}
	compared := last.Cut && !earlier.thin()
	switch {
	case compared && s.longerThan(earlier) && s.Seconds > earlier.Seconds:
		slope := float64(s.Messages-earlier.Messages) / (s.Seconds - earlier.Seconds)
		if s.Seconds < shortStretch && slope < 0.9*messages/(s.Seconds+wholeBurst) {
			// Jitter, or where a fixed window happened to begin, makes short stretches differ too.
			e.sure = false
		} else {
			e.limit = slope * (1 - leastCut)
		}
	case compared && s.Seconds > windowEdge && s.Seconds <= 2*windowEdge:
		// A burst would have lasted for more messages at the slower pace.
		e.limit = max(e.limit, s.Pace*(1-windowCut))
	case s.fitsWindow() && (compared || messages < clearlyInWindow*s.Pace):
		// Too high a guess costs one more wait, which corrects it. Too low a one goes unnoticed.
		e.limit = messages * windowShare
	case s.Seconds > wholeBurst+usualBurst && w.Seconds > costlyWait*s.Seconds:
		e.limit = (messages + 0.5) / (s.Seconds + wholeBurst)
	}
	if !compared && s.Messages < fewestTrusted && max(e.limit, messages) < s.Pace/2 {
		e.limit = s.Pace * (1 - blindCut)
	}
	// To go slower than the stretch did, its wait included, would cost more than the waits.
	e.limit = min(max(e.limit, messages/(s.Seconds+w.Seconds)), s.Pace*(1-leastCut))
	return e
}
