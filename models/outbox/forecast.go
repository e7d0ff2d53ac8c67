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
	// CanaryAt is when the canary will pause the broadcast, and nil once the audience is enqueued. Later times take it to go on at once.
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

// Forecast simulates the sending in the order that claims take: the copies that fell
// due first go first, and one that meets quiet hours waits for their end.
func (c ForecastInput) Forecast() Forecast {
	s := simulation{ForecastInput: c, now: c.From, waves: map[waveKey]*Wave{}, affordable: math.MaxInt64}
	s.interval = time.Duration(float64(time.Second) * float64(c.MessagesEach) / c.Pace)
	if c.StarsCap > 0 {
		s.affordable = max(c.StarsCap*messagesPerStar-c.PaidMessages, 0) / int64(c.MessagesEach)
	}
	for _, cohort := range c.Cohorts {
		s.waiting = append(s.waiting, &waitingCohort{Cohort: cohort})
	}
	for len(s.waiting) > 0 && s.Reached < s.affordable && !s.expired(s.now) {
		s.step()
	}
	s.countUnsent()

	s.Waves = []Wave{}
	for _, wave := range s.waves {
		s.Waves = append(s.Waves, *wave)
	}
	slices.SortFunc(s.Waves, func(a, b Wave) int {
		return cmp.Or(a.At.Compare(b.At), slices.Compare(a.Zones, b.Zones), cmp.Compare(b.Recipients, a.Recipients))
	})
	return s.Forecast
}

// simulation is a forecast while it is being worked out.
type simulation struct {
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

func (s *simulation) expired(at time.Time) bool {
	return !s.ExpiresAt.IsZero() && !s.ExpiresAt.After(at)
}

// step sends the head of the queue until something changes.
func (s *simulation) step() {
	due := slices.MinFunc(s.waiting, func(a, b *waitingCohort) int { return a.DueAt.Compare(b.DueAt) }).DueAt
	if s.now = times.Later(s.now, due); s.expired(s.now) {
		return
	}
	var head []*waitingCohort
	var queued int64
	until := cmp.Or(s.ExpiresAt, endOfTime)
	for _, cohort := range s.waiting {
		if cohort.DueAt.Equal(due) && s.awake(cohort) {
			head, queued, until = append(head, cohort), queued+cohort.Copies, times.Sooner(until, cohort.awakeUntil)
		}
	}
	if queued > 0 {
		inTime := int64((until.Sub(s.now)-1)/s.interval) + 1
		s.send(head, queued, min(queued, inTime, s.affordable-s.Reached))
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(c *waitingCohort) bool { return c.Copies == 0 })
}

// endOfTime is past any schedule that can be typed.
var endOfTime = time.Date(20_000, 1, 1, 0, 0, 0, 0, time.UTC)

// awake reports whether a cohort may be sent to now. If it is in quiet hours, it is put off until they end.
func (s *simulation) awake(cohort *waitingCohort) bool {
	if cohort.awakeUntil.After(s.now) {
		return true
	}
	if cohort.Slot = s.outsideQuietHours(cohort.Clock, cohort.Slot, s.now); cohort.DueAt.After(s.now) {
		return false
	}
	cohort.awakeUntil = cmp.Or(s.quietHours(cohort.Clock).NextStart(s.now, s.Zone(cohort.Clock)), endOfTime)
	return true
}

// send shares n copies among cohorts that fell due together, whose chats are mixed in the queue.
func (s *simulation) send(head []*waitingCohort, queued, n int64) {
	var counted, shared int64
	for _, cohort := range head {
		counted += cohort.Copies
		if share := n*counted/queued - shared; share > 0 {
			s.wave(cohort, s.now).add(s.Zone(cohort.Clock), share)
			cohort.Copies, shared = cohort.Copies-share, shared+share
		}
	}
	nth := func(i int64) *time.Time { return new(s.now.Add(time.Duration(i-1) * s.interval)) }
	more := slices.ContainsFunc(s.waiting, func(c *waitingCohort) bool { return c.Copies > 0 })
	if left := s.Canary - s.Reached; left > 0 && (left < n || left == n && more) {
		s.CanaryAt = nth(left)
	}
	s.FirstAt, s.LastAt = cmp.Or(s.FirstAt, nth(1)), nth(n)
	s.Reached, s.now = s.Reached+n, *nth(n + 1)
}

// countUnsent accounts for the copies that the expiry or the cap has stopped.
func (s *simulation) countUnsent() {
	for _, cohort := range s.waiting {
		wave := s.wave(cohort, cohort.DueAt)
		wave.add(s.Zone(cohort.Clock), cohort.Copies)
		if s.expired(times.Later(s.now, cohort.DueAt)) {
			wave.Expired, s.Expired = wave.Expired+cohort.Copies, s.Expired+cohort.Copies
		} else {
			s.OverCap += cohort.Copies
		}
	}
}

// wave is the one that a cohort is in now. If it is new, it begins at a given time.
func (s *simulation) wave(cohort *waitingCohort, begins time.Time) *Wave {
	key := waveKey{cohort.DueAt.Unix(), s.postponed(cohort.Clock, cohort.TurnAt), cohort.Reason == ReasonQuietHours}
	if s.waves[key] == nil {
		s.waves[key] = &Wave{At: begins, Postponed: key.postponed, QuietHours: key.quiet}
	}
	return s.waves[key]
}

func (t Timetable) postponed(chat bot.Clock, turn time.Time) bool {
	return t.LocalTime != "" && turn.After(t.LocalTime.In(t.Zone(chat)))
}
