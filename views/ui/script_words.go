package ui

import (
	"context"
	"encoding/json"

	"github.com/a-h/templ"

	"example.com/sluice/models/i18n"
)

// A script puts its own values in place of these.
const firstValue, secondValue = "{0}", "{1}"

// scriptWords has what each script in static says, under the names by which it asks words.js.
var scriptWords = map[string]map[string]i18n.Text{
	"app.js": {
		"copied":     i18n.T("Copied"),
		"copyByHand": i18n.T("Copy it by hand"),
	},
	"audience-rules.js": {
		"anyAnswer": i18n.T("Any answer"),
		"text":      i18n.T("Text to look for"),
		"anyValue":  i18n.T("Any value"),
		"values":    i18n.T("Values"),
	},
	"audience.js": {
		"tooLarge": i18n.T("This file is over the limit. Split it."),
	},
	"composer-editor.js": {
		"placeholder": i18n.T("Write your message"),
	},
	"composer-paste.js": {
		"times": i18n.T("%s (%s times)", firstValue, secondValue),
		"more":  i18n.T("%s more", firstValue),
	},
	"composer-shown.js": {
		"picture":   i18n.T("a picture"),
		"video":     i18n.T("a video"),
		"sound":     i18n.T("a sound"),
		"page":      i18n.T("an embedded page"),
		"file":      i18n.T("an embedded file"),
		"link":      i18n.T("the link to %s", firstValue),
		"described": i18n.T("%s (“%s”)", firstValue, secondValue),
	},
	"composer-upload.js": {
		"unreached":     i18n.T("It did not reach Sluice. Check your connection, and add it again."),
		"albumFull":     i18n.T("An album holds at most %s files.", firstValue),
		"tooLarge":      i18n.T("The file is over Telegram's limit of %s MB. Make it smaller, or link to it.", firstValue),
		"uploading":     i18n.T("Uploading…"),
		"uploadingMany": i18n.T("Uploading, %s to go…", firstValue),
		"savingFollows": i18n.T("%s Saving follows.", firstValue),
	},
	"composer.js": {
		"unsaved":    i18n.T("Unsaved changes"),
		"signIn":     i18n.T("Unsaved changes: sign in again to save"),
		"notSaved":   i18n.T("Not saved. Try again"),
		"typedMore":  i18n.T("You have typed more since. That would be discarded too."),
		"discardAll": i18n.T("Discard all"),
	},
	"kept-work.js": {
		"untitled":               i18n.T("A message"),
		"discardQuestion":        i18n.T("Discard them for good?"),
		"discard":                i18n.T("Discard"),
		"signOutQuestion":        i18n.T("Signing out discards them, so that nobody else finds them on this computer."),
		"signOut":                i18n.T("Discard and sign out"),
		"goOnQuestion":           i18n.T("This uses what was last saved, and leaves these changes out."),
		"goOn":                   i18n.T("Go on without them"),
		"tabHoldsOthers":         i18n.T("Another tab holds other unsaved changes."),
		"tabHoldsOthersFrom":     i18n.T("Another tab holds other unsaved changes from %s.", firstValue),
		"tabHolds":               i18n.T("Another tab holds unsaved changes to %s. Nothing uses them until they are saved.", firstValue),
		"browserHoldsOthers":     i18n.T("This browser holds other unsaved changes."),
		"browserHoldsOthersFrom": i18n.T("This browser holds other unsaved changes from %s.", firstValue),
		"browserHolds":           i18n.T("This browser holds unsaved changes to %s. Nothing uses them until they are saved.", firstValue),
	},
	"live.js": {
		"unreachable": i18n.T("Sluice cannot be reached, so this page may be out of date. Check your connection."),
		"badAnswer":   i18n.T("Sluice did not answer properly (HTTP %s), so this page may be out of date.", firstValue),
	},
	"sheet-upload.js": {
		"uploading": i18n.T("Uploading, %s of the file so far…", firstValue),
		"reading":   i18n.T("Reading the file. A large one takes a while: keep this page open."),
		"changed":   i18n.T("The file has changed or moved since you chose it. Choose it again."),
		"tooLarge":  i18n.T("This file is over the limit."),
	},
}

// scriptAttributes hands a script its words, if it has any.
func scriptAttributes(ctx context.Context, script string) templ.Attributes {
	shown := map[string]string{}
	for name, text := range scriptWords[script] {
		shown[name] = Show(ctx, text)
	}
	if len(shown) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(shown) // Strings always encode.
	return templ.Attributes{"data-script-words": string(encoded)}
}
