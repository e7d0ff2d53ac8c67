// Package web is the Sluice process: its configuration, wiring, start and stop.
package web

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"time"

	"example.com/sluice/models/retention"
)

const (
	minSendTimeout   = 100 * time.Millisecond
	maxSendTimeout   = 10 * time.Minute
	maxAttempts      = 100
	minRetryAge      = time.Second
	maxRetryAge      = 30 * 24 * time.Hour
	maxRetentionDays = 3650
)

// A metrics token must survive a header, and be too long to guess.
var metricsTokenForm = regexp.MustCompile(`^[[:graph:]]{16,}$`)

// Config holds the settings of a server. The tags make each a flag and a variable.
type Config struct {
	Listen    string `env:"SLUICE_LISTEN" default:"127.0.0.1:8080" help:"Address of the console and API."`
	PublicURL string `env:"SLUICE_PUBLIC_URL" placeholder:"URL" help:"How Telegram and browsers reach Sluice. Webhooks need it."`

	TrustedProxies string `env:"SLUICE_TRUSTED_PROXIES" placeholder:"RANGES" help:"Address ranges whose X-Forwarded-For is believed, beside loopback."`
	proxyRanges    []netip.Prefix

	Storage   Storage `embed:""`
	SecretKey string  `env:"SLUICE_SECRET_KEY" placeholder:"KEY" help:"32 or more characters that encrypt bot tokens. Replicas share it. Without it, one is generated and kept in the data directory."`
	KeyLost   bool    `env:"SLUICE_KEY_LOST" help:"Start even if the secret key does not open every bot token, so that an admin can enter them again."`

	TelegramAPIURL string        `env:"SLUICE_TELEGRAM_API_URL" name:"telegram-api-url" default:"https://api.telegram.org" help:"Root of the Bot API."`
	SendTimeout    time.Duration `env:"SLUICE_SEND_TIMEOUT" default:"70s" help:"Longest wait for one answer from Telegram."`
	MaxAttempts    int           `env:"SLUICE_MAX_ATTEMPTS" default:"8" help:"Attempts after which a delivery fails. Flood waits do not count."`
	MaxRetryAge    time.Duration `env:"SLUICE_MAX_RETRY_AGE" default:"24h" help:"Time after which a delivery that is being retried fails."`

	RetentionDays int    `env:"SLUICE_RETENTION_DAYS" default:"0" help:"Days after which deliveries, updates and flood waits are removed. Totals stay. 0 keeps everything."`
	MetricsToken  string `env:"SLUICE_METRICS_TOKEN" placeholder:"TOKEN" help:"Bearer token of /metrics, which is closed without one."`

	Logging Logging `embed:""`
}

// checked returns the settings as they are used. It names every bad one at
// once, so that one round of fixes is enough.
func (c Config) checked() (Config, error) {
	var problems []error
	require := func(ok bool, variable, fix string) {
		if !ok {
			problems = append(problems, badSetting(variable, errors.New(fix)))
		}
	}
	require(isAddress(c.Listen), "SLUICE_LISTEN",
		"give a host and a port, such as 127.0.0.1:8080, or :8080 for every interface")
	require(c.PublicURL == "" || isOrigin(c.PublicURL), "SLUICE_PUBLIC_URL",
		"give an http or https address with no path, such as https://sluice.example.com")
	var areRanges bool
	c.proxyRanges, areRanges = parseRanges(c.TrustedProxies)
	require(areRanges, "SLUICE_TRUSTED_PROXIES",
		"give addresses or ranges parted by commas, such as 10.0.0.5,192.168.1.0/24")
	require(c.SecretKey == "" || isSecretKey(c.SecretKey), "SLUICE_SECRET_KEY", keyAdvice)
	require(webURL(c.TelegramAPIURL) != nil, "SLUICE_TELEGRAM_API_URL",
		"give an http or https address, such as https://api.telegram.org")
	require(c.SendTimeout >= minSendTimeout && c.SendTimeout <= maxSendTimeout, "SLUICE_SEND_TIMEOUT",
		"give a duration from 100ms to 10m, such as 70s")
	require(c.MaxAttempts >= 1 && c.MaxAttempts <= maxAttempts, "SLUICE_MAX_ATTEMPTS",
		"give a number from 1 to 100")
	require(c.MaxRetryAge >= minRetryAge && c.MaxRetryAge <= maxRetryAge, "SLUICE_MAX_RETRY_AGE",
		"give a duration from 1s to 720h, such as 24h")
	require(c.RetentionDays == 0 || c.RetentionDays >= retention.MinDays && c.RetentionDays <= maxRetentionDays, "SLUICE_RETENTION_DAYS",
		"give a number from 3 to 3650, or 0 to keep everything")
	require(c.MetricsToken == "" || metricsTokenForm.MatchString(c.MetricsToken), "SLUICE_METRICS_TOKEN",
		"give 16 or more ASCII characters and no spaces, such as the output of `openssl rand -hex 16`")

	c.PublicURL = strings.TrimRight(c.PublicURL, "/")
	c.TelegramAPIURL = strings.TrimRight(c.TelegramAPIURL, "/")
	return c, errors.Join(problems...)
}

// badSetting names a setting both ways. It never quotes the value, which may be a secret.
func badSetting(variable string, cause error) error {
	flag := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(variable, "SLUICE_"), "_", "-"))
	return fmt.Errorf("%s (--%s): %w", variable, flag, cause)
}

func isAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	return err == nil && port != ""
}

// isOrigin refuses a path: the console's links all start at the root.
func isOrigin(address string) bool {
	parsed := webURL(address)
	return parsed != nil && parsed.User == nil && strings.Trim(parsed.Path, "/") == ""
}

// webURL returns nil unless address is an http or https URL that a path can be appended to.
func webURL(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || strings.ContainsAny(address, "?#") {
		return nil
	}
	return parsed
}
