package simulator

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Call is one request of a bot, as faults and wait reports see it.
type Call struct {
	// Seq numbers the bot's deliveries from 1. It is 0 for other calls.
	Seq    int
	Method string
	ChatID int64
	// Text is the text or the (first) caption, with its markup.
	Text string
	At   time.Time
}

// IsDelivery tells whether the call sends, edits or deletes a message. Only
// such calls are subject to limits and waits.
func (c Call) IsDelivery() bool { return c.Seq > 0 }

type method struct {
	name     string
	delivery bool
	// handle runs with the bot locked.
	handle func(*Bot, *request) answer
}

// methods is keyed in lower case, since Telegram ignores the case of a method's name.
var methods = func() map[string]method {
	byName := map[string]method{}
	for _, m := range []method{
		{"sendMessage", true, (*Bot).sendMessage},
		{"sendPhoto", true, (*Bot).sendFile},
		{"sendVideo", true, (*Bot).sendFile},
		{"sendAnimation", true, (*Bot).sendFile},
		{"sendDocument", true, (*Bot).sendFile},
		{"sendMediaGroup", true, (*Bot).sendMediaGroup},
		{"editMessageText", true, editing((*Bot).changeText)},
		{"editMessageCaption", true, editing((*Bot).changeCaption)},
		{"editMessageMedia", true, editing((*Bot).changeMedia)},
		{"editMessageReplyMarkup", true, editing(nil)},
		{"deleteMessage", true, (*Bot).deleteMessage},
		{"deleteMessages", true, (*Bot).deleteMessages},
		{"getMe", false, (*Bot).getMe},
		{"getMyStarBalance", false, (*Bot).getMyStarBalance},
		{"getMyCommands", false, (*Bot).getMyCommands},
		{"setMyCommands", false, (*Bot).setMyCommands},
		{"deleteMyCommands", false, (*Bot).setMyCommands},
		{"getFile", false, (*Bot).getFile},
		{"getChat", false, (*Bot).getChat},
		{"getChatMember", false, (*Bot).getChatMember},
		{"getChatAdministrators", false, (*Bot).getChatAdministrators},
		{"answerCallbackQuery", false, (*Bot).answerCallbackQuery},
		{"getUpdates", false, (*Bot).getUpdates},
		{"setWebhook", false, (*Bot).setWebhook},
		{"deleteWebhook", false, (*Bot).deleteWebhook},
		{"getWebhookInfo", false, (*Bot).getWebhookInfo},
	} {
		byName[strings.ToLower(m.name)] = m
	}
	return byName
}()

func (b *Bot) serve(w http.ResponseWriter, r *http.Request, name string) {
	m, known := methods[strings.ToLower(name)]
	if !known {
		refuse(http.StatusNotFound, "method not found").answer().write(w)
		return
	}
	req, refusal := readRequest(w, r)
	if refusal != nil {
		refusal.answer().write(w)
		return
	}
	req.method = m.name
	call, latency := b.arrive(m, req)
	withinCaps, answered := b.open(call)
	defer answered()
	fault := tooManyOpen()
	if withinCaps {
		fault = b.faultFor(call)
	}

	var reply answer
	if fault.delivers || fault.ending == endNormally {
		reply = b.carryOutPatiently(m, req)
	}
	if fault.ending == endScripted {
		reply = fault.answer
	}
	if !b.stall(req.ctx, latency+fault.delay, fault.release) {
		panic(http.ErrAbortHandler)
	}
	switch fault.ending {
	case endNormally, endScripted:
		b.recordAnswer(call, reply, fault.ending == endScripted)
		reply.write(w)
	case endHanging:
		hang(b.life, r)
	case endReset:
		reset(w)
	case endCutOff:
		cutOff(w, reply)
	}
}

func (b *Bot) arrive(m method, r *request) (Call, time.Duration) {
	call := Call{Method: m.name, ChatID: r.number("chat_id"), Text: cmp.Or(r.fields["text"], r.fields["caption"])}
	var album []inputMedia
	if m.name == "sendMediaGroup" && r.object("media", &album) == nil && len(album) > 0 {
		call.Text = album[0].Caption
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	call.At = time.Now()
	b.forgetOld()
	b.ledger.calls[m.name]++
	if m.delivery {
		b.ledger.totals.Deliveries++
		call.Seq = b.ledger.totals.Deliveries
		b.limiter.noteIfDuringWait(call, b.clock())
	}
	return call, b.latency
}

func (b *Bot) carryOut(m method, r *request) answer {
	b.mu.Lock()
	defer b.mu.Unlock()
	return m.handle(b, r)
}

// stall waits for release, if there is one, and then for delay. It reports
// whether anyone is left to answer.
func (b *Bot) stall(ctx context.Context, delay time.Duration, release <-chan struct{}) bool {
	if release != nil && !await(b.life, ctx, release) {
		return false
	}
	return delay <= 0 || await(b.life, ctx, time.After(delay))
}

func await[T any](life, ctx context.Context, signal <-chan T) bool {
	select {
	case <-signal:
		return true
	case <-ctx.Done():
	case <-life.Done():
	}
	return false
}

func hang(life context.Context, r *http.Request) {
	await[struct{}](life, r.Context(), nil)
	panic(http.ErrAbortHandler)
}

func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler) // HTTP/2 resets the stream instead.
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // Without it the client sees EOF, which loses the answer as well.
	}
	_ = conn.Close()
}

func cutOff(w http.ResponseWriter, reply answer) {
	w.Header().Set("Content-Length", strconv.Itoa(len(reply.body)))
	reply.body = reply.body[:len(reply.body)/2]
	reply.write(w)
	_ = http.NewResponseController(w).Flush() // The connection is dropped either way.
	panic(http.ErrAbortHandler)
}
