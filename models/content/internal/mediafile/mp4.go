package mediafile

import (
	"errors"
	"io"
	"slices"

	"github.com/abema/go-mp4"
)

var (
	// playable are the codecs that Telegram's apps play: H.264, H.265, Dolby Vision, AV1, VP9 and MPEG-4.
	playable = []string{"avc1", "avc3", "hvc1", "hev1", "dvh1", "dvhe", "av01", "vp09", "mp4v"}
	// stills are those of a sound file's cover, which can be a video track too.
	stills = []string{"jpeg", "png "}
	// filmBoxes are the boxes that a film cannot do without.
	filmBoxes = []mp4.BoxType{mp4.BoxTypeMoov(), mp4.BoxTypeTrak(), mp4.BoxTypeMoof(), mp4.BoxTypeMdat()}
)

// maxBoxes bounds the work. A film with a fragment for each frame has two boxes a frame.
const maxBoxes = 200_000

// boxes walks an MP4 by the headers of its boxes. The library's own walk
// keeps something for each box and loads whole payloads, whatever their size.
type boxes struct {
	file *io.SectionReader
	// left is how many more boxes may be visited.
	left int
}

// each visits the boxes between two offsets, and fails for one that does not fit there.
func (b *boxes) each(from, to uint64, visit func(*mp4.BoxInfo) error) error {
	for from+mp4.SmallHeaderSize <= to {
		if _, err := (&mp4.BoxInfo{Offset: from}).SeekToStart(b.file); err != nil {
			return err
		}
		box, err := mp4.ReadBoxInfo(b.file)
		if err != nil {
			return err
		}
		if b.left--; b.left < 0 || box.Size < box.HeaderSize || box.Size > to-from {
			return &misfitError{box.Type}
		}
		if err := visit(box); err != nil {
			return err
		}
		from += box.Size
	}
	return nil
}

type misfitError struct{ boxType mp4.BoxType }

func (e *misfitError) Error() string { return "the box " + e.boxType.String() + " does not fit" }

// within visits the boxes at a path below parent.
func (b *boxes) within(parent *mp4.BoxInfo, path []string, visit func(*mp4.BoxInfo) error) error {
	if len(path) == 0 {
		return visit(parent)
	}
	return b.each(parent.Offset+parent.HeaderSize, parent.Offset+parent.Size, func(box *mp4.BoxInfo) error {
		if box.Type != mp4.StrToBoxType(path[0]) {
			return nil
		}
		return b.within(box, path[1:], visit)
	})
}

// code reads the four letters at an offset in the box at a path. It is empty if there are none.
func (b *boxes) code(parent *mp4.BoxInfo, offset uint64, path ...string) (code string, err error) {
	err = b.within(parent, path, func(box *mp4.BoxInfo) error {
		var letters [4]byte
		if box.HeaderSize+offset+uint64(len(letters)) > box.Size {
			return nil
		}
		if _, err := (&mp4.BoxInfo{Offset: box.Offset + box.HeaderSize + offset}).SeekToStart(b.file); err != nil {
			return err
		}
		_, err := io.ReadFull(b.file, letters[:])
		code = string(letters[:])
		return err
	})
	return code, err
}

// describeTrack returns a track's handler, such as "vide", and its first codec.
func (b *boxes) describeTrack(track *mp4.BoxInfo) (handler, codec string, err error) {
	const handlerAt, firstCodecAt = 8, 12
	handler, handlerErr := b.code(track, handlerAt, "mdia", "hdlr")
	codec, codecErr := b.code(track, firstCodecAt, "mdia", "minf", "stbl", "stsd")
	return handler, codec, errors.Join(handlerErr, codecErr)
}

func plays(handler, codec string) bool {
	return handler == "vide" && (codec == "" || slices.Contains(playable, codec))
}

// typeByTracks is MP4, MP4Audio or MP4Other. A file whose tracks cannot be read is a damaged MP4.
func typeByTracks(file *io.SectionReader) (string, error) {
	b := boxes{file: file, left: maxBoxes}
	var video, sound, unplayable bool
	readTrack := func(track *mp4.BoxInfo) error {
		handler, codec, err := b.describeTrack(track)
		switch {
		case plays(handler, codec):
			video = true
		case handler == "soun":
			sound = true
		case handler == "vide" && !slices.Contains(stills, codec):
			unplayable = true
		}
		return err
	}
	var indexed, filled bool
	err := b.each(0, uint64(file.Size()), func(box *mp4.BoxInfo) error { //nolint:gosec // A size is not negative.
		switch box.Type {
		case mp4.BoxTypeMoov():
			indexed = true
			return b.within(box, []string{"trak"}, readTrack)
		case mp4.BoxTypeMoof(), mp4.BoxTypeMdat():
			// A fragment's header promises data after it.
			filled = box.Type == mp4.BoxTypeMdat()
		}
		return nil
	})
	// Phones append data of their own to a complete film.
	if misfit, ok := errors.AsType[*misfitError](err); ok && !slices.Contains(filmBoxes, misfit.boxType) {
		err = nil
	}
	if err == nil && (!indexed || !filled) {
		err = errors.New("the index or the data is missing")
	}
	switch {
	case video || err != nil:
		return MP4, err
	case sound && !unplayable:
		return MP4Audio, nil
	}
	return MP4Other, nil
}
