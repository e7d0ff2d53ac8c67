package mediafile_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content/internal/mediafile"
)

func words(values ...uint32) (data []byte) {
	for _, value := range values {
		data = binary.BigEndian.AppendUint32(data, value)
	}
	return data
}

func madeUpBox(kind string, parts ...[]byte) []byte {
	payload := slices.Concat(parts...)
	return slices.Concat(words(uint32(8+len(payload))), []byte(kind), payload)
}

// madeUpFilm has a sound track and then a video track of 1920 × 1080, which counts 1,000 ticks a second.
func madeUpFilm(cosine, sine uint32, ticks uint32, rest ...[]byte) []byte {
	track := func(id, width, height uint32, handler string) []byte {
		return madeUpBox("trak",
			madeUpBox("tkhd", words(0, 0, 0, id, 0, 0, 0, 0, 0, 0, cosine, sine, 0, -sine, cosine, 0, 0, 0, 1<<30, width<<16, height<<16)),
			madeUpBox("mdia", madeUpBox("mdhd", words(0, 0, 0, 1000, ticks, 0)), madeUpBox("hdlr", words(0, 0), []byte(handler))))
	}
	index := madeUpBox("moov", madeUpBox("mvhd", words(0, 0, 0, 1000, ticks), make([]byte, 80)),
		track(1, 0, 0, "soun"), track(2, 1920, 1080, "vide"), madeUpBox("mvex", madeUpBox("trex", words(0, 2, 1, 40, 0, 0))))
	return slices.Concat(madeUpBox("ftyp", []byte("isom"), words(0), []byte("isom")), index, slices.Concat(rest...), madeUpBox("mdat", words(0)))
}

func TestAFilmIsMeasuredAsItPlays(t *testing.T) {
	t.Parallel()
	const one, minusOne = 1 << 16, 0xffff0000
	fragment := func(track uint32, run ...uint32) []byte {
		return madeUpBox("moof", madeUpBox("traf", madeUpBox("tfhd", words(0, track)), madeUpBox("trun", words(run...))))
	}
	for name, test := range map[string]struct {
		data          []byte
		width, height int
		duration      time.Duration
	}{
		"Plain":         {madeUpFilm(one, 0, 95_000), 1920, 1080, 95 * time.Second},
		"TurnedRight":   {madeUpFilm(0, one, 2000), 1080, 1920, 2 * time.Second},
		"TurnedLeft":    {madeUpFilm(0, minusOne, 2000), 1080, 1920, 2 * time.Second},
		"UpsideDown":    {madeUpFilm(minusOne, 0, 2000), 1920, 1080, 2 * time.Second},
		"UnknownLength": {madeUpFilm(one, 0, 0xffffffff), 1920, 1080, 0},
		"Fragments": {
			madeUpFilm(one, 0, 0, fragment(2, 0, 25), fragment(1, 0, 9999), fragment(2, 0x301, 2, 0, 1500, 7, 500, 7)),
			1920, 1080, 3 * time.Second,
		},
		"AFragmentForEachFrame": {madeUpFilm(one, 0, 0, bytes.Repeat(fragment(2, 0, 1), 45_000)), 1920, 1080, 30 * time.Minute},
		"RunThatClaimsTooMuch":  {madeUpFilm(one, 0, 0, fragment(2, 0x100, 0xffffffff, 1000)), 1920, 1080, time.Second},
	} {
		info, err := inspect(test.data)
		require.NoError(t, err, name)
		assert.Equal(t, mediafile.Info{ContentType: mediafile.MP4, Width: test.width, Height: test.height, Duration: test.duration}, info, name)
	}
}

func TestRealFilmsHaveASizeAndALength(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"iso4.mp4", "film.m4v", "fragmented.mp4"} {
		data := sample(t, name)
		info, err := inspect(data)
		require.NoError(t, err)
		assert.Equal(t, mediafile.Info{ContentType: mediafile.MP4, Width: 32, Height: 32, Duration: 600 * time.Millisecond}, info, name)

		withoutHeader, err := inspect(bytes.ReplaceAll(data, []byte("tkhd"), []byte("free")))
		require.NoError(t, err)
		assert.Equal(t, info.Width, withoutHeader.Width, "the size of the frames stands in")
	}
}
