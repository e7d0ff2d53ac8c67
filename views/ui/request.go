// Package ui holds the parts that every screen is built from.
package ui

import (
	"context"
	"net/url"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Request is what the shared parts know of the request that they answer. It
// travels in the context, so that no screen has to pass it along.
type Request struct {
	Actor account.Actor
	// Language is what the viewer reads.
	Language i18n.Language
	URL      url.URL
	// Fragment leaves out the frame around a page, for htmx.
	Fragment bool
	// Flash confirms what the request before this one did, which put it in the viewer's language.
	Flash   string
	Banners []Banner
	// Unread is the count of conversations that the menu shows.
	Unread int
	// Refused is the form to show again, if any.
	Refused *Refused
	// inForm is set while the fields of a form that posts are drawn.
	inForm bool
}

// Banner is a warning shown on every page until its cause is mended.
type Banner struct {
	Tone Tone
	Text i18n.Text
	// Remedy may be empty.
	Remedy Remedy
}

// Remedy leads to where the cause of a Banner is mended.
type Remedy struct {
	Label i18n.Text
	URL   string
}

// Link is a label and where it leads.
type Link struct{ Label, URL string }

type requestKey struct{}

// WithRequest returns the context to render in.
func WithRequest(ctx context.Context, request Request) context.Context {
	return context.WithValue(ctx, requestKey{}, request)
}

func requestOf(ctx context.Context) Request {
	request, _ := ctx.Value(requestKey{}).(Request)
	return request
}

// Viewer is who the page is for.
func Viewer(ctx context.Context) account.Actor { return requestOf(ctx).Actor }

// Can reports whether the viewer has the permission, so a page offers only what will work.
func Can(ctx context.Context, permission account.Permission) bool {
	return Viewer(ctx).Can(permission)
}
