package simulator

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Fault is what happens to a call in place of the usual. The zero value is
// the usual. A fault that replaces the answer does not carry the call out,
// unless it is marked AfterDelivering.
type Fault struct {
	ending   ending
	answer   answer
	delivers bool
	delay    time.Duration
	release  <-chan struct{}
}

type ending int

const (
	endNormally ending = iota
	endScripted
	endHanging
	endReset
	endCutOff
)

// Respond answers with any status and body.
func Respond(status int, body string) Fault {
	return Fault{ending: endScripted, answer: answer{status: status, body: []byte(body)}}
}

// Reject answers with a Bot API error. The description includes its prefix,
// such as "Bad Request: ".
func Reject(code int, description string) Fault {
	return Fault{ending: endScripted, answer: (&apiError{Code: code, Description: description}).answer()}
}

// Flood answers 429 with this retry_after. The wait is recorded but not
// enforced: a call inside it succeeds, and shows in CallsInsideWaits.
func Flood(seconds int) Fault {
	a := tooManyRequests(seconds)
	a.wait = seconds
	return Fault{ending: endScripted, answer: a}
}

// MalformedFlood answers 429 with this JSON as its retry_after, such as `"7"`
// or `-1`, or with no parameters if it is empty. No wait is recorded.
func MalformedFlood(retryAfter string) Fault {
	refusal := refuse(http.StatusTooManyRequests, "retry after 7")
	if retryAfter != "" {
		refusal.Parameters.RetryAfter = json.RawMessage(retryAfter)
	}
	return Fault{ending: endScripted, answer: refusal.answer()}
}

// FloodAs400 answers a flood as Telegram sometimes does: a 400 with no parameters.
func FloodAs400() Fault {
	return Reject(http.StatusBadRequest, "Bad Request: too Many Requests: retry after 8")
}

// RejectItem refuses an album for the cause that one item met, counted from 1.
func RejectItem(item int, cause string) Fault {
	return Fault{ending: endScripted, answer: badRequest(itemFailed(item, cause)).answer()}
}

// BadGateway answers with a proxy's HTML 502.
func BadGateway() Fault { return ProxyPage(http.StatusBadGateway) }

// GatewayTimeout answers with a proxy's HTML 504.
func GatewayTimeout() Fault { return ProxyPage(http.StatusGatewayTimeout) }

// ProxyPage answers with a proxy's HTML page of any status.
func ProxyPage(status int) Fault {
	return Respond(status, fmt.Sprintf("<html><body><h1>%d %s</h1></body></html>", status, http.StatusText(status)))
}

// Hang never answers. It ends when the client goes away.
func Hang() Fault { return Fault{ending: endHanging} }

// Reset drops the connection after reading the request.
func Reset() Fault { return Fault{ending: endReset} }

// CutOff carries the call out and drops the connection halfway through the answer.
func CutOff() Fault { return Fault{ending: endCutOff, delivers: true} }

// AfterDelivering carries the call out before the fault strikes.
func (f Fault) AfterDelivering() Fault {
	f.delivers = true
	return f
}

// Delayed holds the answer back for longer than the bot's latency.
func (f Fault) Delayed(delay time.Duration) Fault {
	f.delay = delay
	return f
}

// HeldUntil holds the answer back until release is closed.
func (f Fault) HeldUntil(release <-chan struct{}) Fault {
	f.release = release
	return f
}

// Rule applies a fault to the calls it matches. Empty fields match every delivery.
type Rule struct {
	// Method may also name a call that is not a delivery, such as getMe.
	Method string
	ChatID int64
	// Contains is looked for in the call's Text.
	Contains string
	// Skip lets so many matching calls pass first.
	Skip int
	// Times is how often the fault strikes; 0 means until ClearFaults.
	Times int
	Fault Fault
}

func (r *Rule) matches(call Call) bool {
	return (r.Method == call.Method || r.Method == "" && call.IsDelivery()) &&
		(r.ChatID == 0 || r.ChatID == call.ChatID) &&
		strings.Contains(call.Text, r.Contains)
}

type script struct {
	rules []Rule
	hook  func(Call) Fault
}

// Script adds rules. The earliest rule that strikes a call decides it.
func (b *Bot) Script(rules ...Rule) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.script.rules = append(b.script.rules, rules...)
}

// FailNext applies a fault to the next n deliveries.
func (b *Bot) FailNext(n int, fault Fault) {
	if n > 0 {
		b.Script(Rule{Times: n, Fault: fault})
	}
}

// SetHook has hook decide every call, of any method, that no rule strikes. It
// runs for one call at a time, so it must not block: use HeldUntil. It may use the Bot.
func (b *Bot) SetHook(hook func(Call) Fault) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.script.hook = hook
}

// ClearFaults removes the rules and the hook.
func (b *Bot) ClearFaults() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.script = script{}
}

func (b *Bot) faultFor(call Call) Fault {
	b.mu.Lock()
	fault, struck := b.script.strike(call)
	hook := b.script.hook
	b.mu.Unlock()
	if struck || hook == nil {
		return fault
	}
	b.hookMu.Lock()
	defer b.hookMu.Unlock()
	return hook(call)
}

func (s *script) strike(call Call) (Fault, bool) {
	for i := range s.rules {
		rule := &s.rules[i]
		if !rule.matches(call) {
			continue
		}
		if rule.Skip > 0 {
			rule.Skip--
			continue
		}
		fault := rule.Fault
		if rule.Times--; rule.Times == 0 {
			s.rules = slices.Delete(s.rules, i, i+1)
		}
		return fault, true
	}
	return Fault{}, false
}
