package console

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

const (
	sessionCookie = "sluice_session"
	browserCookie = "sluice_browser"
	flashCookie   = "sluice_flash"
	flashLifetime = time.Minute
	// Browsers drop a cookie of more than 4,096 bytes.
	maxFlashLength = 600
	expireNow      = -time.Second
)

// Authenticate returns the user whom the session cookie belongs to.
func (h *Handler) Authenticate(c echo.Context) (account.Actor, error) {
	return h.Accounts.SessionActor(ctx(c), cookie(c, sessionCookie))
}

// place gives a browser that has no secret yet the one that keepSession will leave with it.
func place(c echo.Context) account.Place {
	return account.Place{Address: c.RealIP(), Browser: cmp.Or(cookie(c, browserCookie), rand.Text())}
}

func (h *Handler) keepSession(c echo.Context, session string, from account.Place) {
	h.setCookie(c, sessionCookie, session, account.SessionLifetime)
	h.setCookie(c, browserCookie, from.Browser, account.PlaceLifetime)
}

func (h *Handler) setFlash(c echo.Context, message string) {
	h.setCookie(c, flashCookie, base64.RawURLEncoding.EncodeToString([]byte(models.Storable(message, maxFlashLength))), flashLifetime)
}

// takeFlash returns the message that the request before left, once.
func (h *Handler) takeFlash(c echo.Context) string {
	message, err := base64.RawURLEncoding.DecodeString(cookie(c, flashCookie))
	if err != nil || len(message) == 0 {
		return ""
	}
	h.setCookie(c, flashCookie, "", expireNow)
	return string(message)
}

func cookie(c echo.Context, name string) string {
	found, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	return found.Value
}

func (h *Handler) setCookie(c echo.Context, name, value string, lifetime time.Duration) {
	c.SetCookie(&http.Cookie{ //nolint:gosec // Secure would lock out a console on plain HTTP.
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		// A proxy that ends TLS shows in X-Forwarded-Proto, or else in the public URL.
		Secure: c.Scheme() == "https" || strings.HasPrefix(h.PublicURL, "https://"),
	})
}
