package audience_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
)

// The sizes of the sheet and of the topic each choose other statements.
func TestASheetNarrowsRandomAudiencesAlikeEverywhere(t *testing.T) {
	f := peopletest.New(t)
	c := newCrowd(f, 3)
	f.Exec(`INSERT INTO sheets (bot_id) VALUES (?)`, peopletest.BotID)
	f.Exec(`INSERT INTO sheet_rows (sheet_id, line, chat_id, cells) VALUES (1, 1, 999, '{}')`)
	c.chats = slices.DeleteFunc(c.chats, func(chat madeUpChat) bool { return chat.id%3 == 0 })
	for i, chat := range c.chats {
		f.Exec(`INSERT INTO sheet_rows (sheet_id, line, chat_id, cells) VALUES (1, ?, ?, '{}')`, i+2, chat.id)
	}
	now := f.Now()
	try := func(sheetRows int) {
		f.Exec(`UPDATE sheets SET rows = ?`, sheetRows)
		for range 4 {
			d, err := audience.Resolve(f.Tx, account.Sluice(), peopletest.BotID, audience.Definition{Topic: "news", Include: c.someRules(1), Exclude: c.someRules(1), SheetID: 1})
			require.NoError(t, err)
			want, _ := c.expect(d)
			counted, err := audience.Count(f.Tx, peopletest.BotID, d)
			require.NoError(t, err)
			assert.EqualValues(t, len(want), counted.Recipients, "%+v", d)
			assert.ElementsMatch(t, want, enqueued(f, d, now), "%+v", d)
			assert.False(t, f.Explain(d, 102, now).Included)
			for _, left := range counted.LeftOut {
				counted.Recipients += left.Chats
			}
			assert.EqualValues(t, len(c.chats), counted.Recipients, "only the sheet's chats are counted")

			for _, launch := range []*audience.Launch{nil, {At: now}} {
				judge, err := audience.NewSheetJudge(f.Tx, peopletest.BotID, d, launch)
				require.NoError(t, err)
				report, err := judge.Report(f.Tx)
				require.NoError(t, err)
				assert.Equal(t, []int{len(c.chats) + 1, len(want)}, []int{int(report.Rows), int(report.Recipients)}, "%+v", d)
				rows, err := judge.RowsAfter(f.Tx, audience.RowsOfRecipients, 0, 100)
				require.NoError(t, err)
				listed := []int64{}
				for _, row := range rows {
					listed = append(listed, *row.ChatID)
				}
				assert.Equal(t, want, listed, "%+v", d)
			}
		}
	}
	try(len(c.chats))
	try(audience.SmallTopic + 1)
	f.Exec(`INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 1, 1000 + n, false FROM generate_series(1, ?::integer) n`, audience.SmallTopic)
	try(audience.SmallTopic + 1)
}
