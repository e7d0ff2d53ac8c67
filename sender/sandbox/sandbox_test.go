package sandbox

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/content"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/sender/telegram"
	"example.com/sluice/web/localdb/dbtest"
)

var admin = account.Actor{Name: "admin", Role: account.Admin, Via: account.ViaConsole, Bots: account.AllBots()}

func setup(t *testing.T) (*Sandbox, *telegram.Client, *models.DB) {
	t.Helper()
	t.Parallel()
	simulation := Simulate()
	t.Cleanup(simulation.Close)
	db := dbtest.New(t)
	client := telegram.NewClient(telegram.Config{SandboxURL: simulation.URL, SendTimeout: time.Minute})
	bots := bot.NewStore(db, bot.Config{SecretKey: "a made-up key", Telegram: client})
	return New(simulation, bots, connection.NewStore(db, bots), importer.NewStore(db, installation.ChatKey{})), client, db
}

func TestOpeningTwiceMakesOneSandbox(t *testing.T) {
	s, _, db := setup(t)
	_, err := s.Chat(t.Context(), admin)
	require.Equal(t, models.CodeNotFound, models.CodeOf(err))
	first, err := s.Open(t.Context(), admin)
	require.NoError(t, err)
	second, err := s.Open(t.Context(), admin)
	require.NoError(t, err)
	assert.Equal(t, first, second)

	for worked := true; worked; {
		worked, err = s.imports.ImportNext(t.Context())
		require.NoError(t, err)
	}
	imports, err := s.imports.List(t.Context(), admin, first.ID, models.PageRequest{})
	require.NoError(t, err)
	assert.Len(t, imports.Items, len(topics))
	estimate, err := audience.NewStore(db).Estimate(t.Context(), admin, first.ID, audience.Definition{Topic: "news"})
	require.NoError(t, err)
	assert.EqualValues(t, 2000, estimate.Recipients)
	assert.Len(t, estimate.ByLanguage, 5)
}

func TestSandboxDoesNotDependOnTheSecretKey(t *testing.T) {
	s, _, db := setup(t)
	_, err := s.Open(t.Context(), admin)
	require.NoError(t, err)
	assert.NoError(t, bot.NewStore(db, bot.Config{SecretKey: "another key"}).CheckKey(t.Context()))
}

func TestChatShowsAnAlbumItsEditAndItsDeletion(t *testing.T) {
	s, client, db := setup(t)
	s.telegram.SetLimits(simulator.Limits{})
	b, err := s.Open(t.Context(), admin)
	require.NoError(t, err)
	credentials, err := s.bots.Credentials(t.Context(), b.ID)
	require.NoError(t, err)
	revisions := map[string]bool{}
	last := func() Message {
		t.Helper()
		chat, err := s.Chat(t.Context(), admin)
		require.NoError(t, err)
		require.Len(t, chat.Messages, 2)
		revisions[chat.Revision] = true
		return chat.Messages[1]
	}

	call := outbox.Call{Kind: outbox.KindPreview, ChatID: tester.ID, Message: content.Message{Text: "<b>Two</b> files"}}
	for _, name := range []string{"a.txt", "b.txt"} {
		file, err := content.NewStore(db).Upload(t.Context(), admin, content.Upload{Name: name, Kind: content.MediaDocument, Data: strings.NewReader(name)})
		require.NoError(t, err)
		call.Message.Media = append(call.Message.Media, content.Media{ID: file.ID, Kind: file.Kind})
		call.Files = append(call.Files, outbox.File{Name: name, Open: func() io.Reader { return strings.NewReader(name) }})
	}
	sent := client.Deliver(t.Context(), credentials, call)
	require.NoError(t, content.RememberUploads(db.With(t.Context()), b.ID, call.Message.Media, sent.RemoteFileIDs))
	assert.Equal(t, call.Message, last().Content)

	call.Kind, call.Files, call.MessageID, call.Message.Text = outbox.KindEdit, nil, sent.MessageIDs[0], "Corrected"
	client.Deliver(t.Context(), credentials, call)
	assert.True(t, last().Edited)
	assert.Equal(t, call.Message, last().Content)

	call.Kind = outbox.KindDelete
	client.Deliver(t.Context(), credentials, call)
	assert.True(t, last().Deleted)
	assert.Len(t, revisions, 3)
}

func TestSimulationListensOnlyOnceItsBotIsCalled(t *testing.T) {
	t.Parallel()
	simulation := Simulate()
	defer simulation.Close()
	client := telegram.NewClient(telegram.Config{SandboxURL: simulation.URL, SendTimeout: time.Minute})
	require.Nil(t, simulation.server)

	sandboxToken, err := bot.ParseToken(token)
	require.NoError(t, err)
	require.Equal(t, outbox.Delivered, client.Probe(t.Context(), bot.Credentials{Token: sandboxToken, Sandbox: true}).Kind)
}
