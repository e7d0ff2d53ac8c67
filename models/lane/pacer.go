package lane

import (
	"math"
	"time"
)

// Durations in this file are seconds, since all of it is arithmetic on rates.
const (
	// toleratedShare of the sending time may go to waits, and firstAllowance more.
	// Slowing down would cost as much as such waits do.
	toleratedShare = 0.12
	firstAllowance = 1.0
	// At most savedWaits waits are tolerated on the strength of a calm past.
	savedWaits = 4
	// provenFade is what each wait leaves of the proof that earlier stretches gave.
	provenFade = 0.97

	// After a wait of longWait, or one that has grown, the pace is cautiousShare of
	// the estimated limit. After two in a row that have grown, it is backOffShare.
	longWait      = 20.0
	cautiousShare = 0.8
	backOffShare  = 0.5

	// After a hold, a probe raises the pace every probeStep: by firstRaise, and each time by twice as much.
	probeStep  = 10.0
	firstRaise = 0.04
	// idleWeight is what a second without sending counts towards a hold: the next
	// broadcast starts from what was learned, and tomorrow's does not.
	idleWeight = 1.0 / 60
	// After longPause without sending, a wait is no longer compared with earlier ones.
	longPause = 60.0
)

// pacer learns a limit that is lower than the bot's rate from the flood waits that
// calls meet. It is plain data and arithmetic: the lane stores it, and gives it the time.
//
// It sends at the full pace until waits cost too much. It then cuts the pace to an estimate of the
// limit, holds that for a while, and probes upward in steps until a wait or the full pace is reached.
// count hears of each call, and flooded decides what each wait means.
type pacer struct {
	// Limit is the pace that is taken to be safe, and zero if none was learned.
	Limit float64 `json:"limit,omitzero"`
	// Age is the sending time since Limit was set. Once it passes Hold, the pace probes upward.
	Age  float64 `json:"age,omitzero"`
	Hold float64 `json:"hold,omitzero"`
	// Credit is how much waiting the sending so far has made tolerable.
	Credit float64 `json:"credit,omitzero"`
	// Proven is a pace that recent stretches have shown to be within the limit.
	Proven float64 `json:"proven,omitzero"`
	// StrayWait is the length of the waits that come whatever the pace, if any have.
	StrayWait float64 `json:"stray_wait,omitzero"`

	// The stretch under way began at Began, and has had Messages. Its pace is spent until BusyUntil.
	Began     time.Time `json:"began,omitzero"`
	Messages  int       `json:"messages,omitzero"`
	BusyUntil time.Time `json:"busy_until,omitzero"`

	// Last is the latest wait that was judged.
	Last judgedWait `json:"last,omitzero"`
	// Comparison stops waits that come by chance from cutting the pace again and again.
	Comparison comparison `json:"comparison,omitzero"`
}

// pace is the messages a second to send at, given the most that the bot's settings allow.
func (p *pacer) pace(now time.Time, full float64) float64 {
	return p.paceAtStep(p.step(now), full)
}

// step counts the raises of the probe that is under way.
func (p *pacer) step(now time.Time) int {
	return int(max(math.Ceil((p.age(now)-p.Hold)/probeStep), 0))
}

func (p *pacer) age(now time.Time) float64 { return p.Age + p.idle(now)*idleWeight }

func (p *pacer) idle(now time.Time) float64 { return max(now.Sub(p.BusyUntil).Seconds(), 0) }

// paceAtStep is the learned limit after so many raises of a probe.
func (p *pacer) paceAtStep(step int, full float64) float64 {
	if p.Limit == 0 {
		return full
	}
	pace := p.Limit
	for raise := firstRaise; step > 0 && pace < full; step, raise = step-1, raise*2 {
		pace *= 1 + raise
	}
	return min(pace, full)
}

// count notes a call of so many messages, and returns the stretch that came before it.
func (p *pacer) count(now time.Time, messages int, full float64) stretch {
	pace := p.pace(now, full)
	if idle := p.idle(now); idle > stretchGap {
		p.restartAfter(idle)
	}
	before := stretch{Messages: p.Messages, Seconds: now.Sub(p.Began).Seconds(), Pace: pace, Alone: p.Messages == 0}
	if before.Alone || before.slack() {
		// A preview just before a launch, for one, is no part of the run that follows it.
		p.Began, p.Messages, before.Messages, before.Seconds = now, 0, 0, 0
	}
	takes := float64(messages) / pace
	if p.Limit > 0 {
		p.Age = p.age(now) + takes
		// A probe that has held the full pace for a step has shown the limit to be gone.
		if p.paceAtStep(p.step(now)-2, full) == full {
			p.Limit, p.Age, p.Hold = 0, 0, 0
		}
	}
	p.Credit += takes * toleratedShare
	p.Messages += messages
	p.BusyUntil = now.Add(duration(takes))
	return before
}

// restartAfter begins anew after a pause. Only the learned limit outlasts a long one.
func (p *pacer) restartAfter(idle float64) {
	p.Messages, p.Credit = 0, min(p.Credit, 0)
	if idle > longPause {
		p.Last, p.Comparison, p.Proven, p.StrayWait = judgedWait{}, comparison{}, 0, 0
	}
}

// interrupt ends the stretch under way with a wait, which is not idle time.
func (p *pacer) interrupt(until time.Time) { p.Messages, p.BusyUntil = 0, until }

// flooded judges a wait of so many seconds, met by the call that followed a stretch.
func (p *pacer) flooded(now time.Time, after stretch, seconds, full float64) {
	last, step := p.Last, p.step(now)
	wait := judgedWait{After: after, Seconds: max(seconds, 1), LimitBefore: p.Limit}
	wait.Grown = last.Seconds > p.StrayWait && wait.outgrows(last)
	probing := p.Limit > 0 && step > 0

	p.interrupt(now.Add(duration(seconds)))
	p.Credit = min(p.Credit, savedWaits*wait.Seconds)
	p.Proven = max(p.Proven*provenFade, after.proves())
	if wait.Grown || wait.repeats(last) {
		p.Proven = after.proves()
	}
	p.Comparison.add(wait)

	switch {
	case wait.Grown || wait.Seconds >= longWait && !after.thin():
		p.backOff(&wait, last)
	case last.Cut && wait.showsCutInVain(last, full), p.Comparison.favoursFullPace():
		// The pace is not what draws these waits.
		p.Limit, p.StrayWait = 0, wait.Seconds
		p.Comparison.startOver()
	case p.Comparison.PatienceLeft > 0 && wait.Seconds <= p.StrayWait:
		p.Comparison.PatienceLeft--
	case after.Alone, after.thin() && !last.thin():
		// It may be about one chat. If it is not, the next wait will tell.
	case p.tolerates(wait, last, probing):
		p.tolerate(wait, probing)
	case probing && !after.thin():
		p.endProbe(step, wait, full)
	default:
		p.cut(&wait, last)
	}
	p.Last = wait
}

// cut slows to the estimated limit, but not below a pace that has been proven.
func (p *pacer) cut(wait *judgedWait, last judgedWait) {
	wait.Cut = true
	if wait.repeats(last) {
		p.StrayWait = 0
	}
	estimate, floor := wait.estimate(last), min(p.Proven, wait.After.Pace*(1-leastCut))
	p.keepTo(max(estimate.limit, floor), wait.hold(estimate.sure))
}

// floodedAgain judges a wait that a retry met, which as a rule is about the retry's chat.
func (p *pacer) floodedAgain(now time.Time, after stretch, seconds, full float64) {
	switch wait := (judgedWait{After: after, Seconds: seconds}); {
	case !after.Alone && wait.repeats(p.Last):
		// Retries go first, so a limit that passes fewer calls than were in flight only ever meets retries.
		p.flooded(now, after, seconds, full)
	case after.Alone && p.Last.Cut && !p.Last.Grown && !wait.outgrows(p.Last):
		// It was the first call once the last wait was over, so that one was about its chat too.
		p.Limit, p.Last.Cut = p.Last.LimitBefore, false
	}
}

// tolerates reports whether the wait costs less than slowing down would.
func (p *pacer) tolerates(wait, last judgedWait, probing bool) bool {
	switch {
	case wait.Seconds > p.Credit+firstAllowance, wait.repeats(last) && wait.After.Seconds < shortStretch:
		return false
	case probing:
		// A wait is what a probe expects, unless such waits come anyway.
		return wait.Seconds <= p.StrayWait
	}
	return true
}

// tolerate pays for a wait out of the credit. One that ended a long stretch is taken for a stray.
func (p *pacer) tolerate(wait judgedWait, probing bool) {
	p.Credit -= wait.Seconds
	if probing || wait.After.Seconds < shortStretch {
		return
	}
	if p.StrayWait == 0 && p.Limit > 0 {
		// The learned limit may be a hair too high.
		p.Limit = max(p.Limit*(1-leastCut), 1)
	}
	p.StrayWait = wait.Seconds
}

// backOff keeps well clear of a limit whose waits are long, and more so while they grow.
func (p *pacer) backOff(wait *judgedWait, last judgedWait) {
	share := cautiousShare
	if wait.Grown && last.Grown {
		share = backOffShare
	}
	wait.Cut, p.StrayWait, p.Comparison = true, 0, comparison{}
	p.keepTo(wait.estimate(last).limit*share, wait.hold(!wait.After.thin()))
}

// endProbe goes back to the last step that passed, less what a burst may have covered of it.
func (p *pacer) endProbe(step int, wait judgedWait, full float64) {
	passed := p.paceAtStep(step-1, full) * probeStep / (probeStep + usualBurst)
	if passed > p.Limit {
		p.keepTo(passed, wait.hold(false))
		return
	}
	p.keepTo(p.Limit, min(max(2*p.Hold, wait.hold(true)), longestHold))
	p.StrayWait = 0
}

// keepTo sets the limit, and how long to send at it before a probe.
func (p *pacer) keepTo(limit, hold float64) {
	p.Limit, p.Age, p.Hold, p.Credit = max(limit, 1), 0, hold, min(p.Credit, 0)
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
