package sandbox

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/sender/telegram"
)

func TestAMadeUpFileOpensAlsoAfterARestart(t *testing.T) {
	s, _, _ := setup(t)
	b, err := s.Open(t.Context(), admin)
	require.NoError(t, err)
	assert.Equal(t, models.CodeInvalid, models.CodeOf(s.Attach(t.Context(), admin, "video", "")))
	require.NoError(t, s.Attach(t.Context(), admin, "document", "My <receipt>"))
	chat, err := s.Chat(t.Context(), admin)
	require.NoError(t, err)
	assert.Equal(t, MadeUpFile("document"), chat.Messages[1].File)
	assert.Equal(t, "My &lt;receipt&gt;", chat.Messages[1].Content.Text)

	restarted := Simulate()
	defer restarted.Close()
	credentials, err := s.bots.Credentials(t.Context(), b.ID)
	require.NoError(t, err)
	client := telegram.NewClient(telegram.Config{SandboxURL: restarted.URL})
	download, err := client.Download(t.Context(), credentials, s.telegram.Conversation(tester.ID)[1].Media.FileID)
	require.NoError(t, err)
	defer download.Close()
	data, err := io.ReadAll(download)
	require.NoError(t, err)
	assert.Contains(t, string(data), "A made-up receipt")
}
