package simulator

import (
	"bytes"
	_ "embed"
	"image"
	"image/color"
	"image/jpeg"
	"sync"
)

// madeUpVoice is four notes, two seconds in all, in Ogg Opus as Telegram records them.
//
//go:embed made_up_voice.ogg
var madeUpVoice []byte

var (
	madeUpPhoto     = sync.OnceValue(func() []byte { return drawParcel(photoWidth, photoHeight) })
	madeUpThumbnail = sync.OnceValue(func() []byte { return drawParcel(thumbnailWidth, thumbnailHeight) })
)

const (
	photoWidth, photoHeight         = 480, 320
	thumbnailWidth, thumbnailHeight = 90, 60
)

// MadeUp returns a Photo, a Voice message or a Document that can be opened. Of any other type it has no data.
func MadeUp(kind MediaType) File {
	switch kind {
	case Photo:
		return File{Type: kind, Data: madeUpPhoto()}
	case Voice:
		return File{Type: kind, MIME: "audio/ogg", Data: madeUpVoice, Duration: 2}
	case Document:
		return File{Type: kind, Name: "made-up-receipt.txt", MIME: "text/plain", Data: []byte("A made-up receipt\n\nOrder 1001: one blue teapot\n")}
	default:
		return File{Type: kind}
	}
}

// drawParcel returns a JPEG of a taped box on a floor.
func drawParcel(width, height int) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for _, shape := range []struct {
		percent image.Rectangle
		color   color.RGBA
	}{
		{image.Rect(0, 0, 100, 70), color.RGBA{214, 232, 240, 255}},
		{image.Rect(0, 70, 100, 100), color.RGBA{150, 160, 168, 255}},
		{image.Rect(28, 30, 72, 84), color.RGBA{200, 152, 96, 255}},
		{image.Rect(47, 30, 53, 84), color.RGBA{238, 214, 168, 255}},
		{image.Rect(57, 62, 68, 77), color.RGBA{255, 255, 255, 255}},
	} {
		for y := shape.percent.Min.Y * height / 100; y < shape.percent.Max.Y*height/100; y++ {
			for x := shape.percent.Min.X * width / 100; x < shape.percent.Max.X*width/100; x++ {
				picture.SetRGBA(x, y, shape.color)
			}
		}
	}
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, picture, nil) // A buffer takes every write.
	return encoded.Bytes()
}
