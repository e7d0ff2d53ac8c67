package views

import (
	"encoding/json"
	"maps"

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

func (w ComposerWork) field(name string) string { return ComposerField(w.Showing, name) }

func (w ComposerWork) variant() content.Variant { return w.Variants[w.Showing] }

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
	ComposerRedraw         ComposerVerb = "redraw"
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
