package console

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/entrance"
)

func (h *Handler) signInPage(c echo.Context) error {
	if _, err := h.Authenticate(c); err == nil && c.Request().Method == http.MethodGet {
		return h.redirect(c, localAddress(c.FormValue("next")), i18n.Text{})
	}
	setup, err := h.Accounts.Setup(ctx(c))
	if err != nil {
		return err
	}
	return h.render(c, entrance.SignIn(entrance.SignInProps{
		Next: localAddress(c.FormValue("next")), Setup: setup, Ended: cookie(c, sessionCookie) != "",
	}))
}

func readAttempt(c echo.Context) account.Attempt {
	return account.Attempt{Username: c.FormValue("username"), Password: c.FormValue("password"), From: place(c)}
}

func (h *Handler) signIn(c echo.Context) error {
	attempt := readAttempt(c)
	session, err := h.Accounts.SignIn(ctx(c), attempt)
	if err != nil {
		return h.refuse(c, err, h.signInPage)
	}
	h.keepSession(c, session, attempt.From)
	return h.redirect(c, localAddress(c.FormValue("next")), i18n.Text{})
}

// localAddress keeps a sign-in link from leading to another site. Browsers
// read a backslash as a slash, and drop the control characters that Parse refuses.
func localAddress(address string) string {
	_, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return "/"
	}
	return address
}
