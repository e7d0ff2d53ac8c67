package simulator

import (
	"cmp"
	"time"
)

const (
	deletableFor     = 48 * time.Hour
	maxDeletedAtOnce = 100
)

// editing makes an edit method from what it changes besides the buttons, which
// every edit replaces.
func editing(change func(b *Bot, r *request, c *content, inAlbum bool) *apiError) func(*Bot, *request) answer {
	return func(b *Bot, r *request) answer {
		chatID, id := r.number("chat_id"), r.number("message_id")
		if flood, ok := b.limiter.admit(b.clock(), chatID, 1, false); !ok {
			return flood
		}
		if refusal := b.chats[chatID].refuseWriting(chatID, ""); refusal != nil {
			return refusal.answer()
		}
		e := b.ledger.find(chatID, id)
		switch {
		case e == nil:
			return badRequest("message to edit not found").answer()
		case e.form.fromPerson:
			return badRequest("message can't be edited").answer()
		}
		edited := content{body: e.body, form: *e.form}
		var refusal *apiError
		edited.keyboard, refusal = readKeyboard(r)
		if refusal == nil && change != nil {
			refusal = change(b, r, &edited, e.album != 0)
		}
		if refusal != nil {
			return refusal.answer()
		}
		if newMedia := edited.media.Type; newMedia != e.form.media.Type {
			if refusal := b.chats[chatID].refuseWriting(chatID, newMedia); refusal != nil {
				return refusal.answer()
			}
		}
		if edited.looksLike(e) {
			return badRequest("message is not modified: specified new message content and reply markup " +
				"are exactly the same as a current content and reply markup of the message").answer()
		}
		b.ledger.edit(id, b.clock(), edited, len(r.uploads) > 0)
		return success(b.wire(id))
	}
}

func (c content) looksLike(e *entry) bool {
	return c.source == e.body.source && c.keyboard == e.form.keyboard &&
		c.linkPreviewOff == e.form.linkPreviewOff && c.media.FileID == e.form.media.FileID && c.media.CoverID == e.form.media.CoverID
}

func (b *Bot) changeText(r *request, c *content, _ bool) *apiError {
	if c.media.Type != "" {
		return badRequest("there is no text in the message to edit")
	}
	var badText, badOptions *apiError
	c.body, badText = readText(r)
	c.linkPreviewOff, badOptions = readLinkPreviewOff(r)
	return cmp.Or(badText, badOptions)
}

func (b *Bot) changeCaption(r *request, c *content, _ bool) (refusal *apiError) {
	if c.media.Type == "" {
		return badRequest("there is no caption in the message to edit")
	}
	c.body, refusal = readCaption(r.fields["caption"], r.fields["parse_mode"])
	return refusal
}

// changeMedia also turns a text into media. Nothing turns it back.
func (b *Bot) changeMedia(r *request, c *content, inAlbum bool) *apiError {
	var input inputMedia
	if refusal := r.object("media", &input); refusal != nil {
		return refusal
	}
	item, refusal := b.readItem(r, input)
	if refusal == nil && inAlbum {
		refusal = checkAlbumMix(c.media.Type, input.Type)
	}
	c.body, c.media, c.linkPreviewOff = item.body, item.media, false
	return refusal
}

func (b *Bot) deleteMessage(r *request) answer {
	chatID := r.number("chat_id")
	if flood, ok := b.limiter.admit(b.clock(), chatID, 1, false); !ok {
		return flood
	}
	if refusal := b.chats[chatID].refuseWriting(chatID, ""); refusal != nil {
		return refusal.answer()
	}
	if refusal := b.erase(chatID, r.number("message_id")); refusal != nil {
		return refusal.answer()
	}
	return success(true)
}

// deleteMessages answers true whether or not it deleted anything, even in a flood wait.
func (b *Bot) deleteMessages(r *request) answer {
	var ids []int64
	if refusal := r.object("message_ids", &ids); refusal != nil {
		return refusal.answer()
	}
	if len(ids) == 0 || len(ids) > maxDeletedAtOnce {
		return badRequest("message_ids must have 1-100 items").answer()
	}
	chatID := r.number("chat_id")
	if refusal := b.chats[chatID].refuseWriting(chatID, ""); refusal != nil {
		return refusal.answer()
	}
	if _, ok := b.limiter.admit(b.clock(), chatID, 1, false); ok {
		for _, id := range ids {
			_ = b.erase(chatID, id)
		}
	}
	return success(true)
}

func (b *Bot) erase(chatID, id int64) *apiError {
	e := b.ledger.find(chatID, id)
	switch {
	case e == nil:
		return badRequest("message to delete not found")
	case b.clock()-e.at > deletableFor:
		return badRequest("message can't be deleted for everyone")
	}
	e.deleted = true
	b.ledger.totals.Deleted++
	return nil
}
