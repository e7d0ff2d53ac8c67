// Package telegram is the one place that calls the Bot API, and the classifier
// that says what each answer means for a delivery.
package telegram

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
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
	// APIURL may have a user and a password, which are sent as basic authentication.
	APIURL string
	// SandboxURL is asked at each call of a bot whose credentials say Sandbox. It may be nil if there is none.
	SandboxURL func() string
	// SendTimeout is the longest wait for the answer to a delivery. One that uploads gets more, by its size.
	SendTimeout time.Duration
	// Permit, if set, may refuse any call that is not a delivery. A delivery was permitted when it was claimed.
	Permit func(context.Context) error
}

// Client calls the Bot API for any number of bots. It is safe for concurrent use.
type Client struct {
	config    Config
	api       server
	transport *http.Transport
}

// NewClient returns a Client.
func NewClient(config Config) *Client {
	return &Client{config: config, api: newServer(config.APIURL), transport: newTransport()}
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
	server    server
	token     bot.Token
	permit    func(context.Context) error
}

func (c *Client) botClient(credentials bot.Credentials) botClient {
	server := c.api
	if credentials.Sandbox {
		server = newServer(c.config.SandboxURL())
	}
	return botClient{transport: c.transport, server: server, token: credentials.Token, permit: c.config.Permit}
}

func (b botClient) GetAPIURL(*gotgbot.RequestOpts) string { return b.server.root }

func (b botClient) FileURL(_, path string, _ *gotgbot.RequestOpts) string {
	return b.server.root + "/file/bot" + b.token.Reveal() + "/" + path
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
	x := b.post(ctx, method, params, patience{timeout: timeout}, maxCallAnswer)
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
	if answer.refusedByProxy() {
		return nil, networkError{sentence: fmt.Sprintf("A proxy in front of the Bot API refused the call with HTTP %d. "+
			"Check its rules, and the user and password in SLUICE_TELEGRAM_API_URL or HTTPS_PROXY.", answer.code())}
	}
	if code := answer.code(); code < http.StatusBadRequest || code == http.StatusBadRequest && answer.Description == "" {
		return nil, fmt.Errorf("%s: the answer (HTTP %d) is not one of the Bot API", method, x.status)
	}
	refusal := &gotgbot.TelegramError{Method: method, Code: answer.code(), Description: b.describe(answer.words())}
	if wait, ok := answer.retryAfter(); ok {
		refusal.ResponseParams = &gotgbot.ResponseParameters{RetryAfter: int64(wait / time.Second)}
	}
	return nil, refusal
}
