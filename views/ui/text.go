package ui

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/a-h/templ"

	"example.com/sluice/models/i18n"
)

// Show gives a text in the viewer's language. Every word of a page comes through here.
func Show(ctx context.Context, text i18n.Text) string { return text.In(requestOf(ctx).Language) }

// T shows an i18n.T.
func T(ctx context.Context, format string, args ...any) string {
	return Show(ctx, i18n.T(format, args...))
}

// N shows an i18n.N.
func N[I i18n.Integer](ctx context.Context, count I, singular, plural string, args ...any) string {
	return Show(ctx, i18n.N(count, singular, plural, args...))
}

// ShowWithTimes is Show for a text that may hold an i18n.Time, which it draws in the viewer's zone.
func ShowWithTimes(text i18n.Text) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		var replacements []string
		for _, at := range text.Times() {
			local, err := templ.ToGoHTML(ctx, Time(at))
			if err != nil {
				return err
			}
			replacements = append(replacements, Show(ctx, i18n.Time(at)), string(local))
		}
		_, err := strings.NewReplacer(replacements...).WriteString(w, templ.EscapeString(Show(ctx, text)))
		return err
	})
}

// HTML is T for a sentence with markup inside, which must stay whole to be translated. The
// format is HTML. An argument that is a component is drawn, and every other one is escaped.
//
//	@ui.HTML("It ends at %s, unless you <strong>pause</strong> it.", ui.Time(end))
func HTML(format string, args ...any) templ.Component {
	return markup(args, func(safe []any) i18n.Text { return i18n.T(format, safe...) })
}

// HTMLN is N for a sentence with markup inside.
func HTMLN[I i18n.Integer](count I, singular, plural string, args ...any) templ.Component {
	return markup(args, func(safe []any) i18n.Text { return i18n.N(count, singular, plural, safe...) })
}

func markup(args []any, text func(safe []any) i18n.Text) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) (err error) {
		ctx = templ.ClearChildren(ctx)
		safe := make([]any, len(args))
		for i, arg := range args {
			if safe[i], err = asHTML(ctx, arg); err != nil {
				return err
			}
		}
		_, err = io.WriteString(w, Show(ctx, text(safe)))
		return err
	})
}

// asHTML returns HTML or a number.
func asHTML(ctx context.Context, arg any) (any, error) {
	switch arg := arg.(type) {
	case templ.Component:
		return templ.ToGoHTML(ctx, arg)
	case i18n.Text:
		return templ.EscapeString(Show(ctx, arg)), nil
	case fmt.Stringer, error:
		return templ.EscapeString(fmt.Sprint(arg)), nil
	}
	if value := reflect.ValueOf(arg); value.CanInt() || value.CanFloat() {
		return arg, nil
	}
	return templ.EscapeString(fmt.Sprint(arg)), nil
}
