package livecheck

import (
	"bytes"
	_ "embed"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"

	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

// draft is a call that sends a message, and can be turned into one that edits.
type draft struct{ outbox.Call }

func message(text string, files ...file) draft {
	d := draft{outbox.Call{Kind: outbox.KindPreview, Message: content.Message{Text: text, DisableLinkPreview: true}}}
	for _, f := range files {
		d.Message.Media, d.Files = append(d.Message.Media, content.Media{Kind: f.kind}), append(d.Files, f.File)
	}
	return d
}

func (d draft) withButtons(rows [][]content.Button) draft {
	d.Message.Buttons = rows
	return d
}

// editOf makes a sent message into the draft, file and all.
func (d draft) editOf(messageID int64) outbox.Call {
	d.Kind, d.MessageID = outbox.KindEdit, messageID
	return d.Call
}

// captionOf is editOf that leaves the files as they are.
func (d draft) captionOf(messageID int64) outbox.Call {
	d.Files = nil
	return d.editOf(messageID)
}

func deletion(messageID int64) outbox.Call {
	return outbox.Call{Kind: outbox.KindDelete, MessageID: messageID}
}

type file struct {
	outbox.File
	kind content.MediaKind
}

func newFile(kind content.MediaKind, name string, data []byte) file {
	return file{kind: kind, File: outbox.File{Name: name, Size: int64(len(data)), Open: func() io.Reader { return bytes.NewReader(data) }}}
}

// blankVideo is one second of a plain colour, as H.264.
//
//go:embed blank.mp4
var blankVideo []byte

const width, height = 160, 90

func plain(shade uint8) *image.Paletted {
	return image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.Gray{Y: shade}, color.White})
}

func photoFile() file {
	var data bytes.Buffer
	_ = png.Encode(&data, plain(128)) // A buffer takes every write.
	return newFile(content.MediaPhoto, "check.png", data.Bytes())
}

func animationFile() file {
	var data bytes.Buffer
	_ = gif.EncodeAll(&data, &gif.GIF{Image: []*image.Paletted{plain(96), plain(160)}, Delay: []int{50, 50}}) // A buffer takes every write.
	return newFile(content.MediaAnimation, "check.gif", data.Bytes())
}

func videoFile() file {
	video := newFile(content.MediaVideo, "check.mp4", blankVideo)
	video.Dimensions = content.Dimensions{Width: width, Height: height, Duration: 1}
	return video
}

func documentFile() file { return newFile(content.MediaDocument, "check.txt", []byte(notice+"\n")) }
