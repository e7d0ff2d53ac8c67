package views

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/a-h/templ"

	"example.com/sluice/models/content"
)

// ComposerWork is content as it stands in the editor, perhaps unfit to save.
type ComposerWork struct {
	content.Content
	// Base is the version that the author started from.
	Base int
	// Showing is the language whose fields are on screen.
	Showing string
}

// ComposerField names a field of a variant as the API does, so that a refusal finds its place.
func ComposerField(language, name string) string { return "variants." + language + "." + name }

// ComposerLanguageOf undoes ComposerField. It is empty for a field of no variant.
func ComposerLanguageOf(field string) string {
	if parts := strings.Split(field, "."); len(parts) > 2 && parts[0] == "variants" {
		return parts[1]
	}
	return ""
}

func (w ComposerWork) field(name string) string { return ComposerField(w.Showing, name) }

func (w ComposerWork) variant() content.Variant { return w.Variants[w.Showing] }

func (w ComposerWork) buttonField(row, index int, name string) string {
	return w.field(fmt.Sprintf("buttons[%d][%d].%s", row, index, name))
}

func (w ComposerWork) otherVariants() (string, error) {
	others := maps.Clone(w.Variants)
	delete(others, w.Showing)
	text, err := json.Marshal(others)
	return string(text), err
}

// ComposerVerb is a way to change the form's shape without saving.
type ComposerVerb string

// The verbs.
const (
	ComposerRecover        ComposerVerb = "recover"
	ComposerShowLanguage   ComposerVerb = "show-language"
	ComposerAddLanguage    ComposerVerb = "add-language"
	ComposerRemoveLanguage ComposerVerb = "remove-language"
	ComposerMakeDefault    ComposerVerb = "make-default"
	ComposerAddButton      ComposerVerb = "add-button"
	ComposerRemoveButton   ComposerVerb = "remove-button"
	ComposerRemoveFile     ComposerVerb = "remove-file"
	ComposerRaiseFile      ComposerVerb = "raise-file"
)

// ComposerChange is what a button of the form posts, beside the form itself.
type ComposerChange struct {
	Verb     ComposerVerb `json:"change" form:"change"`
	Language string       `json:"language,omitempty" form:"language"`
	Row      int          `json:"row,omitempty" form:"row"`
	Index    int          `json:"index,omitempty" form:"index"`
}

// attributes make a button post the change. Only the part that it concerns is
// drawn again, so that typing or an upload elsewhere goes on undisturbed.
func (c ComposerChange) attributes(broadcastID int64) templ.Attributes {
	part := "#composer-variant"
	if c.Verb == ComposerRemoveFile || c.Verb == ComposerRaiseFile {
		part = "#composer-media"
	}
	values, _ := json.Marshal(c) // Strings and numbers always encode.
	attrs := composerPost(broadcastID, part)
	attrs["type"], attrs["hx-vals"] = "button", string(values)
	return attrs
}

func composerPost(broadcastID int64, part string) templ.Attributes {
	return templ.Attributes{
		"hx-post": BroadcastWritePage.URL(broadcastID), "hx-target": part, "hx-select": part, "hx-swap": "outerHTML", "hx-disinherit": "*",
		// A save that overlapped a change would store the form as it was before it.
		"hx-sync": "#composer:drop",
	}
}
