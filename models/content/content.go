// Package content holds what a broadcast says: its text in each language, its
// buttons and media, and the rules that keep Telegram from refusing them.
package content

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Content is a message as its author wrote it, placeholders still unfilled.
type Content struct {
	DefaultLanguage string             `json:"default_language"`
	Variants        map[string]Variant `json:"variants"`
	// Media is one file or an album. With it, each variant's text is a caption.
	Media              []Media `json:"media,omitempty"`
	UnsubscribeButton  bool    `json:"unsubscribe_button,omitempty"`
	DisableLinkPreview bool    `json:"disable_link_preview,omitempty"`
	Silent             bool    `json:"silent,omitempty"`
	Protected          bool    `json:"protected,omitempty"`
	// AnswersCloseAt is when taps on answer buttons stop counting. Zero is never.
	AnswersCloseAt time.Time `json:"answers_close_at,omitzero"`
}

// Variant is the part of a message that differs by language.
type Variant struct {
	// Text is Telegram HTML with placeholders.
	Text             string            `json:"text"`
	Buttons          [][]WrittenButton `json:"buttons,omitempty"`
	UnsubscribeLabel string            `json:"unsubscribe_label,omitempty"`
}

// WrittenButton opens URL, hands CallbackData to the team's own program, or is an answer. The first three fields are plain text with placeholders.
type WrittenButton struct {
	Text         string `json:"text"`
	URL          string `json:"url,omitempty"`
	CallbackData string `json:"callback_data,omitempty"`
	// Answer makes it an answer button, and is the key under which a tap is counted.
	Answer string `json:"answer,omitempty"`
	Effects
}

// Media names a stored file and how Telegram should show it.
type Media struct {
	ID   int64     `json:"id"`
	Kind MediaKind `json:"kind"`
	// Cover is the id of a stored photo that a video shows until it plays, or zero.
	Cover int64 `json:"cover,omitempty"`
}

// WithCovers lists every file that media needs: the items, and after them their covers, in order.
func WithCovers(media []Media) []Media {
	all := slices.Clone(media)
	for _, item := range media {
		if item.Cover != 0 {
			all = append(all, Media{ID: item.Cover, Kind: MediaPhoto})
		}
	}
	return all
}

// MediaKind is the way Telegram shows a file.
type MediaKind string

// The kinds of media a message can carry.
const (
	MediaPhoto     MediaKind = "photo"
	MediaVideo     MediaKind = "video"
	MediaAnimation MediaKind = "animation"
	MediaDocument  MediaKind = "document"
)

// Label is the kind's name, in lower case.
func (k MediaKind) Label() i18n.Text {
	switch k {
	case MediaPhoto:
		return i18n.T("photo")
	case MediaVideo:
		return i18n.T("video")
	case MediaAnimation:
		return i18n.T("animation")
	case MediaDocument:
		return i18n.T("document")
	}
	return i18n.Verbatim(string(k))
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Normalize returns the content as it is stored, so that the same
// message from a browser and from the API is equal. It fails with a
// *models.Error if the languages make no sense.
func (c Content) Normalize() (Content, error) { return c.normalize(models.ParseLanguage) }

func (c Content) normalize(parseLanguage func(field, language string) (string, error)) (Content, error) {
	if len(c.Variants) == 0 {
		return Content{}, models.Invalid("variants", "Write the message in at least one language.")
	}
	if len(c.Variants) > maxVariants {
		return Content{}, models.Invalid("variants", "There are %d languages; the limit is %d.", len(c.Variants), maxVariants)
	}
	variants := make(map[string]Variant, len(c.Variants))
	for _, written := range slices.Sorted(maps.Keys(c.Variants)) {
		tag, err := parseLanguage("variants", written)
		if err != nil {
			return Content{}, err
		}
		if _, taken := variants[tag]; taken {
			return Content{}, models.Invalid("variants", "The language %q is there twice. Keep one of them.", tag)
		}
		variants[tag] = c.Variants[written].normalize()
	}
	c.Variants = variants
	c.Media = slices.Clone(c.Media)

	if c.DefaultLanguage == "" {
		if len(variants) > 1 {
			return Content{}, models.Invalid("default_language", "Choose the language for subscribers whose own has no variant.")
		}
		c.DefaultLanguage = c.Languages()[0]
	}
	var err error
	if c.AnswersCloseAt, err = normalClosingTime(c.AnswersCloseAt); err != nil {
		return Content{}, err
	}
	if c.DefaultLanguage, err = parseLanguage("default_language", c.DefaultLanguage); err != nil {
		return Content{}, err
	}
	if _, ok := variants[c.DefaultLanguage]; !ok {
		return Content{}, models.Invalid("default_language", "The default language %q has no variant. Write one, or choose another default.", c.DefaultLanguage)
	}
	return c, nil
}

func (v Variant) normalize() Variant {
	clean := Variant{Text: lineEndings.Replace(v.Text), UnsubscribeLabel: strings.TrimSpace(v.UnsubscribeLabel)}
	for _, row := range v.Buttons {
		var buttons []WrittenButton
		for _, b := range row {
			// A blank key stays, to be refused as one.
			b.Text, b.URL, b.Answer, b.Effects = strings.TrimSpace(b.Text), cleanAddress(b.URL), cmp.Or(strings.TrimSpace(b.Answer), b.Answer), b.trimmed()
			buttons = append(buttons, b)
		}
		if len(buttons) > 0 {
			clean.Buttons = append(clean.Buttons, buttons)
		}
	}
	return clean
}

// Validate returns a *models.Error, naming the field, unless Telegram would
// take the content for every possible recipient, and keep its links. Compile
// lets a bad link pass, since a version that is stored already may hold one.
func (c Content) Validate() error {
	t, err := Compile(c)
	if err != nil {
		return err
	}
	for _, tag := range t.content.Languages() {
		if err := t.checkExtremes("variants."+tag, t.variants[tag], Document.Length); err != nil {
			return err
		}
		if bad := t.variants[tag].badLink; bad != nil {
			return refuseSyntax("variants."+tag+".text", bad)
		}
		if err := t.message(t.variants[tag], emptiest, Button{}).checkAddresses("variants." + tag + ".buttons"); err != nil {
			return err
		}
	}
	return t.content.checkAnswersAgree()
}

// Equal tells whether two normalized contents are the same message.
func (c Content) Equal(other Content) bool {
	return c.DefaultLanguage == other.DefaultLanguage &&
		maps.EqualFunc(c.Variants, other.Variants, Variant.equal) &&
		slices.Equal(c.Media, other.Media) &&
		c.UnsubscribeButton == other.UnsubscribeButton &&
		c.DisableLinkPreview == other.DisableLinkPreview &&
		c.Silent == other.Silent &&
		c.Protected == other.Protected &&
		c.AnswersCloseAt.Equal(other.AnswersCloseAt)
}

func (v Variant) equal(other Variant) bool {
	return v.Text == other.Text &&
		v.UnsubscribeLabel == other.UnsubscribeLabel &&
		slices.EqualFunc(v.Buttons, other.Buttons, slices.Equal[[]WrittenButton])
}
