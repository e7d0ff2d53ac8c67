package outbox

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/internal/times"
)

// Cohort is the copies that share a clock and a slot. A forecast
// works on cohorts, so a million copies cost it no more than a few.
type Cohort struct {
	bot.Clock
	Slot
	Copies int64
}

// ForecastInput is all that decides how a broadcast's sending goes, if Telegram takes every copy.
type ForecastInput struct {
	Timetable
	Cohorts []Cohort
	// From is the first moment at which the lane may send.
	From time.Time
	// Pace is in messages a second, and a copy is MessagesEach of them.
	Pace         float64
	MessagesEach int
	// These are zero if there is none. PaidMessages are those that already count against the cap.
	ExpiresAt              time.Time
	Canary                 int64
	StarsCap, PaidMessages int64
}

// Forecast says when a broadcast's unsent copies will go, and who will get none.
type Forecast struct {
	// Reached, Expired and OverCap add up to the unsent copies.
	Reached int64 `json:"reached"`
	Expired int64 `json:"expired"`
	// OverCap go only if someone raises the Stars cap.
	OverCap int64 `json:"over_cap"`
	// FirstAt and LastAt are when the first and the last copy go, and nil if none does.
	FirstAt *time.Time `json:"first_at"`
	LastAt  *time.Time `json:"last_at"`
	// CanaryAt is when the canary will pause the broadcast, and nil once the audience is copied. Later times take it to go on at once.
	CanaryAt *time.Time `json:"canary_at"`
	// Waves are in order, and each unsent copy is in one.
	Waves []Wave `json:"-"`
}

// Wave is the copies that fall due at one moment, for one reason.
type Wave struct {
	// At is when its first copy goes or, if none does, when it falls due.
	At         time.Time `json:"at"`
	Zones      []string  `json:"zones"`
	Recipients int64     `json:"recipients"`
	// Expired are those of the recipients for whom the broadcast expires first.
	Expired int64 `json:"expired"`
	// Postponed says that the local time had passed in these zones, so it is their next turn.
	Postponed bool `json:"postponed"`
	// QuietHours says that it waits for their end.
	QuietHours bool `json:"quiet_hours"`
	// Gone says that these copies have gone already.
	Gone bool `json:"gone"`
}

func (w *Wave) add(zone *time.Location, recipients int64) {
	w.Recipients += recipients
	if at, found := slices.BinarySearch(w.Zones, zone.String()); !found {
		w.Zones = slices.Insert(w.Zones, at, zone.String())
	}
}

// Forecast goes through the course as the claim would: the copies that fell
// due first go first, and one that meets quiet hours waits for their end.
func (c ForecastInput) Forecast() Forecast {
	p := playing{ForecastInput: c, now: c.From, waves: map[waveKey]*Wave{}, affordable: math.MaxInt64}
	p.interval = time.Duration(float64(time.Second) * float64(c.MessagesEach) / c.Pace)
	if c.StarsCap > 0 {
		p.affordable = max(c.StarsCap*messagesPerStar-c.PaidMessages, 0) / int64(c.MessagesEach)
	}
	for _, cohort := range c.Cohorts {
		p.waiting = append(p.waiting, &waitingCohort{Cohort: cohort})
	}
	for len(p.waiting) > 0 && p.Reached < p.affordable && !p.expired(p.now) {
		p.step()
	}
	p.closeTheRest()

	p.Waves = []Wave{}
	for _, wave := range p.waves {
		p.Waves = append(p.Waves, *wave)
	}
	slices.SortFunc(p.Waves, func(a, b Wave) int {
		return cmp.Or(a.At.Compare(b.At), slices.Compare(a.Zones, b.Zones), cmp.Compare(b.Recipients, a.Recipients))
	})
	return p.Forecast
}

// playing is a course part of the way through.
type playing struct {
	ForecastInput
	Forecast
	// now is when the next copy may go.
	now        time.Time
	interval   time.Duration
	affordable int64
	waiting    []*waitingCohort
	waves      map[waveKey]*Wave
}

type waitingCohort struct {
	Cohort
	// awakeUntil is when its quiet hours next begin. Once that has come, the timetable is asked again.
	awakeUntil time.Time
}

type waveKey struct {
	due              int64
	postponed, quiet bool
}

func (p *playing) expired(at time.Time) bool { return !p.ExpiresAt.IsZero() && !p.ExpiresAt.After(at) }

// step sends the head of the queue until something changes.
func (p *playing) step() {
	due := slices.MinFunc(p.waiting, func(a, b *waitingCohort) int { return a.DueAt.Compare(b.DueAt) }).DueAt
	if p.now = times.Later(p.now, due); p.expired(p.now) {
		return
	}
	var head []*waitingCohort
	var queued int64
	until := cmp.Or(p.ExpiresAt, endOfTime)
	for _, cohort := range p.waiting {
		if cohort.DueAt.Equal(due) && p.awake(cohort) {
			head, queued, until = append(head, cohort), queued+cohort.Copies, times.Sooner(until, cohort.awakeUntil)
		}
	}
	if queued > 0 {
		inTime := int64((until.Sub(p.now)-1)/p.interval) + 1
		p.send(head, queued, min(queued, inTime, p.affordable-p.Reached))
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(c *waitingCohort) bool { return c.Copies == 0 })
}

// endOfTime is past any schedule that can be typed.
var endOfTime = time.Date(20_000, 1, 1, 0, 0, 0, 0, time.UTC)

// awake puts off a cohort that has met its quiet hours.
func (p *playing) awake(cohort *waitingCohort) bool {
	if cohort.awakeUntil.After(p.now) {
		return true
	}
	if cohort.Slot = p.outsideQuietHours(cohort.Clock, cohort.Slot, p.now); cohort.DueAt.After(p.now) {
		return false
	}
	cohort.awakeUntil = cmp.Or(p.quietHours(cohort.Clock).NextStart(p.now, p.Zone(cohort.Clock)), endOfTime)
	return true
}

// send shares n copies among cohorts that fell due together, whose chats are mixed in the queue.
func (p *playing) send(head []*waitingCohort, queued, n int64) {
	var counted, shared int64
	for _, cohort := range head {
		counted += cohort.Copies
		if share := n*counted/queued - shared; share > 0 {
			p.wave(cohort, p.now).add(p.Zone(cohort.Clock), share)
			cohort.Copies, shared = cohort.Copies-share, shared+share
		}
	}
	nth := func(i int64) *time.Time { return new(p.now.Add(time.Duration(i-1) * p.interval)) }
	more := slices.ContainsFunc(p.waiting, func(c *waitingCohort) bool { return c.Copies > 0 })
	if left := p.Canary - p.Reached; left > 0 && (left < n || left == n && more) {
		p.CanaryAt = nth(left)
	}
	p.FirstAt, p.LastAt = cmp.Or(p.FirstAt, nth(1)), nth(n)
	p.Reached, p.now = p.Reached+n, *nth(n + 1)
}

// closeTheRest accounts for the copies that the expiry or the cap has stopped.
func (p *playing) closeTheRest() {
	for _, cohort := range p.waiting {
		wave := p.wave(cohort, cohort.DueAt)
		wave.add(p.Zone(cohort.Clock), cohort.Copies)
		if p.expired(times.Later(p.now, cohort.DueAt)) {
			wave.Expired, p.Expired = wave.Expired+cohort.Copies, p.Expired+cohort.Copies
		} else {
			p.OverCap += cohort.Copies
		}
	}
}

// wave is the one that a cohort is in now. If it is new, it begins at a given time.
func (p *playing) wave(cohort *waitingCohort, begins time.Time) *Wave {
	key := waveKey{cohort.DueAt.Unix(), p.postponed(cohort.Clock, cohort.TurnAt), cohort.Reason == ReasonQuietHours}
	if p.waves[key] == nil {
		p.waves[key] = &Wave{At: begins, Postponed: key.postponed, QuietHours: key.quiet}
	}
	return p.waves[key]
}

func (t Timetable) postponed(chat bot.Clock, turn time.Time) bool {
	return t.LocalTime != "" && turn.After(t.LocalTime.In(t.Zone(chat)))
}
