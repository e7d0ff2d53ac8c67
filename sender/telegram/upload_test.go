package telegram

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
)

func TestAFilmGoesWithItsDimensionsAndCoverInEveryForm(t *testing.T) {
	t.Parallel()
	edit := mediaCall("Hi", content.MediaVideo)
	edit.Kind = outbox.KindEdit
	for name, call := range map[string]outbox.Call{
		"Alone": mediaCall("Hi", content.MediaVideo), "Album": mediaCall("Hi", content.MediaPhoto, content.MediaVideo),
		"EditOfAText": edit, "Animation": mediaCall("Hi", content.MediaAnimation),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, film := setup(t), &call.Files[len(call.Files)-1]
			film.Measure = func() (content.Dimensions, error) { return content.Dimensions{Width: 9, Height: 16, Duration: 75}, nil }
			var coverHash string
			if name != "Animation" {
				film.Cover = &outbox.File{Name: "cover.png", Open: func() io.Reader { return strings.NewReader("cover") }}
				coverHash = fmt.Sprintf("%x", sha256.Sum256([]byte("cover")))
			}
			// The second time, the files go by their ids.
			for range 2 {
				call.MessageID = f.mustDeliver(textCall("Earlier")).MessageIDs[0]
				ids := f.mustDeliver(call).RemoteFileIDs
				messages := f.bot.Messages(chatID)
				got := messages[len(messages)-1].Media
				assert.Equal(t, simulator.Dimensions{Width: 9, Height: 16, Duration: 75}, got.Dimensions)
				assert.Equal(t, coverHash, got.CoverSHA256)
				for i := range call.Files {
					call.Files[i].RemoteID = ids[i]
				}
				if film.Cover != nil {
					film.Cover = &outbox.File{RemoteID: ids[len(call.Files)]}
				}
				require.False(t, call.Uploads())
			}
		})
	}
}

func TestASlowUploadOutlastsTheSendTimeout(t *testing.T) {
	t.Parallel()
	f, call := setup(t), mediaCall("Hi", content.MediaVideo)
	f.client.config.SendTimeout = 500 * time.Millisecond
	f.server.SetProxy(simulator.Proxy{UploadSpeed: 1 << 20})
	call.Files[0].Open = func() io.Reader { return io.LimitReader(endless{}, 1<<20) }
	f.mustDeliver(call)
}

// stalled returns a call whose upload stops moving until the test ends, and a channel that is closed then.
func stalled(t *testing.T) (outbox.Call, <-chan struct{}) {
	call, stuck := mediaCall("Hi", content.MediaVideo), make(chan struct{})
	data, sink := io.Pipe()
	t.Cleanup(func() { _ = data.Close() })
	go func() {
		_, _ = sink.Write([]byte("the start")) // It fails only once the test is over.
		close(stuck)
	}()
	call.Files[0].Open = func() io.Reader { return data }
	return call, stuck
}

func TestAStalledUploadSendsNothingAndIsNoStrike(t *testing.T) {
	t.Parallel()
	f := setup(t)
	f.client.config.SendTimeout = time.Second
	call, _ := stalled(t)
	outcome := f.deliver(call)
	assert.Equal(t, outcomeOf(outbox.NeverWritten, outbox.ReasonUploadBrokeOff), meaning(outcome))
	assert.Equal(t, lane.NoCall, outcome.Answer(1).Kind)
	assert.Zero(t, f.bot.Totals().Messages)
}

func TestOnlyAnUnfinishedUploadIsGivenBack(t *testing.T) {
	t.Parallel()
	f := setup(t)
	call, stuck := stalled(t)
	call.BreakOff = stuck
	assert.Equal(t, outbox.GivenBack, f.deliver(call).Kind)
	assert.Zero(t, f.bot.Totals().Messages)

	arrived := make(chan struct{})
	f.bot.SetHook(func(simulator.Call) simulator.Fault {
		close(arrived)
		return simulator.Fault{}.Delayed(50 * time.Millisecond)
	})
	call = mediaCall("Hi", content.MediaVideo)
	call.BreakOff = arrived
	f.mustDeliver(call)
}
