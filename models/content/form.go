package content

import "fmt"

// Form is the kind of message that Telegram is sent. It follows from the
// content, and is never stored. Switches on it have no default case, so that
// the linter names each one that a new form has to join.
type Form int

// The forms of a message.
const (
	FormText Form = iota
	FormFile
	FormAlbum
)

// FormOf is the form of a message with the given media.
func FormOf(media []Media) Form {
	switch len(media) {
	case 0:
		return FormText
	case 1:
		return FormFile
	}
	return FormAlbum
}

// Form is the form of every copy of the content.
func (c Content) Form() Form { return FormOf(c.Media) }

// Form is the form in which the message is sent.
func (m Message) Form() Form { return FormOf(m.Media) }

// formRules is what Telegram allows and charges for one form.
type formRules struct {
	// textLimit is the most code points that the text may show.
	textLimit int
	// captioned says that the text stands under media, and so may be empty.
	captioned     bool
	takesButtons  bool
	previewsLinks bool
	// takesNewFile says that an edit can put a single file in place of what the message has.
	takesNewFile    bool
	messageEachFile bool
}

func (f Form) rules() formRules {
	switch f {
	case FormText:
		return formRules{textLimit: MaxTextLength, takesButtons: true, previewsLinks: true, takesNewFile: true}
	case FormFile:
		return formRules{textLimit: MaxCaptionLength, captioned: true, takesButtons: true, takesNewFile: true}
	case FormAlbum:
		return formRules{textLimit: MaxCaptionLength, captioned: true, messageEachFile: true}
	}
	panic(fmt.Sprintf("form %d has no rules", f))
}

// Captioned reports whether the form shows media, with the text as its caption.
func (f Form) Captioned() bool { return f.rules().captioned }

// TakesButtons reports whether a message of the form can have buttons, when sent or when edited.
func (f Form) TakesButtons() bool { return f.rules().takesButtons }

// TakesFileOf reports whether an edit can give a message of this form the file of one of
// the next form. Otherwise the message keeps its media: no edit removes a file or makes an album.
func (f Form) TakesFileOf(next Form) bool { return next == FormFile && f.rules().takesNewFile }

func (f Form) textLimit() int { return f.rules().textLimit }

// Cost is how many messages one copy counts as, for permits, a chat's spacing and Stars.
func (c Content) Cost() int { return cost(c.Media) }

// Cost is how many messages it counts as to send m, as for Content.Cost.
func (m Message) Cost() int { return cost(m.Media) }

func cost(media []Media) int {
	if FormOf(media).rules().messageEachFile {
		return len(media)
	}
	return 1
}

// EditedTo is what a copy of c becomes when it is edited to next. It takes
// from next only what an edit can change.
func (c Content) EditedTo(next Content) Content {
	edited := next
	edited.Silent, edited.Protected = c.Silent, c.Protected
	if !c.Form().TakesFileOf(next.Form()) {
		edited.Media = c.Media
	}
	form := edited.Form()
	if !form.rules().previewsLinks {
		edited.DisableLinkPreview = c.DisableLinkPreview
	}
	if !form.TakesButtons() {
		edited.UnsubscribeButton, edited.Variants = false, make(map[string]Variant, len(next.Variants))
		for tag, variant := range next.Variants {
			variant.Buttons = nil
			edited.Variants[tag] = variant
		}
	}
	return edited
}
