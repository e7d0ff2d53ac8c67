package telegram

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
)

const chatID = 4242

type fixture struct {
	tb          testing.TB
	server      *simulator.Server
	bot         *simulator.Bot
	client      *Client
	credentials bot.Credentials
}

func setup(tb testing.TB) fixture {
	tb.Helper()
	server := simulator.Start(tb)
	simulated := server.AddBot(simulator.BotConfig{Stars: 100})
	token, err := bot.ParseToken(simulated.Token())
	require.NoError(tb, err)
	client := NewClient(Config{APIURL: server.URL + "/", SendTimeout: time.Minute})
	return fixture{tb: tb, server: server, bot: simulated, client: client, credentials: bot.Credentials{Token: token}}
}

func (f fixture) deliver(call outbox.Call) outbox.Outcome {
	call.ChatID = chatID
	return f.client.Deliver(f.tb.Context(), f.credentials, call)
}

func (f fixture) mustDeliver(call outbox.Call) outbox.Outcome {
	f.tb.Helper()
	outcome := f.deliver(call)
	require.Equal(f.tb, outbox.Delivered, outcome.Kind, outcome.Description)
	return outcome
}

func textCall(text string) outbox.Call {
	return outbox.Call{Kind: outbox.KindCopy, Message: content.Message{Text: text}}
}

// mediaCall uploads a file for each kind, holding "file N".
func mediaCall(caption string, kinds ...content.MediaKind) outbox.Call {
	call := textCall(caption)
	for i, kind := range kinds {
		call.Message.Media = append(call.Message.Media, content.Media{ID: int64(i + 1), Kind: kind})
		call.Files = append(call.Files, outbox.File{Name: `отчёт "1".mp4`, Open: func() io.Reader { return strings.NewReader(fmt.Sprint("file ", i)) }})
	}
	return call
}

var linkButton = [][]content.Button{{{Text: "Open", URL: "https://example.com/?a=1&b=2"}, {Text: "Leave", Data: "leave"}}}

func everyKindOfSend() map[string]outbox.Call {
	return map[string]outbox.Call{
		"Text":      textCall("<b>Hi</b>\n&lt;3"),
		"Photo":     mediaCall("<b>Hi</b>\n&lt;3", content.MediaPhoto),
		"Video":     mediaCall("<b>Hi</b>\n&lt;3", content.MediaVideo),
		"Animation": mediaCall("<b>Hi</b>\n&lt;3", content.MediaAnimation),
		"Document":  mediaCall("<b>Hi</b>\n&lt;3", content.MediaDocument),
		"Album":     mediaCall("<b>Hi</b>\n&lt;3", content.MediaPhoto, content.MediaVideo, content.MediaPhoto),
		"Documents": mediaCall("<b>Hi</b>\n&lt;3", content.MediaDocument, content.MediaDocument),
	}
}

func TestEveryKindArrivesWithItsOptionsAndReusesItsFiles(t *testing.T) {
	t.Parallel()
	for name, call := range everyKindOfSend() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, items := setup(t), max(1, len(call.Files))
			first := f.mustDeliver(call)
			require.Len(t, first.MessageIDs, items)
			require.Len(t, first.RemoteFileIDs, len(call.Files))

			for i, id := range first.RemoteFileIDs {
				call.Files[i] = outbox.File{RemoteID: id}
			}
			call.Paid, call.Message.Silent, call.Message.Protected, call.Message.DisableLinkPreview = true, true, true, true
			if items == 1 {
				call.Message.Buttons = linkButton
			}
			f.mustDeliver(call)

			got := f.bot.Messages(chatID)
			require.Len(t, got, 2*items)
			assert.Equal(t, len(call.Files), f.bot.Totals().Uploads)
			for i, m := range got {
				item, second := i%items, i >= items
				assert.Equal(t, map[bool]string{true: "Hi\n<3"}[item == 0], m.Text, "only the first item has the caption")
				assert.Equal(t, []bool{second, second, second}, []bool{m.Paid, m.Silent, m.Protected})
				assert.Equal(t, second && name == "Text", m.LinkPreviewOff)
				if len(call.Files) > 0 {
					assert.EqualValues(t, call.Message.Media[item].Kind, m.Media.Type)
					assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, "file ", item))), m.Media.SHA256)
				}
			}
			if items == 1 {
				assert.Empty(t, got[0].Buttons)
				assert.Equal(t, [][]simulator.Button{{{Text: "Open", URL: "https://example.com/?a=1&b=2"}, {Text: "Leave", CallbackData: "leave"}}}, got[1].Buttons)
			}
		})
	}
}

func TestEveryKindIsEditedAndDeletedRepeatably(t *testing.T) {
	t.Parallel()
	for name, call := range everyKindOfSend() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setup(t)
			if len(call.Files) < 2 {
				call.Message.Buttons = linkButton
			}
			ids := f.mustDeliver(call).MessageIDs

			correction := outbox.Call{Kind: outbox.KindEdit, MessageID: ids[0], Message: content.Message{Text: "<i>Fixed</i>", Media: call.Message.Media}}
			f.mustDeliver(correction)
			f.mustDeliver(correction)
			assert.Equal(t, "Fixed", f.bot.Messages(chatID)[0].Text)
			assert.Empty(t, f.bot.Messages(chatID)[0].Buttons)

			for _, id := range slices.Concat(ids, ids) {
				f.mustDeliver(outbox.Call{Kind: outbox.KindDelete, MessageID: id})
			}
			assert.Equal(t, len(ids), f.bot.Totals().Deleted)
			assert.Equal(t, outbox.ReasonMessageGone, f.deliver(correction).Reason)
		})
	}
}

func TestEditWithAFileReplacesTheMedia(t *testing.T) {
	t.Parallel()
	f := setup(t)
	correction := mediaCall("New", content.MediaVideo)
	correction.Kind, correction.Message.Buttons = outbox.KindEdit, linkButton
	correction.MessageID = f.mustDeliver(mediaCall("Old", content.MediaPhoto)).MessageIDs[0]

	assert.Len(t, f.mustDeliver(correction).RemoteFileIDs, 1)
	got := f.bot.Messages(chatID)[0]
	assert.Equal(t, simulator.Video, got.Media.Type)
	assert.Equal(t, "New", got.Text)
	assert.Len(t, got.Buttons, 1)
}

func TestIncompleteCallIsNotMade(t *testing.T) {
	t.Parallel()
	f := setup(t)
	withoutFiles := mediaCall("Hi", content.MediaPhoto)
	withoutFiles.Files = nil
	for _, call := range []outbox.Call{withoutFiles, {Kind: outbox.KindEdit}, {Kind: outbox.KindDelete}} {
		assert.Equal(t, outbox.Refused, f.deliver(call).Kind)
	}
	assert.Zero(t, f.bot.Totals().Deliveries)
}

func TestASendProbeReachesNobodyAndFailsAsASendWould(t *testing.T) {
	t.Parallel()
	f := setup(t)
	assert.Equal(t, outbox.Delivered, f.client.ProbeBySend(t.Context(), f.credentials).Kind)
	f.bot.FailNext(1, simulator.BadGateway().AfterDelivering())
	assert.Equal(t, outbox.ServerFailed, f.client.ProbeBySend(t.Context(), f.credentials).Kind)
	assert.Zero(t, f.bot.Totals().Sends)
}

func TestAFreeCallIsNeverRefusedForItsPayment(t *testing.T) {
	t.Parallel()
	f := setup(t)
	f.bot.FailNext(1, simulator.Reject(400, "Bad Request: FLOODSKIP_NOT_ALLOWED"))
	assert.Equal(t, outbox.Refused, f.deliver(outbox.Call{Kind: outbox.KindDirect, ChatID: 1, Message: content.Message{Text: "Hi"}}).Kind)
}

func TestListeningAtAWrongAddressBlamesNoToken(t *testing.T) {
	t.Parallel()
	f := setup(t)
	f.bot.Script(simulator.Rule{Method: "getUpdates", Fault: simulator.Reject(404, "Not Found")})
	_, err := f.client.API(f.credentials).GetUpdatesWithContext(t.Context(), nil)
	assert.Equal(t, bot.FaultOther, IntakeFault(err))

	f.bot.Script(simulator.Rule{Method: "getWebhookInfo", Fault: simulator.Reject(404, "Not Found")})
	_, err = f.client.Webhook(t.Context(), f.credentials)
	require.Error(t, err)
	assert.NotErrorIs(t, err, bot.ErrTokenRefused)
}

func TestSandboxCredentialsReachOnlyTheSandbox(t *testing.T) {
	t.Parallel()
	f := setup(t)
	f.client = NewClient(Config{APIURL: simulator.Start(t).URL, SandboxURL: func() string { return f.server.URL }, SendTimeout: time.Minute})
	assert.Equal(t, outbox.TokenRefused, f.client.Probe(t.Context(), f.credentials).Kind)
	f.credentials.Sandbox = true
	assert.Equal(t, outbox.Delivered, f.client.Probe(t.Context(), f.credentials).Kind)
}

// Both benchmarks count the simulator's work too, since it shares the process.
func BenchmarkDeliver(b *testing.B) {
	f, call := setup(b), textCall("Hello <b>there</b>, here is the news of the week.")
	b.ReportAllocs()
	for b.Loop() {
		f.mustDeliver(call)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func BenchmarkUpload50MB(b *testing.B) {
	f, call := setup(b), mediaCall("", content.MediaVideo)
	call.Files[0].Open = func() io.Reader { return io.LimitReader(endless{}, 50<<20) }
	b.ReportAllocs()
	for b.Loop() {
		f.mustDeliver(call)
	}
}
