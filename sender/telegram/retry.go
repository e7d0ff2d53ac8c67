package telegram

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

const (
	maxTries = 3
	// retryWithin is how long after the first try another may begin. Somebody waits for the result.
	retryWithin      = 6 * time.Second
	longestFloodWait = time.Hour
)

var retryBackoff = models.Backoff{First: 400 * time.Millisecond, Longest: time.Second}

// Retry repeats calls through API that are harmless to repeat, so that a brief
// failure or a short flood wait does not decide anything. It returns the last error.
func Retry(ctx context.Context, call func() error) error {
	began := time.Now()
	for failures := 0; ; failures++ {
		err := call()
		if err == nil || IsRefusal(err) || errors.Is(err, installation.ErrStandby) {
			return err
		}
		pause := max(retryBackoff.After(failures), FloodWait(err))
		if failures+1 == maxTries || time.Since(began)+pause > retryWithin {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// IsRefusal reports whether Telegram would answer a call through API the same again.
func IsRefusal(err error) bool {
	refusal, ok := errors.AsType[*gotgbot.TelegramError](err)
	return ok && !IsFlood(err) &&
		slices.Contains([]int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, refusal.Code)
}

// IsFlood reports whether Telegram answered a call through API with a flood wait, which can come as a 400.
func IsFlood(err error) bool {
	refusal, ok := errors.AsType[*gotgbot.TelegramError](err)
	return ok && (refusal.Code == http.StatusTooManyRequests ||
		slices.ContainsFunc(floods, func(words string) bool { return strings.Contains(strings.ToLower(refusal.Description), words) }))
}

// FloodWait returns how long Telegram asked a call through API to wait, or zero.
func FloodWait(err error) time.Duration {
	refusal, ok := errors.AsType[*gotgbot.TelegramError](err)
	if !ok || refusal.ResponseParams == nil {
		return 0
	}
	return time.Duration(min(refusal.ResponseParams.RetryAfter, int64(longestFloodWait.Seconds()))) * time.Second
}
