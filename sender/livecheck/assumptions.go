package livecheck

import (
	"context"
	"strings"

	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

const (
	notice   = "Sluice is checking Telegram, and will delete this message."
	everyTag = notice + "\n" +
		`<b>bold</b> <i>italic</i> <u>underlined</u> <s>struck</s> <tg-spoiler>hidden</tg-spoiler> <code>code</code> ` +
		`<a href="https://telegram.org/">link</a> <tg-time unix="1700000000" format="dt">time</tg-time> &lt; &amp; &#9733;` +
		`<pre><code class="language-go">block</code></pre><blockquote expandable>quotation</blockquote>`
	// wide is one code point, and two of the UTF-16 units in which Telegram gives offsets.
	wide = "😀"
)

var buttons = [][]content.Button{{{Text: "A link", URL: "https://telegram.org/"}, {Text: "Does nothing", Data: "check"}}}

func refusedFor(reason outbox.Reason) expected { return expected{outbox.ContentRefused, reason} }

func (r *run) tryAll(ctx context.Context) {
	text, textSent := r.try(ctx, "A text takes every tag, and buttons", message(everyTag).withButtons(buttons).Call, accepted)
	r.try(ctx, "A text's limit is in code points", message(strings.Repeat(wide, content.MaxTextLength)).Call, accepted)
	photo, photoSent := r.try(ctx, "A photo can be uploaded, with the longest caption", message(strings.Repeat(wide, content.MaxCaptionLength), photoFile()).Call, accepted)
	r.try(ctx, "A video can be uploaded", message(notice, videoFile()).Call, accepted)
	r.try(ctx, "An animation can be uploaded", message(notice, animationFile()).Call, accepted)
	r.try(ctx, "A document can be uploaded", message(notice, documentFile()).Call, accepted)

	// Without a file_id to use again, the rest upload the photo anew.
	picture := photoFile()
	if photoSent {
		picture.RemoteID = photo.RemoteFileIDs[0]
		r.tryEditsOfFile(ctx, photo.MessageIDs[0])
	}
	if album, sent := r.try(ctx, "An album mixes a photo's file_id with an upload", message(notice, picture, videoFile()).Call, accepted); sent {
		r.try(ctx, "An album's caption can be edited", message("Edited", picture, videoFile()).captionOf(album.MessageIDs[0]), accepted)
	}
	r.tryRefusals(ctx, picture)
	if textSent {
		r.tryEditsOfText(ctx, text.MessageIDs[0], picture)
	}
}

func (r *run) tryEditsOfFile(ctx context.Context, id int64) {
	r.try(ctx, "A caption can be edited", message("Edited", photoFile()).captionOf(id), accepted)
	r.try(ctx, "An edit can swap a file", message("Swapped", documentFile()).editOf(id), accepted)
}

func (r *run) tryEditsOfText(ctx context.Context, id int64, picture file) {
	r.try(ctx, "A text can be edited", message("Edited").editOf(id), accepted)
	r.try(ctx, "An edit that changes nothing says so", message("Edited").editOf(id), accepted)
	r.try(ctx, "An edit can add a picture to a text", message(notice, picture).editOf(id), accepted)
	if _, deleted := r.try(ctx, "A message can be deleted", deletion(id), accepted); deleted {
		r.try(ctx, "An edit of a deleted message says that it is gone", message("Edited").editOf(id), expected{outbox.Refused, outbox.ReasonMessageGone})
		r.try(ctx, "A second deletion says that it is gone", deletion(id), accepted)
	}
}

// tryRefusals provokes only those that concern the message, and so cost the bot nothing.
func (r *run) tryRefusals(ctx context.Context, picture file) {
	r.try(ctx, "An unknown tag is refused", message(notice+"<br>").Call, refusedFor(outbox.ReasonBadMarkup))
	r.try(ctx, "A text that is too long is refused", message(strings.Repeat("a", content.MaxTextLength+1)).Call, refusedFor(outbox.ReasonBadLength))
	r.try(ctx, "A caption that is too long is refused", message(strings.Repeat("a", content.MaxCaptionLength+1), picture).Call, refusedFor(outbox.ReasonBadLength))
	r.try(ctx, "A text of only tags is refused", message("<b> </b>").Call, refusedFor(outbox.ReasonBadLength))
	r.try(ctx, "A button with a bad link is refused", message(notice).withButtons([][]content.Button{{{Text: "Bad", URL: "htp://"}}}).Call, refusedFor(outbox.ReasonBadButton))
	picture.RemoteID = "made-up-file-id"
	r.try(ctx, "An unknown file_id is refused", message(notice, picture).Call, refusedFor(outbox.ReasonBadMedia))
}
