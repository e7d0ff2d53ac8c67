package mediafile_test

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content/internal/mediafile"
)

func sample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return data
}

func inspect(data []byte) (mediafile.Info, error) {
	return mediafile.Inspect(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

var checked = map[string]string{
	"picture.png": mediafile.PNG, "picture.jpg": mediafile.JPEG, "picture.webp": mediafile.WebP, "moving.gif": mediafile.GIF,
	"iso4.mp4": mediafile.MP4, "film.m4v": mediafile.MP4, "fragmented.mp4": mediafile.MP4,
	"sound.m4a": mediafile.MP4Audio, "h263.3gp": mediafile.MP4Other,
}

func TestWholeFilePassesWhateverFollowsItAndNoPartOfItDoes(t *testing.T) {
	t.Parallel()
	for name, contentType := range checked {
		data := sample(t, name)
		for _, trailer := range []string{"", "\x00\x00\x00", "Appended by a phone"} {
			info, err := inspect(slices.Concat(data, []byte(trailer)))
			require.NoError(t, err, name)
			assert.Equal(t, contentType, info.ContentType, name)
		}
		const recognisable = 16
		for length := recognisable; length < len(data); length++ {
			_, err := inspect(data[:length])
			require.ErrorIs(t, err, mediafile.ErrDamaged, "%d of %d bytes of %s", length, len(data), name)
		}
	}
}

func TestTracksDecideWhateverTheBrand(t *testing.T) {
	t.Parallel()
	for _, brand := range []string{"isom", "iso6", "mp41", "M4A ", "M4V ", "MSNV", "XAVC", "dash", "3gp5"} {
		for _, name := range []string{"iso4.mp4", "sound.m4a"} {
			data := sample(t, name)
			copy(data[8:], brand)
			info, err := inspect(data)
			require.NoError(t, err)
			assert.Equal(t, checked[name], info.ContentType, "%s as %s", name, brand)
		}
	}
}

func TestThumbnailsEndIsNotThePictures(t *testing.T) {
	t.Parallel()
	picture := sample(t, "picture.jpg")
	length := len(picture) + 2
	withThumbnail := slices.Concat(picture[:2], []byte{0xff, 0xe1, byte(length >> 8), byte(length)}, picture, picture[2:])
	_, err := inspect(withThumbnail)
	require.NoError(t, err)
	_, err = inspect(withThumbnail[:len(withThumbnail)-20])
	require.ErrorIs(t, err, mediafile.ErrDamaged)
}

func TestChangedPixelsOfAPNGAreDamage(t *testing.T) {
	t.Parallel()
	data := sample(t, "picture.png")
	data[bytes.Index(data, []byte("IDAT"))+20]++
	_, err := inspect(data)
	require.ErrorIs(t, err, mediafile.ErrDamaged)
}

// Not parallel, since it counts the whole process's allocations.
func TestLargeFileTakesLittleMemory(t *testing.T) {
	const size = 20 << 20
	hugeBrandList := slices.Concat([]byte("\x00\xff\xff\xf0ftypisom"), make([]byte, size))
	endlessScan := slices.Concat(bytes.TrimSuffix(sample(t, "picture.jpg"), []byte{0xff, 0xd9}), make([]byte, size/8))
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 3000, 3000))))
	manyPixels := encoded.Bytes()[:encoded.Len()-1]
	for _, data := range [][]byte{hugeBrandList, endlessScan, manyPixels} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := inspect(data)
		runtime.ReadMemStats(&after)
		require.ErrorIs(t, err, mediafile.ErrDamaged)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
	}
}

func FuzzInspect(f *testing.F) {
	for name := range checked {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := inspect(data); err != nil {
			require.ErrorIs(t, err, mediafile.ErrDamaged)
		}
	})
}
