package content

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
)

// Message is what one chat is sent. It has no placeholders and no language.
type Message struct {
	// Text is Telegram HTML: the caption, if there is media.
	Text               string     `json:"text"`
	Buttons            [][]Button `json:"buttons,omitempty"`
	Media              []Media    `json:"media,omitempty"`
	DisableLinkPreview bool       `json:"disable_link_preview,omitempty"`
	Silent             bool       `json:"silent,omitempty"`
	Protected          bool       `json:"protected,omitempty"`
}

// Button opens URL or sends Data back to the bot: exactly one of them is set.
type Button struct {
	Text string `json:"text"`
	URL  string `json:"url,omitempty"`
	Data string `json:"data,omitempty"`
}

// Validate returns a *models.Error, naming the field, if Telegram would refuse
// the message or lose one of its links. Braces in it are ordinary text.
func (m Message) Validate() error {
	return cmp.Or(m.Sendable(), m.checkLinks("text"), m.checkAddresses("buttons"))
}

// Sendable is Validate for text that is stored already, in which a bad link goes out as plain text.
func (m Message) Sendable() error {
	return cmp.Or(checkMedia(m.Media), m.checkText("text"), m.checkButtons("buttons"))
}

func (m Message) checkLinks(field string) error {
	if doc, _ := Parse(m.Text); doc.badLink != nil { // checkText reports what does not parse.
		return refuseSyntax(field, doc.badLink)
	}
	return nil
}

// checkAddresses is for buttons that have passed checkButtons.
func (m Message) checkAddresses(field string) error {
	for r, row := range m.Buttons {
		for b, button := range row {
			if button.URL == "" {
				continue
			}
			if flaw := addressFlaw(button.URL, button.URL); !flaw.IsZero() {
				return models.Invalid(buttonField(field, r, b)+".url", "%s", flaw)
			}
		}
	}
	return nil
}

func checkMedia(media []Media) error {
	if len(media) > MaxAlbumItems {
		return models.Invalid("media", "There are %d files; the limit for an album is %d.", len(media), MaxAlbumItems)
	}
	for i, file := range media {
		field := fmt.Sprintf("media[%d]", i)
		switch file.Kind {
		case MediaPhoto, MediaVideo, MediaAnimation, MediaDocument:
		default:
			return unknownKind(field+".kind", file.Kind)
		}
		switch {
		case file.ID <= 0:
			return models.Invalid(field+".id", "Give the id of an uploaded file.")
		case file.Cover != 0 && file.Kind != MediaVideo:
			return models.Invalid(field+".cover", "Only a video takes a cover. Remove the cover, or send the file as a video.")
		case file.Cover < 0:
			return models.Invalid(field+".cover", "Give the id of an uploaded photo.")
		case file.Kind == MediaAnimation && FormOf(media) == FormAlbum:
			return models.Invalid(field+".kind", "An album cannot hold an animation. Send it alone, or as a video.")
		case (file.Kind == MediaDocument) != (media[0].Kind == MediaDocument):
			return models.Invalid(field+".kind", "An album holds photos and videos, or documents only. Send the documents in a message of their own.")
		}
	}
	return nil
}

func unknownKind(field string, kind MediaKind) error {
	return models.Invalid(field, "%.40q is not a kind of media. Use photo, video, animation or document.", kind)
}

func (m Message) checkText(field string) error {
	doc, err := Parse(m.Text)
	switch limit := m.Form().textLimit(); {
	case err != nil:
		return refuseSyntax(field, err)
	case !m.Form().Captioned() && models.Blank(doc.Text):
		return models.Invalid(field, "The text is empty. Write something, or add a photo or a file.")
	case doc.Length() > limit && m.Form().Captioned():
		return models.Invalid(field, "The caption has %d characters; the limit is %d. Shorten it by %d.", doc.Length(), limit, doc.Length()-limit)
	case doc.Length() > limit:
		return models.Invalid(field, "The text has %d characters; the limit is %d. Shorten it by %d.", doc.Length(), limit, doc.Length()-limit)
	case doc.linkBytes > maxLinkBytes:
		return models.Invalid(field, "The links' addresses take %d bytes together; the limit is %d. Use fewer or shorter links.", doc.linkBytes, maxLinkBytes)
	}
	return nil
}

func (m Message) checkButtons(field string) error {
	if !m.Form().TakesButtons() && len(m.Buttons) > 0 {
		return models.Invalid(field, "Albums take no buttons. Remove the buttons, or keep only one file.")
	}
	if err := checkLayout(field, m.Buttons); err != nil {
		return err
	}
	for r, row := range m.Buttons {
		for b, button := range row {
			if err := button.check(buttonField(field, r, b)); err != nil {
				return err
			}
		}
	}
	if size := m.keyboardBytes(); size > maxKeyboardBytes {
		return models.Invalid(field, "The buttons' labels and addresses take %d bytes together; the limit is %d. Use fewer or shorter ones.", size, maxKeyboardBytes)
	}
	return nil
}

func checkLayout[B Button | WrittenButton](field string, rows [][]B) error {
	count := 0
	for r, row := range rows {
		if len(row) == 0 || len(row) > MaxButtonsPerRow {
			return models.Invalid(fmt.Sprintf("%s[%d]", field, r), "Row %d has %d buttons; a row takes 1 to %d.", r+1, len(row), MaxButtonsPerRow)
		}
		count += len(row)
	}
	if count > maxButtons {
		return models.Invalid(field, "There are %d buttons; the limit is %d.", count, maxButtons)
	}
	return nil
}

func buttonField(field string, row, column int) string {
	return fmt.Sprintf("%s[%d][%d]", field, row, column)
}

func (m Message) keyboardBytes() int {
	size := 0
	for _, row := range m.Buttons {
		for _, b := range row {
			// Longer data never goes out.
			size += len(b.Text) + len(b.URL) + min(len(b.Data), maxCallbackBytes)
		}
	}
	return size
}

func (b Button) check(field string) error {
	switch {
	case models.Blank(b.Text):
		return models.Invalid(field+".text", "The button has no label. Write one.")
	case !isPlainText(b.Text):
		return models.Invalid(field+".text", "The button's label holds a NUL character or is not valid UTF-8. Type it again.")
	case !isPlainText(b.URL):
		return models.Invalid(field+".url", "The button's address holds a NUL character or is not valid UTF-8. Type it again.")
	case !isPlainText(b.Data):
		return models.Invalid(field+".data", "The button's data holds a NUL character or is not valid UTF-8. Type it again.")
	case b.URL != "" && b.Data != "":
		return models.Invalid(field, "A button has an address or callback data, not both.")
	case len(b.Data) > maxCallbackBytes:
		return models.Invalid(field+".data", "The callback data takes %d bytes; the limit is %d.", len(b.Data), maxCallbackBytes)
	case b.Data == "" && b.URL == "":
		return models.Invalid(field+".url", "The button has no address. Write one, such as https://example.com/.")
	case b.Data == "" && !isAddress(b.URL):
		return models.Invalid(field+".url", "%.60q is no address that Telegram opens. Start it with https://, http:// or tg://, and use a full host name such as example.com. %s", b.URL, LinkAdvice)
	}
	return nil
}

func isPlainText(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }
