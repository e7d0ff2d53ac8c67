package content_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

func withButtons(buttons ...content.WrittenButton) content.Content {
	return inEnglish(content.Variant{Text: "Your cart", Buttons: [][]content.WrittenButton{buttons}})
}

func TestCallbackDataThatCannotBeSaved(t *testing.T) {
	t.Parallel()
	for data, want := range map[string]string{
		strings.Repeat("я", 32) + "x":              "takes 65 bytes",
		strings.Repeat("x", 62) + "{{attr.a|abc}}": "takes 65 bytes",
		"leave:1":             "begins with “leave:”",
		"join:{{attr.topic}}": "begins with “join:”",
		"{{attr.a|undo:7}}":   "begins with “undo:”",
		"language:de":         "begins with “language:”",
		"cart:{{cart}}":       "is not a placeholder",
		" ":                   "is blank",
		"a\nb":                "line break",
		"a\x00":               "NUL",
	} {
		require.ErrorContains(t, withButtons(content.WrittenButton{Text: "Open", CallbackData: data}).Validate(), want, data)
	}
	require.ErrorContains(t, withButtons(content.WrittenButton{Text: "Open", URL: "https://example.com/", CallbackData: "a"}).Validate(), "not both")
}

func TestARowOfCallbackButtonsHasRoomForPlaceholders(t *testing.T) {
	t.Parallel()
	row := make([]content.WrittenButton, content.MaxButtonsPerRow)
	for i := range row {
		row[i] = content.WrittenButton{Text: "Open", CallbackData: "{{attr.cart|}}"}
	}
	template := compile(t, withButtons(row...))
	require.Equal(t, "a&b c", template.Render("en", content.Values{Attributes: map[string]string{"cart": "a&b c"}}).Buttons[0][0].Data)
	require.Equal(t, []string{"attr.cart"}, template.Gaps("en", content.Values{}), "data cannot be empty")
}
