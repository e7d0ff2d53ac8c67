// Package simulator is a Telegram Bot API over HTTP, with limits, scripted
// faults and a ledger of what each chat received. It imports nothing else of
// Sluice, so that it is an independent check. Everything exported is safe
// for concurrent use. See docs/simulator.md.
package simulator

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Options configure a Simulator.
type Options struct {
	// AcceptAnyToken creates a bot for each well-formed token with a new id.
	AcceptAnyToken bool
	// Defaults configure the bots created that way, but for token and username.
	Defaults BotConfig
	// Embedded suits one that lives inside a server: it has no control routes, and forgets old messages.
	Embedded bool
}

// Simulator serves the Bot API under /bot<token>/, files under /file/, and its own
// control routes under /simulator/.
type Simulator struct {
	options Options
	control http.Handler
	life    context.Context
	stop    context.CancelFunc

	mu    sync.RWMutex
	bots  map[int64]*Bot
	proxy Proxy
}

// New returns a simulator with no bots.
func New(options Options) *Simulator {
	s := &Simulator{options: options, bots: map[int64]*Bot{}}
	s.life, s.stop = context.WithCancel(context.Background())
	s.control = s.controlRoutes()
	return s
}

// Close ends long polls, hanging calls and webhook deliveries.
func (s *Simulator) Close() { s.stop() }

const firstBotID = 7_000_000_001

// AddBot adds a bot. It panics on a malformed token or an id that is taken.
func (s *Simulator) AddBot(config BotConfig) *Bot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if config.Token == "" {
		id := int64(firstBotID)
		for s.bots[id] != nil {
			id++
		}
		config.Token = newToken(id)
	}
	id, ok := tokenID(config.Token)
	if !ok || s.bots[id] != nil {
		panic("simulator: a bot needs a token of the form ID:SECRET, with an id of its own")
	}
	s.bots[id] = newBot(s.life, id, config)
	s.bots[id].ledger.bounded = s.options.Embedded
	return s.bots[id]
}

// Bot returns the bot with this id, or nil.
func (s *Simulator) Bot(id int64) *Bot {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.bots[id]
}

func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/simulator/") && !s.options.Embedded {
		s.control.ServeHTTP(w, r)
		return
	}
	if !s.passProxy(w, r) {
		return
	}
	path, isFile := strings.CutPrefix(r.URL.Path, "/file")
	path, isAPI := strings.CutPrefix(path, "/bot")
	token, method, hasMethod := strings.Cut(path, "/")
	if !isAPI || !hasMethod {
		(&apiError{Code: http.StatusNotFound, Description: "Not Found"}).answer().write(w)
		return
	}
	bot, refusal := s.authorize(token)
	if refusal != nil {
		refusal.answer().write(w)
		return
	}
	if isFile {
		bot.download(w, method)
		return
	}
	bot.serve(w, r, method)
}

func (s *Simulator) authorize(token string) (*Bot, *apiError) {
	id, ok := tokenID(token)
	if !ok {
		return nil, &apiError{Code: http.StatusUnauthorized, Description: "Unauthorized: invalid token specified"}
	}
	bot := s.Bot(id)
	if bot == nil && s.options.AcceptAnyToken {
		bot = s.adopt(id, token)
	}
	if bot == nil || !bot.accepts(token) {
		return nil, &apiError{Code: http.StatusUnauthorized, Description: "Unauthorized"}
	}
	return bot, nil
}

func (s *Simulator) adopt(id int64, token string) *Bot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bots[id] == nil {
		config := s.options.Defaults
		config.Token, config.Username = token, ""
		s.bots[id] = newBot(s.life, id, config)
	}
	return s.bots[id]
}

var tokenPattern = regexp.MustCompile(`^([1-9][0-9]{0,15}):[A-Za-z0-9_-]+$`)

func tokenID(token string) (int64, bool) {
	match := tokenPattern.FindStringSubmatch(token)
	if match == nil {
		return 0, false
	}
	id, err := strconv.ParseInt(match[1], 10, 64)
	return id, err == nil
}

// newToken has the 35-character secret of a real token.
func newToken(id int64) string { return fmt.Sprintf("%d:simulated%s", id, rand.Text()) }
