package simulator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"golang.org/x/sync/errgroup"
)

const (
	firstWebhookRetry = 50 * time.Millisecond
	lastWebhookRetry  = 2 * time.Second
	webhookTimeout    = 30 * time.Second
	// A webhook is called over this many connections, unless max_connections says otherwise.
	defaultConnections, maxConnections = 40, 100
)

var secretPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{0,256}$`)

type webhook struct {
	url, secret   string
	connections   int
	setAt         time.Time
	stop          context.CancelFunc
	lastError     string
	lastErrorDate int64
}

// SetWebhook sets a webhook as another program would; an empty url removes it.
func (b *Bot) SetWebhook(url, secret string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.replaceWebhook(url, secret, defaultConnections)
}

// Webhook returns the webhook's address and secret, or empty strings.
func (b *Bot) Webhook() (url, secret string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.webhook.url, b.webhook.secret
}

func (b *Bot) replaceWebhook(url, secret string, connections int) {
	if b.webhook.stop != nil {
		b.webhook.stop()
	}
	b.webhook = webhook{}
	if url == "" {
		return
	}
	ctx, stop := context.WithCancel(b.life)
	b.webhook = webhook{url: url, secret: secret, connections: connections, stop: stop}
	b.queue.endPoll("terminated by setWebhook request")
	go b.feedWebhook(ctx, b.webhook)
}

func (b *Bot) setWebhook(r *request) answer {
	url, secret := r.fields["url"], r.fields["secret_token"]
	switch {
	case url != "" && !hasScheme(url, "http", "https"):
		return badRequest("invalid webhook URL specified").answer()
	case !secretPattern.MatchString(secret):
		return badRequest("secret token contains unallowed characters").answer()
	case url != "" && b.limiter.limits != Limits{} && time.Since(b.webhook.setAt) < time.Second:
		return tooManyRequests(1)
	}
	if refusal := b.queue.readAllowed(r); refusal != nil {
		return refusal.answer()
	}
	if r.flag("drop_pending_updates") {
		b.queue.pending = nil
	}
	b.replaceWebhook(url, secret, int(min(max(cmp.Or(r.number("max_connections"), defaultConnections), 1), maxConnections)))
	b.webhook.setAt = time.Now()
	return success(true)
}

func (b *Bot) deleteWebhook(r *request) answer {
	delete(r.fields, "url")
	return b.setWebhook(r)
}

func (b *Bot) getWebhookInfo(*request) answer {
	b.queue.expire()
	return success(gotgbot.WebhookInfo{
		Url: b.webhook.url, PendingUpdateCount: int64(len(b.queue.pending)), AllowedUpdates: b.queue.allowed,
		LastErrorDate: b.webhook.lastErrorDate, LastErrorMessage: b.webhook.lastError, MaxConnections: int64(b.webhook.connections),
	})
}

// feedWebhook posts the pending updates in rounds, so one that keeps failing
// holds up no other.
func (b *Bot) feedWebhook(ctx context.Context, hook webhook) {
	// A bare transport follows no redirect and uses no proxy.
	transport := &http.Transport{MaxIdleConnsPerHost: hook.connections}
	defer transport.CloseIdleConnections()
	pause := firstWebhookRetry
	for ctx.Err() == nil {
		b.mu.Lock()
		b.queue.expire()
		round, changed := slices.Clone(b.queue.pending), b.queue.changed
		b.mu.Unlock()
		var retry <-chan time.Time
		if b.postRound(ctx, transport, hook, round) != nil {
			retry = time.After(pause)
		}
		pause = min(2*pause, lastWebhookRetry)
		if retry == nil {
			pause = firstWebhookRetry
		}
		select {
		case <-changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// postRound posts each chat's updates in turn, and the chats side by side. It returns an error if any post failed.
func (b *Bot) postRound(ctx context.Context, transport *http.Transport, hook webhook, round []*pendingUpdate) error {
	var posts errgroup.Group
	posts.SetLimit(hook.connections)
	for _, ofChat := range byChat(round) {
		posts.Go(func() (failure error) {
			for _, update := range ofChat {
				err := postUpdate(ctx, transport, hook.url, hook.secret, update.JSON)
				b.settleUpdate(ctx, update, err)
				failure = cmp.Or(failure, err)
			}
			return failure
		})
	}
	return posts.Wait()
}

var chatOfUpdate = regexp.MustCompile(`"chat":\s*\{\s*"id":\s*-?\d+`)

// byChat keeps the order of the updates, and of each chat's first.
func byChat(updates []*pendingUpdate) (chats [][]*pendingUpdate) {
	place := map[string]int{}
	for _, update := range updates {
		chat := string(chatOfUpdate.Find(update.JSON))
		if _, seen := place[chat]; !seen {
			place[chat], chats = len(chats), append(chats, nil)
		}
		chats[place[chat]] = append(chats[place[chat]], update)
	}
	return chats
}

func (b *Bot) settleUpdate(ctx context.Context, update *pendingUpdate, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err == nil {
		b.queue.remove(update)
	} else if ctx.Err() == nil {
		b.webhook.lastError, b.webhook.lastErrorDate = err.Error(), time.Now().Unix()
	}
}

func postUpdate(ctx context.Context, transport *http.Transport, url, secret string, update []byte) error {
	ctx, cancel := context.WithTimeout(ctx, webhookTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(update)) //nolint:gosec // A webhook is wherever the bot says.
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if secret != "" {
		req.Header.Set("X-Telegram-Bot-Api-Secret-Token", secret)
	}
	res, err := transport.RoundTrip(req)
	if err != nil {
		return err
	}
	_ = res.Body.Close() // Only the status matters.
	if res.StatusCode/100 != 2 {
		return errors.New("Wrong response from the webhook: " + res.Status)
	}
	return nil
}
