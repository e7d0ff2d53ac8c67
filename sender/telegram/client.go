// Package telegram is the one place that calls the Bot API, and the classifier
// that says what each answer means for a delivery.
package telegram

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/bot"
)

const (
	// callTimeout bounds a call that is not a delivery. A long poll adds its own wait.
	callTimeout = 10 * time.Second
	// The largest answer is a batch of 100 updates.
	maxCallAnswer = 32 << 20
)

// Config says where the Bot API is.
type Config struct {
	APIURL string
	// SandboxURL serves the bots whose credentials say Sandbox.
	SandboxURL string
	// SendTimeout is the longest wait for the answer to a delivery.
	SendTimeout time.Duration
	// Permit, if set, may refuse any call that is not a delivery. A delivery was permitted when it was claimed.
	Permit func(context.Context) error
}

// Client calls the Bot API for any number of bots. It is safe for concurrent use.
type Client struct {
	config    Config
	transport *http.Transport
}

// NewClient returns a Client.
func NewClient(config Config) *Client {
	return &Client{config: config, transport: newTransport()}
}

// API returns a bot for calls that are not deliveries. No error holds the
// token, and a refusal by the server is a *gotgbot.TelegramError.
func (c *Client) API(credentials bot.Credentials) *gotgbot.Bot {
	return &gotgbot.Bot{BotClient: c.botClient(credentials)}
}

// botClient is a gotgbot.BotClient for one bot. It keeps the token itself, so that
// the gotgbot.Bot around it is safe to print.
type botClient struct {
	transport *http.Transport
	root      string
	token     bot.Token
	permit    func(context.Context) error
}

func (c *Client) botClient(credentials bot.Credentials) botClient {
	root := c.config.APIURL
	if credentials.Sandbox {
		root = c.config.SandboxURL
	}
	return botClient{transport: c.transport, root: strings.TrimRight(root, "/"), token: credentials.Token, permit: c.config.Permit}
}

func (b botClient) GetAPIURL(*gotgbot.RequestOpts) string { return b.root }

func (b botClient) FileURL(_, path string, _ *gotgbot.RequestOpts) string {
	return b.root + "/file/bot" + b.token.Reveal() + "/" + path
}

func (b botClient) RequestWithContext(ctx context.Context, _, method string, params map[string]any, opts *gotgbot.RequestOpts) (json.RawMessage, error) {
	if b.permit != nil {
		if err := b.permit(ctx); err != nil {
			return nil, err
		}
	}
	timeout := callTimeout
	if seconds, ok := params["timeout"].(int64); ok {
		timeout += time.Duration(seconds) * time.Second
	}
	if opts != nil {
		if opts.Timeout > 0 {
			timeout = opts.Timeout
		}
		maps.Copy(params, opts.OverrideParams)
	}
	x := b.post(ctx, method, params, timeout, maxCallAnswer)
	if x.failure != "" && ctx.Err() != nil {
		return nil, networkError{describeNetworkError(ctx.Err()), ctx.Err()}
	}
	if x.failure != "" {
		return nil, networkError{sentence: x.failure}
	}
	answer := readAnswer(x)
	if answer.succeeded() {
		return answer.Result, nil
	}
	// A proxy's 403 must not pass for Telegram's refusal of a chat or a person.
	if code := answer.code(); code < http.StatusBadRequest || (code == http.StatusBadRequest || code == http.StatusForbidden) && answer.Description == "" {
		return nil, fmt.Errorf("%s: the answer (HTTP %d) is not one of the Bot API", method, x.status)
	}
	refusal := &gotgbot.TelegramError{Method: method, Code: answer.code(), Description: b.describe(answer.words())}
	if wait, ok := answer.retryAfter(); ok {
		refusal.ResponseParams = &gotgbot.ResponseParameters{RetryAfter: int64(wait / time.Second)}
	}
	return nil, refusal
}
