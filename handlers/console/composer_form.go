package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/views"
)

// composerWork is unsaved content. It lives in the form alone, so the server
// keeps nothing between two saves.
type composerWork views.ComposerWork

var errDamagedWork = models.Invalid("", "The form arrived damaged. Reload the page and try again.")

// readWork puts the posted form together: the language on show has fields of
// its own, and the others travel as JSON.
func readWork(c echo.Context) (composerWork, error) {
	form := c.Request().PostForm
	base, err := route.Int(c, "base")
	if err != nil {
		return composerWork{}, err
	}
	work := composerWork{Base: int(base), Showing: form.Get("showing"), Content: content.Content{
		DefaultLanguage:    form.Get("default_language"),
		UnsubscribeButton:  form.Has("unsubscribe_button"),
		DisableLinkPreview: form.Has("disable_link_preview"),
		Silent:             form.Has("silent"),
		Protected:          form.Has("protected"),
	}}
	if json.Unmarshal([]byte(form.Get("other_variants")), &work.Variants) != nil || work.Variants == nil {
		return work, errDamagedWork
	}
	work.Variants[work.Showing] = readVariant(form, views.ComposerField(work.Showing, ""))
	work.Media, err = readMedia(form)
	return work, err
}

func readVariant(form url.Values, prefix string) content.Variant {
	variant := content.Variant{Text: form.Get(prefix + "text"), UnsubscribeLabel: form.Get(prefix + "unsubscribe_label")}
	for r := 0; ; r++ {
		var row []content.LinkButton
		for i := 0; ; i++ {
			button := fmt.Sprintf("%sbuttons[%d][%d].", prefix, r, i)
			if !form.Has(button + "text") {
				break
			}
			row = append(row, content.LinkButton{Text: form.Get(button + "text"), URL: form.Get(button + "url")})
		}
		if row == nil {
			return variant
		}
		variant.Buttons = append(variant.Buttons, row)
	}
}

func readMedia(form url.Values) (media []content.Media, err error) {
	for _, item := range form["media"] {
		kind, number, _ := strings.Cut(item, ":")
		id, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			return nil, errDamagedWork
		}
		media = append(media, content.Media{ID: id, Kind: content.MediaKind(kind)})
	}
	return media, nil
}

// turnTo shows the language that a refusal is about.
func (w *composerWork) turnTo(err error) {
	if refusal, ok := errors.AsType[*models.Error](err); ok {
		if tag := views.ComposerLanguageOf(refusal.Field); tag != "" {
			w.Showing = tag
		}
	}
}

// equals tells whether saving the work over saved would change nothing.
func (w *composerWork) equals(saved content.Content) bool {
	normal, err := w.Normalize()
	return err == nil && normal.Equal(saved)
}

// apply makes a change of shape that a button of the form asks for.
func (w *composerWork) apply(change views.ComposerChange) error {
	switch change.Verb {
	case views.ComposerShowLanguage:
		if _, ok := w.Variants[change.Language]; !ok {
			return errDamagedWork
		}
		w.Showing = change.Language
	case views.ComposerAddLanguage:
		return w.addLanguage(change.Language)
	case views.ComposerMakeDefault:
		w.DefaultLanguage = w.Showing
	case views.ComposerRemoveLanguage:
		return w.removeLanguage()
	case views.ComposerAddButton, views.ComposerRemoveButton:
		return w.changeButtons(change)
	case views.ComposerRemoveFile, views.ComposerRaiseFile:
		return w.changeMedia(change)
	default:
		return errDamagedWork
	}
	return nil
}

// addLanguage starts from a copy of the default, so that a translator keeps its links and buttons.
func (w *composerWork) addLanguage(written string) error {
	tag, err := content.NormalizeLanguage(written)
	if err != nil {
		return err
	}
	if _, ok := w.Variants[tag]; !ok {
		w.Variants[tag] = w.Variants[w.DefaultLanguage]
	}
	w.Showing = tag
	return nil
}

func (w *composerWork) removeLanguage() error {
	if len(w.Variants) == 1 {
		return errDamagedWork
	}
	delete(w.Variants, w.Showing)
	next := w.Languages()[0]
	w.Showing, w.DefaultLanguage = next, next
	return nil
}

func (w *composerWork) changeButtons(change views.ComposerChange) error {
	variant := w.Variants[w.Showing]
	rows, r, i := variant.Buttons, change.Row, change.Index
	switch adding := change.Verb == views.ComposerAddButton; {
	case adding && r == len(rows):
		rows = append(rows, []content.LinkButton{{}})
	case r < 0 || r >= len(rows) || i < 0 || i >= len(rows[r]):
		return errDamagedWork
	case adding:
		rows[r] = append(rows[r], content.LinkButton{})
	case len(rows[r]) == 1:
		rows = slices.Delete(rows, r, r+1)
	default:
		rows[r] = slices.Delete(rows[r], i, i+1)
	}
	variant.Buttons = rows
	w.Variants[w.Showing] = variant
	return nil
}

func (w *composerWork) changeMedia(change views.ComposerChange) error {
	switch i := change.Index; {
	case i < 0 || i >= len(w.Media):
		return errDamagedWork
	case change.Verb == views.ComposerRemoveFile:
		w.Media = slices.Delete(w.Media, i, i+1)
	case i > 0:
		w.Media[i-1], w.Media[i] = w.Media[i], w.Media[i-1]
	}
	return nil
}
