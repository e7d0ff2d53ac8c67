package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxTextLength     = 4096
	maxCaptionLength  = 1024
	maxMarkupBytes    = 32768
	maxCallbackBytes  = 64
	maxButtonsInARow  = 12
	maxButtonsInTotal = 100
)

// Button is a button of an inline keyboard.
type Button struct {
	Text         string `json:"text"`
	URL          string `json:"url,omitempty"`
	CallbackData string `json:"callback_data,omitempty"`
}

// body is a message's text or caption, as the bot sent it.
type body struct {
	source string
	html   bool
}

// visible trims as Telegram does: leading space goes only as far as the first format.
func (t body) visible() (text string, refusal *apiError) {
	before, formatted := t.source, ""
	if t.html {
		before, formatted, refusal = visibleText(t.source)
	}
	text = strings.TrimLeft(deletedMarks.Replace(before), htmlSpace) + deletedMarks.Replace(formatted)
	if strings.TrimSpace(text) == "" {
		return "", refusal
	}
	return strings.TrimRight(text, htmlSpace), refusal
}

// Telegram deletes these three, which can leave a text empty.
var deletedMarks = strings.NewReplacer("\u030a", "", "\u0333", "", "\u033f", "")

// text is visible for a body that has passed readBody.
func (t body) text() string {
	text, _ := t.visible()
	return text
}

func readBody(source, parseMode string) (t body, length int, refusal *apiError) {
	t = body{source: source, html: strings.EqualFold(parseMode, "HTML")}
	switch {
	case parseMode != "" && !t.html:
		return t, 0, badRequest("unsupported parse_mode")
	case !utf8.ValidString(source):
		return t, 0, badRequest("strings must be encoded in UTF-8")
	case len(source) > maxMarkupBytes:
		return t, 0, badRequest("text is too long")
	}
	text, refusal := t.visible()
	return t, utf8.RuneCountInString(text), refusal
}

func readText(r *request) (body, *apiError) {
	t, length, refusal := readBody(r.fields["text"], r.fields["parse_mode"])
	switch {
	case refusal != nil:
	case t.source == "":
		refusal = badRequest("message text is empty")
	case length == 0:
		refusal = badRequest("text must be non-empty")
	case length > maxTextLength:
		refusal = badRequest("message is too long")
	}
	return t, refusal
}

func readCaption(source, parseMode string) (body, *apiError) {
	t, length, refusal := readBody(source, parseMode)
	if refusal == nil && length > maxCaptionLength {
		refusal = badRequest("message caption is too long")
	}
	return t, refusal
}

func readLinkPreviewOff(r *request) (bool, *apiError) {
	var options struct {
		IsDisabled bool `json:"is_disabled"`
	}
	refusal := r.object("link_preview_options", &options)
	return options.IsDisabled || r.flag("disable_web_page_preview"), refusal
}

// keyboard is rows of buttons in canonical JSON, so that it can be compared
// and shared. It is empty if there are none.
type keyboard string

func (k keyboard) buttons() (rows [][]Button) {
	_ = json.Unmarshal([]byte(k), &rows) // Only the empty keyboard fails, leaving no rows.
	return rows
}

func readKeyboard(r *request) (keyboard, *apiError) {
	var markup struct {
		Rows [][]Button `json:"inline_keyboard"`
	}
	if refusal := r.object("reply_markup", &markup); refusal != nil {
		return "", refusal
	}
	rows := slices.DeleteFunc(markup.Rows, func(row []Button) bool { return len(row) == 0 })
	total := 0
	for i, row := range rows {
		rows[i] = row[:min(len(row), maxButtonsInARow)]
		total += len(rows[i])
		for _, button := range row {
			if refusal := button.check(); refusal != nil {
				return "", refusal
			}
		}
	}
	switch {
	case total == 0:
		return "", nil
	case total > maxButtonsInTotal:
		return "", badRequest("reply markup is too long")
	}
	return keyboard(encode(rows)), nil
}

func (b Button) check() *apiError {
	switch {
	case deletedMarks.Replace(b.Text) == "":
		return badRequest("inline keyboard button text must be non-empty")
	case cmp.Or(b.URL, b.CallbackData) == "":
		return badRequest("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
	case len(b.CallbackData) > maxCallbackBytes:
		return badRequest("BUTTON_DATA_INVALID")
	case b.URL != "" && linkFault(b.URL) != "":
		return badRequest(fmt.Sprintf("inline keyboard button URL '%s' is invalid: %s", b.URL, linkFault(b.URL)))
	}
	return nil
}

var (
	linkPattern = regexp.MustCompile(`^(?i:(tg|ton|tonsite):(?://)?|https?://)?([^/?#]*)`)
	appHost     = regexp.MustCompile(`^[\w-]+$`)
)

// linkFault is why Telegram takes an address for no link, or empty. Without a scheme
// it is a web address, so mailto:a@b.c leads to b.c.
func linkFault(address string) string {
	match := linkPattern.FindStringSubmatch(address)
	switch app, host := strings.ToLower(match[1]), match[2]; {
	case app == "tonsite" && appHost.MatchString(strings.ReplaceAll(host, ".", "")), app != "" && appHost.MatchString(host):
		return ""
	case app != "":
		return "Unallowed characters in URL host"
	case !strings.ContainsAny(host, ".["):
		return "Wrong HTTP URL"
	}
	return ""
}

func hasScheme(address string, schemes ...string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && slices.Contains(schemes, parsed.Scheme)
}
