package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/composer"
)

// composerWork is unsaved content. It lives in the form alone, so the server
// keeps nothing between two saves.
type composerWork composer.Work

var errDamagedWork = models.Invalid("", "The form arrived damaged. Reload the page and try again.")

// readWork puts the posted form together: the language on show has fields of
// its own, and the others travel as JSON.
func readWork(form url.Values) (composerWork, error) {
	base, err := strconv.Atoi(cmp.Or(form.Get("base"), "0"))
	if err != nil {
		return composerWork{}, errDamagedWork
	}
	work := composerWork{Base: base, Showing: form.Get("showing"), Content: content.Content{
		DefaultLanguage:    form.Get("default_language"),
		UnsubscribeButton:  form.Has("unsubscribe_button"),
		DisableLinkPreview: form.Has("disable_link_preview"),
		Silent:             form.Has("silent"),
		Protected:          form.Has("protected"),
	}}
	others := []byte(form.Get("other_variants"))
	if err := models.CheckJSONShape(others, models.MaxTextBytes); err != nil {
		return work, err
	}
	if json.Unmarshal(others, &work.Variants) != nil || work.Variants == nil {
		return work, errDamagedWork
	}
	work.Variants[work.Showing] = readVariant(form, composer.Field(work.Showing, ""))
	if err := work.checkSize(); err != nil {
		return work, err
	}
	work.ShareEffects(work.Showing)
	if work.AnswersCloseAt, err = readClosingTime(form); err != nil {
		return work, err
	}
	work.Media, err = readMedia(form)
	return work, err
}

// checkSize refuses work that is too large even to be shown again with its faults. A message's own limits are far lower.
func (w *composerWork) checkSize() error {
	const maxLanguages = 200
	buttons, longest := 0, 0
	for _, variant := range w.Variants {
		longest = max(longest, len(variant.Text))
		for _, row := range variant.Buttons {
			buttons += max(1, len(row))
		}
	}
	if len(w.Variants) > maxLanguages || buttons > models.MaxListItems || longest > models.MaxTextBytes {
		return models.Refuse(models.CodeTooLarge, "The editor holds at most %d languages, %d buttons and %d MiB in one text. Go back and shorten the message.",
			maxLanguages, i18n.Count(models.MaxListItems), models.MaxTextBytes>>20)
	}
	return nil
}

func readVariant(form url.Values, prefix string) content.Variant {
	variant := content.Variant{Text: form.Get(prefix + "text"), UnsubscribeLabel: form.Get(prefix + "unsubscribe_label")}
	for r := 0; ; r++ {
		var row []content.WrittenButton
		for i := 0; ; i++ {
			button := fmt.Sprintf("%sbuttons[%d][%d].", prefix, r, i)
			if !form.Has(button + "text") {
				break
			}
			if form.Has(button + "answer") {
				row = append(row, readAnswerButton(form, button))
				continue
			}
			row = append(row, content.WrittenButton{Text: form.Get(button + "text"), URL: form.Get(button + "url"), CallbackData: form.Get(button + "callback_data")})
		}
		if row == nil {
			return variant
		}
		variant.Buttons = append(variant.Buttons, row)
	}
}

func readMedia(form url.Values) (media []content.Media, err error) {
	for _, item := range form["media"] {
		kind, numbers, _ := strings.Cut(item, ":")
		number, coverNumber, _ := strings.Cut(numbers, ":")
		id, idErr := strconv.ParseInt(number, 10, 64)
		cover, coverErr := strconv.ParseInt(cmp.Or(coverNumber, "0"), 10, 64)
		if idErr != nil || coverErr != nil {
			return nil, errDamagedWork
		}
		media = append(media, content.Media{ID: id, Kind: content.MediaKind(kind), Cover: cover})
	}
	return media, nil
}

// equals tells whether saving the work over saved would change nothing.
func (w *composerWork) equals(saved content.Content) bool {
	normal, err := w.Normalize()
	return w.Equal(saved) || err == nil && normal.Equal(saved)
}

// produced tells whether a version came from this work: it equals the work, or the
// form in unanswered, which the browser posted earlier without getting an answer.
func (w *composerWork) produced(version content.Version, unanswered string) bool {
	if w.equals(version.Content) {
		return true
	}
	form, _ := url.ParseQuery(unanswered) // What cannot be read matches nothing.
	sent, err := readWork(form)
	return err == nil && version.Number == w.Base+1 && sent.equals(version.Content)
}

// apply makes a change of shape that a button of the form asks for.
func (w *composerWork) apply(change composer.Change) error {
	defer w.dropIdleClosing()
	switch change.Verb {
	case composer.ShowLanguage:
		if _, ok := w.Variants[change.Language]; !ok {
			return errDamagedWork
		}
		w.Showing = change.Language
	case composer.AddLanguage:
		return w.addLanguage(change.Language)
	case composer.MakeDefault:
		w.DefaultLanguage = w.Showing
	case composer.RemoveLanguage:
		return w.removeLanguage(change.Language)
	case composer.AddButton, composer.AddAnswer, composer.RemoveButton:
		return w.changeButtons(change)
	default:
		return errDamagedWork
	}
	return nil
}

// addLanguage starts from the default's variant, so that a translator keeps its links and buttons.
func (w *composerWork) addLanguage(written string) error {
	tag, err := models.ParseLanguage("language", written)
	if err != nil {
		return err
	}
	if _, ok := w.Variants[tag]; !ok {
		w.Variants[tag] = w.Variants[w.DefaultLanguage]
	}
	w.Showing = tag
	return nil
}

// removeLanguage removes the one on show. If that is the default, the author has chosen newDefault.
func (w *composerWork) removeLanguage(newDefault string) error {
	if w.Showing != w.DefaultLanguage {
		newDefault = w.DefaultLanguage
	}
	if _, ok := w.Variants[newDefault]; !ok || newDefault == w.Showing {
		return models.Invalid("", "Choose the language that takes over as the default.")
	}
	delete(w.Variants, w.Showing)
	w.Showing, w.DefaultLanguage = newDefault, newDefault
	return nil
}

func (w *composerWork) changeButtons(change composer.Change) error {
	variant := w.Variants[w.Showing]
	rows, r, i := variant.Buttons, change.Row, change.Index
	var added content.WrittenButton
	if change.Verb == composer.AddAnswer {
		added = w.newAnswer()
	}
	switch adding := change.Verb != composer.RemoveButton; {
	case adding && r == len(rows):
		rows = append(rows, []content.WrittenButton{added})
	case r < 0 || r >= len(rows) || i < 0 || i >= len(rows[r]):
		return errDamagedWork
	case adding:
		rows[r] = append(rows[r], added)
	case len(rows[r]) == 1:
		rows = slices.Delete(rows, r, r+1)
	default:
		rows[r] = slices.Delete(rows[r], i, i+1)
	}
	variant.Buttons = rows
	w.Variants[w.Showing] = variant
	return nil
}
