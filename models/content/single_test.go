package content_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
)

var ann = content.Values{FirstName: "<Ann>", Attributes: map[string]string{"order": "a&b {{username}}"}}

func TestASingleMessageFillsOnlySluicesPlaceholders(t *testing.T) {
	t.Parallel()
	for written, shown := range map[string]string{
		"Hi {{ first_name }} {{last_name|dear}}":        "Hi <Ann> dear",
		"{{attr.order}}":                                "a&b {{username}}",
		"{{user.name}} {{first_name}} {{":               "{{user.name}} <Ann> {{",
		"{{{first_name}}} {{{{first_name}}}} {{{{{x}}":  "{<Ann>} {{<Ann>}} {{{{{x}}",
		"{{x|{{first_name}}}} {{first_name|a{{b}}":      "{{x|<Ann>}} {{first_name|a{{b}}",
		"{{first_name\n}} {{attr.}} &{{ {{first_name}}": "{{first_name\n}} {{attr.}} &{{ <Ann>",
		content.LiteralBraces + "first_name}}":          "{{first_name}}",
	} {
		buttons := [][]content.WrittenButton{{{Text: written, URL: "https://example.com/"}}}
		message, _, err := content.Single{Text: written, Buttons: buttons}.Fill("", ann, i18n.Text{})
		require.NoError(t, err, written)
		doc, err := content.Parse(message.Text)
		require.NoError(t, err, written)
		require.Equal(t, shown, doc.Text)
		require.Equal(t, shown, message.Buttons[0][0].Text)
		require.Equal(t, written, buttons[0][0].Text, "the request stays as it was")
	}
}

func TestASingleMessageWithoutPlaceholdersGoesByteForByte(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"<code>{{ .Name }}</code>\r\n{{{", strings.Repeat("{", content.MaxTextLength)} {
		message, values, err := content.Single{Text: text}.Fill("", ann, i18n.Text{})
		require.NoError(t, err)
		require.Equal(t, content.Message{Text: text}, message)
		require.Empty(t, values)
	}
}

func TestASingleMessageEscapesValuesInLinks(t *testing.T) {
	t.Parallel()
	const address, filled = "https://example.com/?n={{first_name}}", "https://example.com/?n=%3CAnn%3E"
	message, values, err := content.Single{
		Text: `<a href="` + address + `">x</a>`, Buttons: [][]content.WrittenButton{{{Text: "Open", URL: address}, {Text: "Pay", CallbackData: "pay:{{first_name}}"}}},
	}.Fill("", ann, i18n.Text{})
	require.NoError(t, err)
	require.Contains(t, message.Text, filled)
	require.Equal(t, []content.Button{{Text: "Open", URL: filled}, {Text: "Pay", Data: "pay:<Ann>"}}, message.Buttons[0])
	require.Equal(t, content.StoredValues{"first_name": "<Ann>"}, values)
}

func TestASingleMessageIsRefusedWithItsField(t *testing.T) {
	t.Parallel()
	photo := content.Media{ID: 1, Kind: content.MediaPhoto}
	button := func(b content.WrittenButton) content.Single {
		return content.Single{Text: "Hi", Buttons: [][]content.WrittenButton{{b}}}
	}
	for _, tt := range []struct {
		single      content.Single
		field, want string
	}{
		{content.Single{Text: "Hi {{last_name}}"}, "text", "no value for {{last_name}}"},
		{content.Single{Text: "{{last_name|}}"}, "text", "no value for {{last_name}}"},
		{content.Single{Text: "{{row.code|none}}"}, "text", "only in a broadcast"},
		{content.Single{Text: "{{notice_date}} is the day"}, "text", "only in a broadcast"},
		{content.Single{Text: strings.Repeat("x", 1020) + "{{first_name}}", Media: []content.Media{photo}}, "text", "The caption has 1025"},
		{content.Single{Media: []content.Media{photo, photo}, UnsubscribeButton: true}, "unsubscribe_button", "Albums take no buttons"},
		{button(content.WrittenButton{Text: "Go", URL: "https://example.com/{{username}}"}), "buttons", "no value for {{username}}"},
		{button(content.WrittenButton{Text: "Go", URL: "https://{{first_name}}.com/"}), "buttons[0][0].url", "scheme or host"},
		{button(content.WrittenButton{Text: "Go", CallbackData: "cart:1"}), "buttons[0][0].callback_data", "Nobody would answer"},
	} {
		_, _, err := tt.single.Fill("pt-br", ann, i18n.Verbatim("Nobody would answer."))
		require.ErrorContains(t, err, tt.want)
		refusal, _ := errors.AsType[*models.Error](err)
		require.Equal(t, tt.field, refusal.Field, tt.want)
	}
}
