package telegram

import (
	"context"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

// send calls the method for the message's form, and returns the shape of its result.
func send(ctx context.Context, api *gotgbot.Bot, call outbox.Call) shape {
	switch call.Message.Form() {
	case content.FormText:
		sendText(ctx, api, call)
	case content.FormFile:
		sendFile(ctx, api, call)
	case content.FormAlbum:
		sendAlbum(ctx, api, call)
		return album
	}
	return oneMessage
}

func sendText(ctx context.Context, api *gotgbot.Bot, call outbox.Call) {
	m := call.Message
	_, _ = api.SendMessageWithContext(ctx, call.ChatID, m.Text, &gotgbot.SendMessageOpts{
		ParseMode: parseMode, ReplyMarkup: replyMarkup(m), LinkPreviewOptions: linkPreview(m),
		DisableNotification: m.Silent, ProtectContent: m.Protected, AllowPaidBroadcast: call.Paid,
	})
}

func sendFile(ctx context.Context, api *gotgbot.Bot, call outbox.Call) {
	m, markup := call.Message, replyMarkup(call.Message)
	film := call.Files[0].Dimensions
	switch file := inputFile(call.Files[0]); m.Media[0].Kind {
	case content.MediaPhoto:
		_, _ = api.SendPhotoWithContext(ctx, call.ChatID, file, &gotgbot.SendPhotoOpts{
			Caption: m.Text, ParseMode: parseMode, ReplyMarkup: markup,
			DisableNotification: m.Silent, ProtectContent: m.Protected, AllowPaidBroadcast: call.Paid,
		})
	case content.MediaVideo:
		_, _ = api.SendVideoWithContext(ctx, call.ChatID, file, &gotgbot.SendVideoOpts{
			Caption: m.Text, ParseMode: parseMode, ReplyMarkup: markup, SupportsStreaming: true,
			Width: film.Width, Height: film.Height, Duration: film.Duration, Cover: inputCover(call.Files[0]),
			DisableNotification: m.Silent, ProtectContent: m.Protected, AllowPaidBroadcast: call.Paid,
		})
	case content.MediaAnimation:
		_, _ = api.SendAnimationWithContext(ctx, call.ChatID, file, &gotgbot.SendAnimationOpts{
			Caption: m.Text, ParseMode: parseMode, ReplyMarkup: markup,
			Width: film.Width, Height: film.Height, Duration: film.Duration,
			DisableNotification: m.Silent, ProtectContent: m.Protected, AllowPaidBroadcast: call.Paid,
		})
	case content.MediaDocument:
		// Detection would turn a document into another kind of media than was previewed.
		_, _ = api.SendDocumentWithContext(ctx, call.ChatID, file, &gotgbot.SendDocumentOpts{
			Caption: m.Text, ParseMode: parseMode, ReplyMarkup: markup, DisableContentTypeDetection: true,
			DisableNotification: m.Silent, ProtectContent: m.Protected, AllowPaidBroadcast: call.Paid,
		})
	}
}

// sendAlbum captions only the first item, which Telegram then shows under them all.
func sendAlbum(ctx context.Context, api *gotgbot.Bot, call outbox.Call) {
	m := call.Message
	items, caption := make(gotgbot.InputMedias, len(call.Files)), m.Text
	for i, file := range call.Files {
		items[i], caption = inputMedia(m.Media[i].Kind, file, caption), ""
	}
	_, _ = api.SendMediaGroupWithContext(ctx, call.ChatID, items, &gotgbot.SendMediaGroupOpts{
		DisableNotification: m.Silent, ProtectContent: m.Protected, AllowPaidBroadcast: call.Paid,
	})
}

// edit calls the method for the form that the message is to have. The call has a file only if that is to be added or swapped.
func edit(ctx context.Context, api *gotgbot.Bot, call outbox.Call) {
	switch call.Message.Form() {
	case content.FormText:
		editText(ctx, api, call)
	case content.FormFile:
		if len(call.Files) > 0 {
			editFile(ctx, api, call)
		} else {
			editCaption(ctx, api, call)
		}
	case content.FormAlbum:
		editCaption(ctx, api, call)
	}
}

func editText(ctx context.Context, api *gotgbot.Bot, call outbox.Call) {
	m := call.Message
	_, _, _ = api.EditMessageTextWithContext(ctx, &gotgbot.EditMessageTextOpts{
		ChatId: call.ChatID, MessageId: call.MessageID, ReplyMarkup: keyboard(m.Buttons),
		Text: m.Text, ParseMode: parseMode, LinkPreviewOptions: linkPreview(m),
	})
}

func editFile(ctx context.Context, api *gotgbot.Bot, call outbox.Call) {
	m := call.Message
	_, _, _ = api.EditMessageMediaWithContext(ctx, inputMedia(m.Media[0].Kind, call.Files[0], m.Text), &gotgbot.EditMessageMediaOpts{
		ChatId: call.ChatID, MessageId: call.MessageID, ReplyMarkup: keyboard(m.Buttons),
	})
}

func editCaption(ctx context.Context, api *gotgbot.Bot, call outbox.Call) {
	m := call.Message
	_, _, _ = api.EditMessageCaptionWithContext(ctx, &gotgbot.EditMessageCaptionOpts{
		ChatId: call.ChatID, MessageId: call.MessageID, ReplyMarkup: keyboard(m.Buttons),
		Caption: m.Text, ParseMode: parseMode,
	})
}

func remove(ctx context.Context, api *gotgbot.Bot, call outbox.Call) {
	_, _ = api.DeleteMessageWithContext(ctx, call.ChatID, call.MessageID, nil)
}

// replyMarkup is nil for a message without buttons. An edit sends an empty keyboard instead, to remove them.
func replyMarkup(m content.Message) gotgbot.ReplyMarkup {
	if len(m.Buttons) == 0 {
		return nil
	}
	return keyboard(m.Buttons)
}

func keyboard(buttons [][]content.Button) gotgbot.InlineKeyboardMarkup {
	rows := make([][]gotgbot.InlineKeyboardButton, len(buttons))
	for i, row := range buttons {
		for _, button := range row {
			rows[i] = append(rows[i], gotgbot.InlineKeyboardButton{Text: button.Text, Url: button.URL, CallbackData: button.Data})
		}
	}
	return gotgbot.InlineKeyboardMarkup{InlineKeyboard: rows}
}

func linkPreview(m content.Message) *gotgbot.LinkPreviewOptions {
	if !m.DisableLinkPreview {
		return nil
	}
	return &gotgbot.LinkPreviewOptions{IsDisabled: true}
}
