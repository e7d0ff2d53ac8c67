package simulator

import (
	"strings"
	"testing"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFilmKeepsTheDimensionsOfItsUpload(t *testing.T) {
	f := setup(t, BotConfig{})
	sent, err := f.client.SendVideo(1, file("v"), &gotgbot.SendVideoOpts{Width: 4, Height: 3, Duration: 2, Cover: file("c")})
	require.NoError(t, err)
	require.Len(t, sent.Video.Cover, 1)
	require.NoError(t, errorOf(f.client.SendVideo(2, gotgbot.InputFileByID(sent.Video.FileId), &gotgbot.SendVideoOpts{Width: 9})))
	assert.Equal(t, Dimensions{Width: 4, Height: 3, Duration: 2}, f.Messages(2)[0].Media.Dimensions)
	assert.Empty(t, f.Messages(2)[0].Media.CoverID, "a cover goes with each message")
}

func TestAFilesNameIsCleanedAndDecidesWhatAnAnimationIs(t *testing.T) {
	f := setup(t, BotConfig{})
	require.NoError(t, errorOf(f.client.SendAnimation(1, gotgbot.InputFileByReader("a&"+strings.Repeat("b", 70)+".bin", strings.NewReader("a")), nil)))
	got := f.Messages(1)[0].Media
	assert.Equal(t, Document, got.Type)
	assert.Equal(t, "a"+strings.Repeat("b", 63)+".bin", got.FileName)
}

func TestDeletingSeveralSaysThatItWorkedWhenItDidNot(t *testing.T) {
	f := setup(t, BotConfig{Limits: Limits{Free: Rate{PerSecond: 0.001}}})
	sent, err := f.client.SendMessage(1, "Hi", nil)
	require.NoError(t, err)
	for err == nil {
		_, err = f.client.SendMessage(2, "Until a flood wait", nil)
	}
	require.NoError(t, errorOf(f.client.DeleteMessages(1, []int64{sent.MessageId}, nil)))
	assert.Zero(t, f.Totals().Deleted)
}
