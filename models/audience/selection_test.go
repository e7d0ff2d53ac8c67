package audience_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
)

func TestAFullSegmentWithLanguagesOpensAsAListAndIsSavedAgain(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,language\n101,en\n102,ru\n103,de")
	full := slices.Repeat(parsed(t, `{"kind": "chat_type", "values": ["private"]}`), 20)
	segment, err := f.Audiences.SaveSegment(t.Context(), peopletest.Operator, peopletest.BotID, 0, "Full", audience.Definition{Topic: "news", Languages: []string{"de", "en"}, Include: full})
	require.NoError(t, err)

	sel, err := f.Audiences.Select(t.Context(), peopletest.Operator, peopletest.BotID, audience.Selection{SegmentID: segment.ID})
	require.NoError(t, err)
	assert.Equal(t, []int64{103, 101}, listed(f, sel))
	assert.Equal(t, segment.Definition, sel.Definition())

	sel.Exclude = full[:1]
	_, err = f.Audiences.Select(t.Context(), peopletest.Operator, peopletest.BotID, sel)
	assert.ErrorContains(t, err, "21 rules")
}

func TestARareTagIsFoundByItsIndex(t *testing.T) {
	f := peopletest.New(t)
	f.Exec(`INSERT INTO subscribers (bot_id, chat_id, tags) VALUES (1, 101, '{rare}'), (1, 102, '{common}'), (2, 103, '{rare}'), (1, 104, '{common,rare}')`)
	f.Exec(`INSERT INTO tag_counts (bot_id, tag, n) VALUES (1, 'common', 1000000)`)
	for tag, want := range map[string][]int64{"rare": {104, 101}, "common": {104, 102}} {
		sel := audience.Selection{Include: rules{{Kind: audience.RuleTag, Values: []string{tag}}}}
		assert.Equal(t, want, listed(f, sel))
		filter, err := f.Audiences.ListFilter(t.Context(), peopletest.Operator, peopletest.BotID, sel)
		require.NoError(t, err)
		require.Equal(t, tag == "rare", filter.Few != nil)
		if filter.Few != nil {
			var plan []string
			tx := f.Tx.Begin()
			err := tx.Exec(`SET LOCAL enable_seqscan = off`).Raw(`EXPLAIN SELECT * FROM subscribers s WHERE ?`, *filter.Few).Scan(&plan).Error
			tx.Rollback()
			require.NoError(t, err)
			assert.Contains(t, strings.Join(plan, "\n"), "subscribers_by_tag")
		}
	}
}
