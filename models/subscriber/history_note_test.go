package subscriber

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"

	"example.com/sluice/models/i18n"
)

func TestStoredNotesAreTranslatedExceptWhatPeopleTyped(t *testing.T) {
	t.Parallel()
	translations := catalog.NewBuilder()
	for key, translation := range map[string]string{
		"By %s.": "Von %s.", "By %s: %s": "Von %s: %s", "The chat id was %s.": "Vorher %s.", "The file of import %s says so.": "Laut Import %s.",
		replayNote: "Wiederholt.", mergeNote: "Vereint.",
		"language %s": "Sprache %s", "time zone cleared": "keine Zone", "quiet hours %s": "Ruhe %s", "known to be a channel": "Kanal", "attributes": "Attribute",
	} {
		require.NoError(t, translations.SetString(language.German, key, translation))
	}
	german := i18n.NewLanguage(language.German, translations)
	changes := row{Language: "de", QuietHours: "22:00-08:00", ChatType: Channel, Attributes: Attributes{"plan": "pro"}}.changeNote(row{Timezone: "UTC"})

	for want, entry := range map[string]HistoryEntry{
		"Von Ann.":             {Source: SourceSupport, Note: fmt.Sprintf(actorNote, "Ann")},
		"Von Ann: Wrong chat.": {Source: SourceSupport, Note: fmt.Sprintf(actorReasonNote, "Ann", "Wrong chat.")},
		"Wiederholt.":          {Source: SourceSupport, Note: replayNote},
		"Vereint.":             {Source: SourceTelegram, Note: mergeNote},
		"Vorher -12345.":       {Source: SourceTelegram, Note: fmt.Sprintf(movedNote, -12345)},
		"Laut Import 1234.":    {Source: SourceImport, Note: fmt.Sprintf(importNote, 1234)},
		"By a form.":           {Source: SourceAPI, Note: "By a form."},
		"Sprache de, keine Zone, Ruhe 22:00-08:00, Kanal, Attribute": {Kind: HistoryChanged, Note: changes},
		"last name from none to “A, language b”, Attribute":          {Kind: HistoryChanged, Note: "last name from none to “A, language b”, attributes"},
	} {
		assert.Equal(t, want, entry.Detail().In(german))
		assert.Equal(t, entry.Note, entry.Detail().String())
	}
}
