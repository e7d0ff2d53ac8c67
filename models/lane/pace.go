package lane

import (
	"encoding/json"
	"fmt"
	"time"

	"example.com/sluice/models/bot"
)

// headroom keeps calls that bunch up on the way from passing the limit.
const headroom = 0.99

// FullPace is the messages a second that a bot may send when nothing slows it.
func FullPace(rate, reservedRate int, paid bool) float64 {
	if !paid {
		rate = min(rate, bot.FreeRate)
	}
	return max(float64(rate-reservedRate)*headroom, 1)
}

// pacing is what a lane has seen of its own sending: the column lanes.pacing.
type pacing struct {
	// Full is the bot's full pace when the pacers began. What they learned holds for no other.
	Full float64 `json:"full,omitzero"`
	// Telegram limits calls that spend Stars apart from those that do not. Paid counts both.
	Free pacer `json:"free,omitzero"`
	Paid pacer `json:"paid,omitzero"`
	// JudgedUntil is the end of the latest wait that was judged.
	JudgedUntil time.Time `json:"judged_until,omitzero"`
	Usage       usage     `json:"usage,omitzero"`
}

// Scan reads the column.
func (p *pacing) Scan(stored any) error {
	*p = pacing{}
	switch stored := stored.(type) {
	case []byte:
		return json.Unmarshal(stored, p)
	case string:
		return json.Unmarshal([]byte(stored), p)
	}
	return fmt.Errorf("a lane's pacing is stored as %T", stored)
}

// GormDataType tells GORM that the struct is one column.
func (*pacing) GormDataType() string { return "json" }

func (l *Lane) fullPace(paid bool) float64 { return FullPace(l.Rate, l.ReservedRate, paid) }

func (l *Lane) pacer(paid bool) *pacer {
	if paid {
		return &l.state.Pacing.Paid
	}
	return &l.state.Pacing.Free
}

// pace is the messages a second that the lane allows now.
func (l *Lane) pace(paid bool) float64 {
	pace := l.pacer(paid).pace(l.now, l.fullPace(paid))
	if l.keepsFreePace(paid) {
		return min(pace, l.pace(true))
	}
	return pace
}

// slowed reports whether a learned limit keeps the pace below the full one.
func (l *Lane) slowed(paid bool) bool { return l.pace(paid) < l.fullPace(paid) }

// forgetLimits drops what the lane has learned.
func (l *Lane) forgetLimits() { l.state.Pacing.Free, l.state.Pacing.Paid = pacer{}, pacer{} }

// followRate drops what was learned under other settings: an admin who changes the rate expects to get it.
func (l *Lane) followRate() {
	if full := l.fullPace(l.Paid); l.state.Pacing.Full != full {
		l.forgetLimits()
		l.state.Pacing.Full, l.changed = full, true
	}
}

// countedCall is what a permit must remember for a flood wait to be judged.
type countedCall struct {
	at    time.Time
	paid  bool
	after stretch
}

// count notes a call that gets a permit for a given time.
func (l *Lane) count(request Request, at time.Time) countedCall {
	l.state.Pacing.Usage.add(l.now, request)
	if l.keepsFreePace(request.Paid) {
		l.pacer(true).count(at, request.Messages, l.fullPace(true))
	}
	paid := l.Paid && request.Paid
	return countedCall{at: at, paid: paid, after: l.pacer(paid).count(at, request.Messages, l.fullPace(paid))}
}

// usualAnswer is the longest that an answer takes unless Telegram's server has sat out a wait itself.
const usualAnswer = time.Second

// judgeWait lets the pace learn from a wait that a permitted call met, and that the lane now keeps.
func (l *Lane) judgeWait(permit Permit, wait time.Duration) {
	pacing, call := &l.state.Pacing, permit.counted
	// Calls that were in flight together meet one wait, which is judged once.
	if permit.givenAt.Before(pacing.JudgedUntil) {
		return
	}
	pacing.JudgedUntil = l.state.NotBefore
	// Telegram names whole seconds, of which a little has passed by now.
	lost := (wait + max(l.now.Sub(call.at)-usualAnswer, 0)).Round(time.Second).Seconds()
	if permit.floodedBefore {
		l.pacer(call.paid).floodedAgain(l.now, call.after, lost, l.fullPace(call.paid))
	} else {
		l.pacer(call.paid).flooded(l.now, call.after, lost, l.fullPace(call.paid))
	}
	pacing.Free.interrupt(l.state.NotBefore)
	pacing.Paid.interrupt(l.state.NotBefore)
}
