// Package mediafile tells what a file holds, and whether all of it is there. It
// follows a file's structure and decodes no pixels, which would take memory for each.
package mediafile

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // For a picture's dimensions, as are the next three.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"
	_ "golang.org/x/image/webp"
)

// The content types that are told apart by more than their first bytes.
const (
	JPEG = "image/jpeg"
	PNG  = "image/png"
	WebP = "image/webp"
	GIF  = "image/gif"
	// MP4 has a video track that Telegram's apps play, MP4Audio has only sound, and MP4Other is any other.
	MP4      = "video/mp4"
	MP4Audio = "audio/mp4"
	MP4Other = "application/mp4"
)

// Info describes a file.
type Info struct {
	ContentType string
	// Width and Height are known for pictures and films. A film's are as it is played, after any rotation.
	Width, Height int
	// Duration is known for films.
	Duration time.Duration
}

// ErrDamaged says that a picture or an MP4 is cut off or broken.
var ErrDamaged = errors.New("damaged file")

// pictureEnds each read a picture up to the mark that ends it. Whatever follows is
// not theirs to judge: phones append whole videos.
var pictureEnds = map[string]func(*bufio.Reader) error{JPEG: readJPEG, PNG: readPNG, WebP: readWebP, GIF: readGIF}

// Inspect reads a file. Its error wraps the reader's, if that failed; with
// ErrDamaged the content type is still what the file set out to be.
func Inspect(file *io.SectionReader) (Info, error) {
	detected, err := mimetype.DetectReader(fromStart(file))
	if err != nil {
		return Info{}, err
	}
	info := Info{ContentType: detected.String()}
	switch {
	case descends(detected, PNG):
		info.ContentType = PNG
	case descends(detected, MP4) && !strings.HasPrefix(info.ContentType, "image/"):
		// A brand says which program wrote the file, and little of what is in it.
		if info.ContentType, err = typeByTracks(file); err == nil && info.ContentType == MP4 {
			err = measureFilm(file, &info)
		}
	}
	if readToEnd, ok := pictureEnds[info.ContentType]; ok {
		var size image.Config
		if size, _, err = image.DecodeConfig(fromStart(file)); err == nil {
			info.Width, info.Height, err = size.Width, size.Height, readToEnd(bufio.NewReader(fromStart(file)))
		}
	}
	if err != nil {
		return info, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return info, nil
}

func descends(detected *mimetype.MIME, contentType string) bool {
	return detected != nil && (detected.Is(contentType) || descends(detected.Parent(), contentType))
}

func fromStart(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}
