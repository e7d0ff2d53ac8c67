package console

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/entrance"
	"example.com/sluice/views/ui"
)

const refusedKey = "refused"

func fromHTMX(c echo.Context) bool { return c.Request().Header.Get("HX-Request") == "true" }

// render answers with a view. For htmx, a page comes without its frame.
func (h *Handler) render(c echo.Context, view templ.Component) error {
	request, status := uiRequest(c), http.StatusOK
	if refused, ok := c.Get(refusedKey).(*ui.Refused); ok {
		request.Refused, status = refused, route.Explain(c, refused.Refusal).Status
	}
	if !request.Fragment {
		request.Flash = h.takeFlash(c)
	}
	if !request.Fragment && !request.Actor.Anonymous() {
		var err error
		if request.Banners, err = h.banners(c); err != nil {
			return err
		}
		if request.Unread, err = h.unreadCount(c); err != nil {
			return err
		}
	}
	return write(c, status, request, view)
}

// refuse shows the page of a form again, with what was typed and why it was
// refused. An error that the user can neither mend in the form nor wait out is passed on.
func (h *Handler) refuse(c echo.Context, err error, page echo.HandlerFunc) error {
	refusal, ok := errors.AsType[*models.Error](err)
	// htmx leaves the form in place by itself.
	if outage := models.OutageOf(err); outage.StillReads() && !fromHTMX(c) {
		refusal, ok = &models.Error{Code: models.CodeUnavailable, Message: refusedForOutage(outage)}, true
	}
	if !ok || refusal.Code == models.CodeUnauthorized || refusal.Code == models.CodeForbidden || errors.Is(err, heavy.ErrBusy) {
		return err
	}
	c.Set(refusedKey, &ui.Refused{Values: c.Request().Form, Refusal: refusal})
	return page(c)
}

func refusedForOutage(outage models.Outage) i18n.Text {
	return i18n.T("That did not work, so try it again later. %s", outage.Explain())
}

// redirect sends the browser on, with a message for the next page if flash is not empty.
func (h *Handler) redirect(c echo.Context, address string, flash i18n.Text) error {
	if !flash.IsZero() {
		h.setFlash(c, show(c, flash))
	}
	if fromHTMX(c) {
		c.Response().Header().Set("HX-Redirect", address)
		return c.NoContent(http.StatusNoContent)
	}
	return c.Redirect(http.StatusSeeOther, address)
}

// Fail answers with a problem: a page, or for htmx the words that live.js shows.
func (h *Handler) Fail(c echo.Context, problem route.Problem) error {
	switch {
	case fromHTMX(c):
		c.Response().Header().Set("HX-Reswap", "none")
		return c.String(problem.Status, show(c, problem.Detail))
	case problem.Status == http.StatusUnauthorized:
		return h.redirect(c, signInAddress(c), i18n.Text{})
	case problem.Status == http.StatusMethodNotAllowed && c.Request().Method == http.MethodGet:
		return h.redirect(c, pageBehind(c), i18n.Text{})
	}
	request := uiRequest(c)
	if problem.Status == http.StatusNotFound && request.Actor.Anonymous() {
		// No route asked who this is. Without an answer the page only lacks its navigation.
		request.Actor, _ = h.Authenticate(c)
	}
	return write(c, problem.Status, request, entrance.Problem(entrance.ProblemProps{
		Status: problem.Status, Detail: problem.Detail, RequestID: problem.RequestID,
	}))
}

// signInAddress leads back, after signing in, to the page that was asked for or posted from.
func signInAddress(c echo.Context) string {
	back := c.Request().URL
	if c.Request().Method != http.MethodGet {
		referer, _ := url.Parse(c.Request().Referer())
		back = cmp.Or(referer, &url.URL{})
	}
	if back.RequestURI() == "/" {
		return "/sign-in"
	}
	return "/sign-in?next=" + url.QueryEscape(back.RequestURI())
}

func uiRequest(c echo.Context) ui.Request {
	return ui.Request{Actor: actor(c), URL: *c.Request().URL, Fragment: fromHTMX(c)}
}

// show gives a text in the viewer's language, for words that no view draws.
func show(c echo.Context, text i18n.Text) string { return text.In(uiRequest(c).Language) }

// write renders into memory first, so a view that fails sends no half page.
func write(c echo.Context, status int, request ui.Request, view templ.Component) error {
	var page bytes.Buffer
	// The request's context may be over by now, and a page that says so must still render.
	if err := view.Render(ui.WithRequest(context.WithoutCancel(ctx(c)), request), &page); err != nil {
		return fmt.Errorf("render: %w", err)
	}
	return c.HTMLBlob(status, page.Bytes())
}
