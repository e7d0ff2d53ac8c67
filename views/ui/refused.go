package ui

import (
	"context"
	"io"
	"net/url"

	"github.com/a-h/templ"

	"example.com/sluice/models"
)

// Refused is a submitted form that a use case turned down. Its message shows
// once, as near its cause as the page allows: at the field it names, else atop
// the form that was sent, else atop the page.
type Refused struct {
	Values  url.Values
	Refusal *models.Error
	shown   bool
}

// takeMessage returns the message unless another part has shown it.
func (r *Refused) takeMessage(ctx context.Context) string {
	if r == nil || r.shown {
		return ""
	}
	r.shown = true
	return Show(ctx, r.Refusal.Message)
}

// fieldError returns the message if it is about the named field.
func fieldError(ctx context.Context, name string) string {
	if refused := requestOf(ctx).Refused; refused != nil && refused.Refusal.Field == name {
		return refused.takeMessage(ctx)
	}
	return ""
}

// wasRefused reports whether the form that posts to action is the refused one.
func wasRefused(ctx context.Context, action string) bool {
	request := requestOf(ctx)
	target, err := url.Parse(action)
	return request.Refused != nil && err == nil && target.Path == request.URL.Path && (target.RawQuery == "" || target.RawQuery == request.URL.RawQuery)
}

// formBody draws its children, and keeps a refusal away from all but the form that was sent.
func formBody(action string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		request := requestOf(ctx)
		request.inForm = true
		if !wasRefused(ctx, action) {
			request.Refused = nil
		}
		return refusalFirst().Render(WithRequest(ctx, request), w)
	})
}

// refusalFirst draws its children below the refusal, unless one of them shows it.
func refusalFirst() templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children := templ.GetChildren(ctx)
		ctx = templ.ClearChildren(ctx)
		refused := requestOf(ctx).Refused
		if refused == nil {
			return children.Render(ctx, w)
		}
		body, err := templ.ToGoHTML(ctx, children)
		if err != nil {
			return err
		}
		return templ.Join(refusal(refused.takeMessage(ctx)), templ.Raw(body)).Render(ctx, w)
	})
}
