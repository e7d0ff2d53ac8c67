package simulator

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func file(data string) gotgbot.InputFileOrString {
	return gotgbot.InputFileByReader("file.bin", strings.NewReader(data))
}

func twoPhotos() []gotgbot.InputMedia {
	return []gotgbot.InputMedia{
		gotgbot.InputMediaPhoto{Media: file("one"), Caption: "<i>Both</i>", ParseMode: "HTML"},
		gotgbot.InputMediaPhoto{Media: file("two")},
	}
}

func oneButton(button gotgbot.InlineKeyboardButton) gotgbot.InlineKeyboardMarkup {
	return gotgbot.InlineKeyboardMarkup{InlineKeyboard: [][]gotgbot.InlineKeyboardButton{{button}}}
}

func TestLedgerHoldsWhatTheChatReceived(t *testing.T) {
	f := setup(t, BotConfig{})
	sent, err := f.client.SendMessage(7, "<b>R&amp;D</b>", &gotgbot.SendMessageOpts{
		ParseMode: "HTML", DisableNotification: true, ProtectContent: true,
		LinkPreviewOptions: &gotgbot.LinkPreviewOptions{IsDisabled: true},
		ReplyMarkup:        oneButton(gotgbot.InlineKeyboardButton{Text: "Open", Url: "https://example.com"}),
	})
	require.NoError(t, err)
	assert.Equal(t, "R&D", sent.Text)
	assert.Equal(t, []Message{{
		ID: sent.MessageId, ChatID: 7, Method: "sendMessage", HTML: "<b>R&amp;D</b>", Text: "R&D", Formatted: true,
		Buttons: [][]Button{{{Text: "Open", URL: "https://example.com"}}},
		Silent:  true, Protected: true, LinkPreviewOff: true, At: f.Times()[0],
	}}, f.Messages(7))
	assert.Equal(t, Totals{Deliveries: 1, Sends: 1, Messages: 1}, f.Totals())
	assert.Equal(t, map[string]int{"sendMessage": 1}, f.Calls())
}

func TestHTMLShowsAsInTelegram(t *testing.T) {
	f := setup(t, BotConfig{})
	letters := strings.Repeat("a", 4096)
	for html, want := range map[string]string{
		` <B>a<i>b</i></b > `:                                  "ab",
		`&lt;3 &#65;&#x1F600; &quot;`:                          `<3 A😀 "`,
		`&nbsp;&apos; & > &#0;`:                                `&nbsp;&apos; & > &#0;`,
		`<a href='x>y' other=z>a</a>`:                          "a",
		`<span class="tg-spoiler">a</span>`:                    "a",
		`<blockquote expandable>a</blockquote>`:                "a",
		strings.Repeat("😀", 4096):                              strings.Repeat("😀", 4096),
		`<a href="https://example.com">` + letters + "</a>\n ": letters,
	} {
		require.NoError(t, f.say(1, html))
		all := f.AllMessages()
		assert.Equal(t, want, all[len(all)-1].Text)
	}
}

func TestBadTextIsRefused(t *testing.T) {
	f := setup(t, BotConfig{})
	for html, want := range map[string]string{
		"hello<br>":                      `Bad Request: can't parse entities: Unsupported start tag "br" at byte offset 5`,
		"a <3":                           "Unclosed start tag at byte offset 2",
		"<b>a":                           `Can't find end tag corresponding to start tag "b"`,
		"<b>a</b":                        "Unclosed end tag",
		"a</b>":                          "Unexpected end tag",
		"<b><i>a</b></i>":                "Unmatched end tag",
		"<span>a</span>":                 `must have class "tg-spoiler"`,
		`<a href="x>a</a>`:               "can't parse entities",
		"":                               "message text is empty",
		"<b> </b>":                       "text must be non-empty",
		"\xff":                           "UTF-8",
		strings.Repeat("a", 4097):        "message is too long",
		strings.Repeat("<b></b>", 5_000): "text is too long",
	} {
		refused(t, f.say(1, html), 400, want)
	}
	long := &gotgbot.SendPhotoOpts{Caption: strings.Repeat("a", 1025)}
	refused(t, errorOf(f.client.SendPhoto(1, file("x"), long)), 400, "message caption is too long")
	assert.Empty(t, f.AllMessages())
}

func TestBadButtonsAreRefused(t *testing.T) {
	f := setup(t, BotConfig{})
	for want, button := range map[string]gotgbot.InlineKeyboardButton{
		"Wrong HTTP URL":      {Text: "a", Url: "ftp://example.com"},
		"BUTTON_DATA_INVALID": {Text: "a", CallbackData: strings.Repeat("x", 65)},
		"Text buttons":        {Text: "a"},
	} {
		refused(t, errorOf(f.client.SendMessage(1, "hi", &gotgbot.SendMessageOpts{ReplyMarkup: oneButton(button)})), 400, want)
	}
}

func TestChatStatesRefuseInTelegramsWords(t *testing.T) {
	f := setup(t, BotConfig{})
	for _, c := range []struct {
		chatID int64
		state  ChatState
		code   int
		want   string
	}{
		{1, Blocked, 403, "Forbidden: bot was blocked by the user"},
		{2, Deactivated, 403, "Forbidden: user is deactivated"},
		{3, NeverStarted, 403, "Forbidden: bot can't initiate conversation with a user"},
		{4, NotFound, 400, "Bad Request: chat not found"},
		{-5, Kicked, 403, "Forbidden: bot was kicked from the group chat"},
		{-1_000_000_000_006, Kicked, 403, "Forbidden: bot was kicked from the supergroup chat"},
		{-7, NoRights, 400, "Bad Request: not enough rights to send text messages to the chat"},
	} {
		f.SetChat(c.chatID, c.state)
		refused(t, f.say(c.chatID, "hi"), c.code, c.want)
	}
	refused(t, errorOf(f.client.SendMediaGroup(1, twoPhotos(), nil)), 400, `#1 with the error message "USER_IS_BLOCKED"`)
	refused(t, errorOf(f.client.SendMediaGroup(2, twoPhotos(), nil)), 403, `"User is deactivated"`)
	f.MigrateChat(-8, -9)
	assert.EqualValues(t, -9, refused(t, f.say(-8, "hi"), 400, "upgraded").MigrateToChatId)
	assert.Empty(t, f.AllMessages())
}

func TestFileIDBelongsToABotAndATypeAndOutlivesTheSimulator(t *testing.T) {
	f := setup(t, BotConfig{})
	sent, err := f.client.SendPhoto(1, file("pixels"), nil)
	require.NoError(t, err)
	id := gotgbot.InputFileByID(sent.Photo[0].FileId)
	assert.Equal(t, 1, f.Totals().Uploads)

	other := connect(t, f.server, f.server.AddBot(BotConfig{}).Token())
	refused(t, errorOf(other.SendPhoto(1, id, nil)), 400, "wrong file identifier")
	refused(t, errorOf(f.client.SendVideo(1, id, nil)), 400, "can't use file of type photo as video")
	refused(t, errorOf(f.client.SendPhoto(1, file(strings.Repeat("x", 10<<20+1)), nil)), 400, "is too big for a photo")

	restarted := Start(t)
	bot := restarted.AddBot(BotConfig{Token: f.Token()})
	require.NoError(t, errorOf(connect(t, restarted, f.Token()).SendPhoto(1, id, nil)))
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("pixels")))
	assert.Equal(t, Media{Type: Photo, FileID: sent.Photo[0].FileId, Size: 6, SHA256: hash}, bot.Messages(1)[0].Media)
	assert.Zero(t, bot.Totals().Uploads)
}

func TestEachMediaTypeAnswersWithItsFileID(t *testing.T) {
	f := setup(t, BotConfig{})
	video, err := f.client.SendVideo(1, file("v"), nil)
	require.NoError(t, err)
	animation, err := f.client.SendAnimation(1, gotgbot.InputFileByReader("a.gif", strings.NewReader("a")), nil)
	require.NoError(t, err)
	document, err := f.client.SendDocument(1, file("d"), nil)
	require.NoError(t, err)
	for i, id := range []string{video.Video.FileId, animation.Animation.FileId, document.Document.FileId} {
		assert.Equal(t, f.Messages(1)[i].Media.FileID, id)
	}
}

func TestAlbumIsOneCopyOfSeveralMessages(t *testing.T) {
	f := setup(t, BotConfig{})
	sent, err := f.client.SendMediaGroup(1, twoPhotos(), nil)
	require.NoError(t, err)
	assert.Equal(t, "Both", sent[0].Caption)
	assert.Equal(t, sent[0].MessageId, f.Messages(1)[1].AlbumID)
	assert.Equal(t, map[int64]int{1: 1}, f.Copies(""))
	assert.Equal(t, Totals{Deliveries: 1, Sends: 1, Messages: 2, Uploads: 2}, f.Totals())

	refused(t, errorOf(f.client.SendMediaGroup(1, twoPhotos()[:1], nil)), 400, "2-10")
	mixed := append(twoPhotos(), gotgbot.InputMediaDocument{Media: file("d")})
	refused(t, errorOf(f.client.SendMediaGroup(1, mixed, nil)), 400, "can't be mixed")
}

func TestEditsChangeTheMessageInPlace(t *testing.T) {
	f := setup(t, BotConfig{})
	buttons := oneButton(gotgbot.InlineKeyboardButton{Text: "a", CallbackData: "a"})
	text, err := f.client.SendMessage(1, "tpyo", &gotgbot.SendMessageOpts{ReplyMarkup: buttons})
	require.NoError(t, err)
	photo, err := f.client.SendPhoto(2, file("old"), nil)
	require.NoError(t, err)
	editText := func(chatID, id int64) error {
		_, _, err := f.client.EditMessageText(&gotgbot.EditMessageTextOpts{ChatId: chatID, MessageId: id, Text: "typo"})
		return err
	}

	require.NoError(t, editText(1, text.MessageId))
	edited := f.Messages(1)[0]
	assert.Equal(t, "typo", edited.Text)
	assert.Equal(t, "tpyo", edited.Edits[0].PreviousHTML)
	assert.Empty(t, edited.Buttons, "an edit without buttons removes them")
	refused(t, editText(1, text.MessageId), 400, "message is not modified")
	refused(t, editText(2, text.MessageId), 400, "message to edit not found")
	refused(t, editText(2, photo.MessageId), 400, "there is no text in the message to edit")

	_, _, err = f.client.EditMessageMedia(gotgbot.InputMediaVideo{Media: file("new")},
		&gotgbot.EditMessageMediaOpts{ChatId: 2, MessageId: photo.MessageId})
	require.NoError(t, err)
	_, _, err = f.client.EditMessageCaption(&gotgbot.EditMessageCaptionOpts{ChatId: 2, MessageId: photo.MessageId, Caption: "c"})
	require.NoError(t, err)
	now, _, err := f.client.EditMessageReplyMarkup(&gotgbot.EditMessageReplyMarkupOpts{
		ChatId: 2, MessageId: photo.MessageId, ReplyMarkup: buttons,
	})
	require.NoError(t, err)
	assert.NotNil(t, now.Video)
	assert.Equal(t, "c", now.Caption)
	assert.Equal(t, &buttons, now.ReplyMarkup)
	assert.Equal(t, 2, f.Totals().Uploads)
}

func TestDeletingWorksFor48Hours(t *testing.T) {
	f := setup(t, BotConfig{})
	for _, chatID := range []int64{1, 1, 2} {
		require.NoError(t, f.say(chatID, "hi"))
	}
	f.AgeMessages(0, 47*time.Hour)
	f.AgeMessages(2, 2*time.Hour)

	require.NoError(t, errorOf(f.client.DeleteMessage(1, 1, nil)))
	refused(t, errorOf(f.client.DeleteMessage(1, 1, nil)), 400, "message to delete not found")
	require.NoError(t, errorOf(f.client.DeleteMessages(1, []int64{1, 2, 3}, nil)))
	refused(t, errorOf(f.client.DeleteMessage(2, 3, nil)), 400, "message can't be deleted")
	assert.True(t, f.Messages(1)[1].Deleted)
	assert.False(t, f.Messages(2)[0].Deleted)
	assert.Equal(t, 2, f.Totals().Deleted)
}
