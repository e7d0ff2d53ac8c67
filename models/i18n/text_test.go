package i18n_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"

	"example.com/sluice/models/i18n"
)

func russian(t *testing.T) i18n.Language {
	t.Helper()
	words := catalog.NewBuilder()
	require.NoError(t, words.Set(language.Russian, "%d copies", plural.Selectf(1, "%d", plural.One, "%d копия", plural.Few, "%d копии", plural.Other, "%d копий")))
	require.NoError(t, words.SetString(language.Russian, "Sent %s to chat %d.", "В чат %[2]d отправлено: %[1]s."))
	require.NoError(t, words.SetString(language.Russian, "%s and %s", "%s и %s"))
	return i18n.NewLanguage(language.Russian, words)
}

func copies(n int) i18n.Text { return i18n.N(n, "%d copy", "%d copies") }

func TestTextReadsTheSameBeforeAndAfterItIsStored(t *testing.T) {
	t.Parallel()
	type role string
	tests := []struct {
		name             string
		text             i18n.Text
		english, russian string
	}{
		{"Nothing", i18n.Text{}, "", ""},
		{"One", copies(1), "1 copy", "1 копия"},
		{"PluralFormsAreTheReaders", i18n.List(copies(3), copies(11), copies(21)), "3 copies, 11 copies, 21 copies", "3 копии, 11 копий, 21 копия"},
		{"CountsAreGroupedAndIDsAreNot", i18n.T("Sent %s to chat %d.", copies(1200), int64(-1001234567890123456)),
			"Sent 1,200 copies to chat -1001234567890123456.", "В чат -1001234567890123456 отправлено: 1\u00a0200 копий."},
		{"CountBesideOtherWords", i18n.T("%d of %d", i18n.Count(1000), i18n.Count(2000)), "1,000 of 2,000", "1\u00a0000 of 2\u00a0000"},
		{"SingularWithoutItsCount", i18n.N(1, "A copy of %[2]q", "%d copies of %q", "Sale"), `A copy of "Sale"`, `A copy of "Sale"`},
		{"SingularWithNoArgument", i18n.N(1, "It waits.", "They wait."), "It waits.", "It waits."},
		{"UsersTextIsNeitherKeyNorFormat", i18n.Verbatim("%d copies"), "%d copies", "%d copies"},
		{"OtherArguments", i18n.T("%s, %s, %.1f%%, %02d, %q", role("admin"), time.Minute, 2.5, 7, ""), `admin, 1m0s, 2.5%, 07, ""`, `admin, 1m0s, 2.5%, 07, ""`},
		{"JoinsLeaveOutEmptyTexts", i18n.And(i18n.Verbatim("a"), i18n.Text{}, i18n.Verbatim("b"), i18n.Verbatim("c"), i18n.Text{}), "a, b and c", "a, b и c"},
		{"JoinOfOne", i18n.Or(i18n.Sentences(i18n.Text{}, copies(2))), "2 copies", "2 копии"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			column, err := i18n.Stored{Text: test.text}.Value()
			require.NoError(t, err)
			var stored i18n.Stored
			require.NoError(t, stored.Scan(column))
			for _, text := range []i18n.Text{test.text, stored.Text} {
				assert.Equal(t, test.english, text.String())
				assert.Equal(t, test.english, text.In(i18n.Language{}))
				assert.Equal(t, test.russian, text.In(russian(t)))
			}
		})
	}
}

func TestJSONHoldsTheEnglish(t *testing.T) {
	t.Parallel()
	encoded, err := json.Marshal(struct {
		Said   i18n.Text `json:"said"`
		Unsaid i18n.Text `json:"unsaid,omitzero"`
	}{Said: copies(2)})
	require.NoError(t, err)
	assert.JSONEq(t, `{"said": "2 copies"}`, string(encoded))
}

func TestDurationGivesTheTwoLargestUnits(t *testing.T) {
	t.Parallel()
	for duration, want := range map[time.Duration]string{
		-time.Second:                  "0 s",
		time.Millisecond:              "1 s",
		time.Minute:                   "1 min",
		61 * time.Second:              "1 min 1 s",
		time.Hour + time.Second:       "1 h",
		125 * time.Minute:             "2 h 5 min",
		24*time.Hour + time.Minute:    "1 d",
		49*time.Hour + 30*time.Minute: "2 d 1 h",
	} {
		assert.Equal(t, want, i18n.Duration(duration).String())
	}
}
