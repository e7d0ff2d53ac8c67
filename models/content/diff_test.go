package content_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
)

func TestDiffWordsMarksWholeWords(t *testing.T) {
	t.Parallel()
	marks := map[content.SpanKind][2]string{content.SpanRemoved: {"[-", "-]"}, content.SpanAdded: {"[+", "+]"}}
	for _, tt := range []struct{ before, after, want string }{
		{"Open on Monday.", "Open on Sunday.", "Open on [-Monday-][+Sunday+]."},
		{"Скидка 10%", "Скидки 10%", "[-Скидка-][+Скидки+] 10%"},
		{"Sale今天开始", "Sale明天开始", "Sale[-今-][+明+]天开始"},
		{"a sale", "a <b>sale</b>", "a [+<b>+]sale[+</b>+]"},
		{"", "new", "[+new+]"},
	} {
		var got strings.Builder
		for _, span := range content.DiffWords(tt.before, tt.after) {
			got.WriteString(marks[span.Kind][0] + span.Text + marks[span.Kind][1])
		}
		require.Equal(t, tt.want, got.String())
	}
}
