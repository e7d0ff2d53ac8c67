package mediafile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"golang.org/x/image/riff"
)

var errNoPixels = errors.New("the picture ends before its pixels")

// readPNG reads chunks up to IEND. Viewers forgive a wrong checksum on anything but the pixels.
func readPNG(r *bufio.Reader) error {
	const signature = 8
	if _, err := r.Discard(signature); err != nil {
		return err
	}
	sum, buffer, ending := crc32.NewIEEE(), make([]byte, 32<<10), errNoPixels
	for {
		var head [8]byte
		if _, err := io.ReadFull(r, head[:]); err != nil {
			return err
		}
		sum.Reset()
		sum.Write(head[4:])
		if _, err := io.CopyBuffer(sum, io.LimitReader(r, int64(binary.BigEndian.Uint32(head[:]))), buffer); err != nil {
			return err
		}
		var stated uint32
		if err := binary.Read(r, binary.BigEndian, &stated); err != nil {
			return err
		}
		switch string(head[4:]) {
		case "IEND":
			return ending
		case "IDAT":
			if ending = nil; stated != sum.Sum32() {
				return errors.New("wrong checksum")
			}
		}
	}
}

// readJPEG reads markers up to the end of the image. Segments are skipped
// whole, since a thumbnail within one has an end of its own.
func readJPEG(r *bufio.Reader) error {
	const (
		prefix, stuffed                   = 0xff, 0x00
		firstRestart, start, end, newScan = 0xd0, 0xd8, 0xd9, 0xda
	)
	ending := errNoPixels
	for previous := byte(0); ; {
		marker, err := r.ReadByte()
		if err != nil {
			return err
		}
		marked := previous == prefix
		previous = marker
		switch {
		case !marked, marker == prefix, marker == stuffed, firstRestart <= marker && marker <= start:
			continue
		case marker == end:
			return ending
		case marker == newScan:
			ending = nil
		}
		var length uint16
		if err := binary.Read(r, binary.BigEndian, &length); err != nil {
			return err
		}
		if _, err := r.Discard(int(length) - 2); err != nil {
			return err
		}
	}
}

// readWebP reads every chunk that the file's header promises.
func readWebP(r *bufio.Reader) error {
	_, chunks, err := riff.NewReader(r)
	for err == nil {
		_, _, _, err = chunks.Next()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readGIF reads blocks up to the trailer.
func readGIF(r *bufio.Reader) error {
	const extension, frame, trailer = 0x21, 0x2c, 0x3b
	const screenLength, screenFlags, frameLength, frameFlags = 13, 10, 9, 8
	err, ending := skipGIFHeader(r, screenLength, screenFlags), errNoPixels
	for err == nil {
		var block byte
		if block, err = r.ReadByte(); err != nil {
			break
		}
		switch block {
		case trailer:
			return ending
		case frame:
			ending, err = nil, errors.Join(skipGIFHeader(r, frameLength, frameFlags), skipGIFData(r))
		case extension:
			err = skipGIFData(r)
		}
	}
	return err
}

// skipGIFHeader skips a header, and the palette that its flags announce.
func skipGIFHeader(r *bufio.Reader, length, flagsAt int) error {
	header, err := r.Peek(length)
	if err != nil {
		return err
	}
	if flags := header[flagsAt]; flags&0x80 != 0 {
		length += 3 << (flags&7 + 1)
	}
	_, err = r.Discard(length)
	return err
}

// skipGIFData skips a label or a code size, and then pieces up to an empty one.
func skipGIFData(r *bufio.Reader) error {
	for length := byte(1); length > 0; {
		_, err := r.Discard(int(length))
		if err == nil {
			length, err = r.ReadByte()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
