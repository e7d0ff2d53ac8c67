package importer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

var veterans = audience.Definition{Topic: "news", Include: []audience.Rule{{Kind: audience.RuleJoinedBefore, Date: "2021-01-01"}}}

func TestMergedGroupHasTheEarlierConsentDate(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.Edit(-12, nil, peopletest.Join)
	imp := f.Load("chat_id,consent_date\n-11,2020-01-15\n-10012,2020-02-15\n")
	f.Edit(-10011, nil, peopletest.Join)
	for group, supergroup := range map[int64]int64{-11: -10011, -12: -10012} {
		require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error { return subscriber.MoveChat(tx, peopletest.BotID, group, supergroup) }))
		assert.True(t, f.Explain(veterans, supergroup, f.Now()).Included, "Look up, for %d", supergroup)
	}
	assert.Equal(t, []string{"[] / news@2020-01-15", "[] / news@2020-02-15"}, []string{f.extras(-10011), f.extras(-10012)})
	assert.ElementsMatch(t, []int64{-10011, -10012}, f.Members(veterans, f.Now()))

	f.undo(imp, importer.UndoRequest{})
	assert.Equal(t, []string{"[] / news", "[] / news"}, []string{f.extras(-10011), f.extras(-10012)})
}

func TestPutDatesANewSubscriptionAsAFileDoes(t *testing.T) {
	f := undoing{peopletest.New(t)}
	news, agreed := &[]string{"news"}, time.Date(2020, 1, 15, 12, 0, 0, 0, time.UTC)
	imp := f.Load("chat_id,consent_date\n14,2020-01-15\n")
	f.put(14, subscriber.Changes{Topics: &[]string{}})
	launch := f.Now()
	for chatID, at := range map[int64]time.Time{11: agreed, 12: {}, 13: f.Now().Add(time.Minute), 14: agreed} {
		f.put(chatID, subscriber.Changes{Topics: news, ConsentedAt: &at})
	}
	f.put(11, subscriber.Changes{Topics: &[]string{"news", "offers"}, ConsentedAt: new(agreed.AddDate(2, 0, 0))})
	f.undo(imp, importer.UndoRequest{})

	assert.Equal(t, []string{"[] / news@2020-01-15 offers@2022-01-15", "[] / news", "[] / news", "[] / news@2020-01-15"},
		[]string{f.extras(11), f.extras(12), f.extras(13), f.extras(14)})
	assert.ElementsMatch(t, []int64{11, 14}, f.Members(veterans, f.Now()))
	assert.True(t, f.Explain(veterans, 11, f.Now()).Included)
	assert.Empty(t, f.Members(peopletest.Everyone, launch))
}

func TestUpdateFromAnExportNotesOnlyDatesThatAreNews(t *testing.T) {
	f := undoing{peopletest.New(t)}
	f.tried(importer.Upload{Topic: importer.TopicsInFile}, "chat_id,topics,consent_date\n11,news offers,2020-01-15\n")
	update := importer.Upload{Mode: importer.ModeUpdate}
	assert.Zero(t, f.tried(update, f.export()).Noted)
	assert.EqualValues(t, 1, f.tried(update, strings.Replace(f.export(), "2020-01-15T", "2019-01-15T", 1)).Noted)
}
