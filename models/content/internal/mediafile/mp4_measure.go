package mediafile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"
	"time"

	"github.com/abema/go-mp4"
)

// maxHeaderBytes is more than any of the boxes that are decoded here needs.
const maxHeaderBytes = 256

// maxMeasuredBoxes allows for the boxes inside each fragment. A walk that ended early would give too short a length.
const maxMeasuredBoxes = 10 * maxBoxes

// errUnreadable is a header that makes no sense. The film may play all the same.
var errUnreadable = errors.New("a header cannot be read")

// film gathers what the boxes of an MP4 say of its first video track.
type film struct {
	boxes
	movie mp4.Mvhd
	track mp4.Tkhd
	media mp4.Mdhd
	// coded is the size of the frames, for a track that names no size to show them at.
	coded mp4.VisualSampleEntry
	// indexesSamples is false for a film that is all in fragments.
	indexesSamples bool
	// sampleTicks is how long a fragment's sample lasts, unless the fragment says otherwise.
	sampleTicks uint32
	// fragmentTicks is the length of the fragments, which the index does not count.
	fragmentTicks float64
}

// measureFilm fills in the size and duration of an MP4, as far as its headers tell them.
func measureFilm(file *io.SectionReader, info *Info) error {
	f := film{boxes: boxes{file: file, left: maxMeasuredBoxes}}
	err := f.each(0, uint64(file.Size()), func(box *mp4.BoxInfo) error { //nolint:gosec // A size is not negative.
		switch box.Type {
		case mp4.BoxTypeMoov():
			return f.readIndex(box)
		case mp4.BoxTypeMoof():
			return f.within(box, []string{"traf"}, f.readFragment)
		}
		return nil
	})
	// Whether the film is whole is for typeByTracks to say.
	if _, misfit := errors.AsType[*misfitError](err); err != nil && !misfit && !errors.Is(err, errUnreadable) {
		return err
	}
	info.Width, info.Height = f.size()
	info.Duration = f.duration()
	return nil
}

func (f *film) readIndex(index *mp4.BoxInfo) error {
	if err := f.decodeAt(index, &f.movie, "mvhd"); err != nil {
		return err
	}
	if err := f.within(index, []string{"trak"}, f.readTrack); err != nil {
		return err
	}
	return f.within(index, []string{"mvex", "trex"}, func(box *mp4.BoxInfo) error {
		var defaults mp4.Trex
		err := f.decode(box, &defaults)
		if defaults.TrackID == f.track.TrackID {
			f.sampleTicks = defaults.DefaultSampleDuration
		}
		return err
	})
}

func (f *film) readTrack(track *mp4.BoxInfo) error {
	handler, codec, err := f.describeTrack(track)
	if err != nil || f.track.TrackID != 0 || !plays(handler, codec) {
		return err
	}
	return errors.Join(
		f.decodeAt(track, &f.track, "tkhd"),
		f.decodeAt(track, &f.media, "mdia", "mdhd"),
		f.within(track, []string{"mdia", "minf", "stbl", "stsd"}, f.readCodedSize),
		f.within(track, []string{"mdia", "minf", "stbl", "stts"}, func(times *mp4.BoxInfo) error {
			const emptySize = 8
			f.indexesSamples = times.Size-times.HeaderSize > emptySize
			return nil
		}))
}

func (f *film) readCodedSize(descriptions *mp4.BoxInfo) error {
	const widthAt = 40
	header, err := f.header(descriptions)
	if len(header) >= widthAt+4 {
		f.coded.Width, f.coded.Height = binary.BigEndian.Uint16(header[widthAt:]), binary.BigEndian.Uint16(header[widthAt+2:])
	}
	return err
}

func (f *film) readFragment(fragment *mp4.BoxInfo) error {
	var header mp4.Tfhd
	if err := f.decodeAt(fragment, &header, "tfhd"); err != nil || header.TrackID != f.track.TrackID {
		return err
	}
	return f.within(fragment, []string{"trun"}, func(run *mp4.BoxInfo) error {
		return f.readRun(run, cmp.Or(header.DefaultSampleDuration, f.sampleTicks))
	})
}

// readRun adds up a run's samples one at a time. The library would hold them all.
func (f *film) readRun(run *mp4.BoxInfo, sampleTicks uint32) error {
	// Each flag stands for a field of four bytes. A sample's duration is its first.
	const runFields, sampleFields, hasDurations = 0x005, 0xf00, 0x100
	words := bufio.NewReader(f.payload(run))
	var head struct{ Flags, Samples uint32 }
	err := binary.Read(words, binary.BigEndian, &head)
	if err == nil && head.Flags&hasDurations == 0 {
		f.fragmentTicks += float64(head.Samples) * float64(sampleTicks)
		return nil
	}
	if err == nil {
		_, err = words.Discard(4 * bits.OnesCount32(head.Flags&runFields))
	}
	sample := make([]byte, 4*bits.OnesCount32(head.Flags&sampleFields))
	for i := uint32(0); i < head.Samples && err == nil; i++ {
		if _, err = io.ReadFull(words, sample); err == nil {
			f.fragmentTicks += float64(binary.BigEndian.Uint32(sample))
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errUnreadable
	}
	return err
}

func (b *boxes) payload(box *mp4.BoxInfo) io.Reader {
	return io.NewSectionReader(b.file, int64(box.Offset+box.HeaderSize), int64(box.Size-box.HeaderSize)) //nolint:gosec // The box fits in the file.
}

// header reads the start of a box, whatever size it claims.
func (b *boxes) header(box *mp4.BoxInfo) ([]byte, error) {
	return io.ReadAll(io.LimitReader(b.payload(box), maxHeaderBytes))
}

func (b *boxes) decode(box *mp4.BoxInfo, into mp4.IBox) error {
	header, err := b.header(box)
	if err != nil {
		return err
	}
	if _, err := mp4.Unmarshal(bytes.NewReader(header), uint64(len(header)), into, mp4.Context{}); err != nil {
		return errUnreadable
	}
	return nil
}

// decodeAt decodes the box at a path below parent, if there is one.
func (b *boxes) decodeAt(parent *mp4.BoxInfo, into mp4.IBox, path ...string) error {
	return b.within(parent, path, func(box *mp4.BoxInfo) error { return b.decode(box, into) })
}

// size follows the track's matrix: a phone that is held upright stores its frames lying down.
func (f *film) size() (width, height int) {
	width, height = int(math.Round(f.track.GetWidth())), int(math.Round(f.track.GetHeight()))
	if width == 0 || height == 0 {
		width, height = int(f.coded.Width), int(f.coded.Height)
	}
	if cosine, sine := float64(f.track.Matrix[0]), float64(f.track.Matrix[1]); math.Abs(sine) > math.Abs(cosine) {
		return height, width
	}
	return width, height
}

func (f *film) duration() time.Duration {
	whole := ticksToTime(float64(f.movie.GetDuration()), f.movie.Timescale)
	indexed := ticksToTime(float64(f.media.GetDuration()), f.media.Timescale)
	fragments := ticksToTime(f.fragmentTicks, f.media.Timescale)
	if fragments > 0 && f.indexesSamples {
		return indexed + fragments
	}
	return cmp.Or(fragments, whole, indexed)
}

// ticksToTime is zero for a length that is not known, which a header writes as all ones.
func ticksToTime(ticks float64, perSecond uint32) time.Duration {
	const longest = 30 * 24 * time.Hour
	if perSecond == 0 || ticks == math.MaxUint32 || ticks/float64(perSecond) > longest.Seconds() {
		return 0
	}
	return time.Duration(ticks / float64(perSecond) * float64(time.Second))
}
