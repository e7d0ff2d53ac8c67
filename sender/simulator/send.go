package simulator

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

const (
	minAlbumItems = 2
	maxAlbumItems = 10
)

func (b *Bot) sendMessage(r *request) answer {
	text, badText := readText(r)
	previewOff, badOptions := readLinkPreviewOff(r)
	buttons, badButtons := readKeyboard(r)
	if refusal := cmp.Or(badText, badOptions, badButtons); refusal != nil {
		return refusal.answer()
	}
	return b.send(r, content{body: text, form: form{keyboard: buttons, linkPreviewOff: previewOff}})
}

// sendFile serves sendPhoto and its kin, whose file is in a field named after the method.
func (b *Bot) sendFile(r *request) answer {
	kind := strings.ToLower(strings.TrimPrefix(r.method, "send"))
	cover := r.fields["cover"]
	if _, uploaded := r.uploads["cover"]; uploaded {
		cover = "attach://cover"
	}
	item, badItem := b.readItem(r, inputMedia{
		Type: MediaType(kind), Media: r.fields[kind], Caption: r.fields["caption"], ParseMode: r.fields["parse_mode"],
		Cover: cover, Dimensions: Dimensions{Width: r.number("width"), Height: r.number("height"), Duration: r.number("duration")},
	})
	buttons, badButtons := readKeyboard(r)
	if refusal := cmp.Or(badItem, badButtons); refusal != nil {
		return refusal.answer()
	}
	item.keyboard = buttons
	return b.send(r, item)
}

func (b *Bot) sendMediaGroup(r *request) answer {
	var inputs []inputMedia
	if refusal := r.object("media", &inputs); refusal != nil {
		return refusal.answer()
	}
	if len(inputs) < minAlbumItems || len(inputs) > maxAlbumItems {
		return badRequest("an album must have 2-10 items").answer()
	}
	items := make([]content, len(inputs))
	for i, input := range inputs {
		item, badItem := b.readItem(r, input)
		if refusal := cmp.Or(badItem, checkAlbumMix(inputs[0].Type, input.Type)); refusal != nil {
			return refusal.answer()
		}
		items[i] = item
	}
	return b.send(r, items...)
}

func checkAlbumMix(first, other MediaType) *apiError {
	switch {
	case other == Animation:
		return badRequest(`can't parse InputMedia: type "animation" can't be used in sendMediaGroup`)
	case (first == Document) != (other == Document):
		return badRequest("document can't be mixed with other media types")
	}
	return nil
}

// send delivers checked content: one message, or an album. Limits come before
// the chat's state, so a call to a lost chat counts against them.
func (b *Bot) send(r *request, items ...content) answer {
	chatID, paid, isAlbum := r.number("chat_id"), r.flag("allow_paid_broadcast"), len(items) > 1
	if flood, ok := b.limiter.admit(b.clock(), chatID, len(items), paid); !ok {
		return flood
	}
	thread, badThread := b.chats[chatID].threadOf(r)
	refusal := cmp.Or(b.limiter.standing.refuseSending(paid), b.chats[chatID].refuseWriting(chatID, items[0].media.Type), badThread)
	if refusal == nil && paid {
		refusal = b.charge(len(items))
	}
	if refusal != nil {
		if isAlbum {
			refusal = refusal.inAlbum()
		}
		return refusal.answer()
	}
	var album int64
	if isAlbum {
		album = b.ledger.nextID()
	}
	sent := make([]wireMessage, len(items))
	for i, item := range items {
		item.method, item.paid, item.thread = r.method, paid, thread
		item.silent, item.protected = r.flag("disable_notification"), r.flag("protect_content")
		sent[i] = b.wire(b.ledger.add(chatID, b.clock(), item, album))
	}
	b.ledger.totals.Sends++
	if isAlbum {
		return success(sent)
	}
	return success(sent[0])
}

// wireMessage is the Bot API's Message, cut down to what a bot's own messages need.
type wireMessage struct {
	wireThread
	ID          int64        `json:"message_id"`
	From        gotgbot.User `json:"from"`
	Chat        gotgbot.Chat `json:"chat"`
	Date        int64        `json:"date"`
	AlbumID     string       `json:"media_group_id,omitempty"`
	Text        string       `json:"text,omitempty"`
	Caption     string       `json:"caption,omitempty"`
	Photo       []wireFile   `json:"photo,omitempty"`
	Video       *wireFile    `json:"video,omitempty"`
	Animation   *wireFile    `json:"animation,omitempty"`
	Document    *wireFile    `json:"document,omitempty"`
	Voice       *wireFile    `json:"voice,omitempty"`
	ReplyMarkup struct {
		Rows json.RawMessage `json:"inline_keyboard"`
	} `json:"reply_markup,omitzero"`
}

type wireFile struct {
	ID       string `json:"file_id"`
	UniqueID string `json:"file_unique_id"`
	Size     int64  `json:"file_size"`
	Dimensions
	Cover []wireFile `json:"cover,omitempty"`
}

func (b *Bot) wire(id int64) wireMessage {
	e := b.ledger.entry(id)
	m := wireMessage{ID: id, From: b.user, Chat: b.describeChat(e.chatID), Date: b.epoch.Add(e.at).Unix()}
	m.wireThread = b.describeThread(e.chatID, e.form.thread)
	if e.album != 0 {
		m.AlbumID = strconv.FormatInt(e.album, 10)
	}
	if e.form.keyboard != "" {
		m.ReplyMarkup.Rows = json.RawMessage(e.form.keyboard)
	}
	media := e.form.media
	if media.Type == "" {
		m.Text = e.body.text()
		return m
	}
	m.Caption = e.body.text()
	file := &wireFile{ID: media.FileID, UniqueID: media.SHA256[:16], Size: media.Size, Dimensions: media.Dimensions}
	if media.CoverID != "" {
		file.Cover = []wireFile{{ID: media.CoverID, UniqueID: media.CoverSHA256[:16]}}
	}
	switch media.Type {
	case Photo:
		m.Photo = []wireFile{*file}
	case Video:
		m.Video = file
	case Animation:
		m.Animation, m.Document = file, file // Telegram fills both, for old clients.
	case Document:
		m.Document = file
	case Voice:
		m.Voice = file
	}
	return m
}
