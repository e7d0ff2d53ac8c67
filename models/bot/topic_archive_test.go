package bot_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
)

func TestTopicIsArchivedOnlyOnceNothingUsesIt(t *testing.T) {
	w := sendtest.New(t, 1)
	bots := bot.NewStore(w.DB, bot.Config{})
	id := w.Launch(broadcast.DefaultOptions())
	w.Exec(`UPDATE broadcasts SET name = 'Sale'`)
	w.Exec(`
		INSERT INTO imports (bot_id, mode, topic_id, consent, file_name, status, layout, created_by)
		VALUES (1, 'add', 1, 'Made up', 'list.csv', 'running', '{}', 'operator')`)

	_, err := bots.ArchiveTopic(t.Context(), sendtest.Operator, w.BotID, "news", true)
	require.ErrorContains(t, err, "still in use by the broadcast “Sale” and import 1.")

	w.Must(w.Broadcasts.Cancel(t.Context(), sendtest.Operator, id))
	w.Exec(`DELETE FROM imports`)
	_, err = bots.ArchiveTopic(t.Context(), sendtest.Operator, w.BotID, "news", true)
	require.NoError(t, err)
	topic, err := bot.FindTopic(w.DB.With(t.Context()), w.BotID, "news")
	require.NoError(t, err)
	require.True(t, topic.Archived)
}
