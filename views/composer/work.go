package composer

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/views/parts"
)

// Work is content as it stands in the editor, perhaps unfit to save.
type Work struct {
	content.Content
	// Base is the version that the author started from.
	Base int
	// Showing is the language whose fields are on screen.
	Showing string
}

// Facts are what a save of the work depends on: that its base is still the newest version.
func (w Work) Facts() models.Facts {
	return broadcast.Broadcast{Version: w.Base}.Facts().Only(broadcast.FactNewestVersion)
}

// Field names a field of a variant as the API does, so that a refusal finds its place.
func Field(language, name string) string { return "variants." + language + "." + name }

// languageOf undoes Field. It is empty for a field of no variant.
func languageOf(field string) string {
	if parts := strings.Split(field, "."); len(parts) > 2 && parts[0] == "variants" {
		return parts[1]
	}
	return ""
}

// buttonOf returns the place of the button that a field belongs to, if it does to one.
func buttonOf(field string) (row, index int, ok bool) {
	_, button, _ := strings.Cut(field, ".buttons")
	_, err := fmt.Sscanf(button, "[%d][%d]", &row, &index)
	return row, index, err == nil
}

// controlOf returns the id of the control in which a field of a variant is mended.
func controlOf(field string) string {
	last := field[strings.LastIndex(field, ".")+1:]
	switch row, index, isButton := buttonOf(field); {
	case isButton && strings.HasSuffix(field, ".url"):
		return fmt.Sprintf("address-%d-%d", row, index)
	case isButton && strings.HasSuffix(field, ".callback_data"):
		return fmt.Sprintf("callback-%d-%d", row, index)
	case isButton && slices.Contains([]string{"answer", "tag", "topic", "attribute", "value"}, last):
		return fmt.Sprintf("%s-%d-%d", last, row, index)
	case isButton:
		return fmt.Sprintf("button-%d-%d", row, index)
	case strings.HasSuffix(field, ".buttons"):
		return "add-row"
	case strings.HasSuffix(field, ".unsubscribe_label"):
		return "unsubscribe_label"
	}
	return "editor"
}

func (w Work) field(name string) string { return Field(w.Showing, name) }

func (w Work) variant() content.Variant { return w.Variants[w.Showing] }

func (w Work) buttonField(row, index int, name string) string {
	return w.field(fmt.Sprintf("buttons[%d][%d].%s", row, index, name))
}

func (w Work) otherVariants() (string, error) {
	others := maps.Clone(w.Variants)
	delete(others, w.Showing)
	text, err := json.Marshal(others)
	return string(text), err
}

// Verb is a way to change the form's shape without saving.
type Verb string

// The verbs.
const (
	Recover        Verb = "recover"
	ShowLanguage   Verb = "show-language"
	AddLanguage    Verb = "add-language"
	RemoveLanguage Verb = "remove-language"
	MakeDefault    Verb = "make-default"
	AddButton      Verb = "add-button"
	AddAnswer      Verb = "add-answer"
	RemoveButton   Verb = "remove-button"
)

// Change is what a button of the form posts, beside the form itself.
type Change struct {
	Verb     Verb   `json:"change" form:"change"`
	Language string `json:"language,omitempty" form:"language"`
	Row      int    `json:"row,omitempty" form:"row"`
	Index    int    `json:"index,omitempty" form:"index"`
}

// attributes make a button post the change. Only the part that it concerns is
// drawn again, so that typing or an upload elsewhere goes on undisturbed.
func (c Change) attributes(broadcastID int64) templ.Attributes {
	part := "#composer-variant"
	switch c.Verb {
	case AddButton, AddAnswer, RemoveButton:
		part = "#composer-buttons"
	case MakeDefault:
		part = "#composer-languages"
	default:
	}
	values, _ := json.Marshal(c) // Strings and numbers always encode.
	attrs := postAttributes(broadcastID, "#composer-state:innerHTML,#composer-outcome:innerHTML")
	attrs["type"], attrs["hx-vals"] = "button", string(values)
	attrs["hx-target"], attrs["hx-select"], attrs["hx-swap"] = part, part, "outerHTML"
	return attrs
}

// liveParts are drawn again as the author types. None holds a field to type in.
const liveParts = "#composer-launched,#composer-base,#composer-state:innerHTML,#composer-length:innerHTML,#composer-findings:innerHTML"

// saveAttributes make an element save the form.
func saveAttributes(broadcastID int64) templ.Attributes {
	attrs := postAttributes(broadcastID, liveParts+",#composer-outcome:innerHTML,#composer-notices,#draft-steps")
	attrs["hx-swap"], attrs["data-saves"] = "none", true
	return attrs
}

// postAttributes posts the form, and takes some parts of the page from the answer.
func postAttributes(broadcastID int64, selectors string) templ.Attributes {
	return templ.Attributes{
		"hx-post": parts.BroadcastWritePage.URL(broadcastID), "hx-select-oob": selectors, "hx-disinherit": "*",
		// Each waits for the one before, whose answer changes what the form holds.
		"hx-sync": "#composer:queue all",
	}
}
