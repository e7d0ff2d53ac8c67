package sheet

import (
	"archive/zip"
	"encoding/xml"
	"io"
	"math"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const (
	maxUnpacked = 2 << 30
	// The shared strings, the styles and the list of sheets are kept in memory.
	maxSharedStrings = 256 << 20
	maxInMemory      = 32 << 20
	// maxElement is the most XML that a row or a shared string may take, and the most text of a row.
	maxElement = 1 << 20
	// maxCellBytes has room for the 32,767 characters that a spreadsheet allows.
	maxCellBytes = 128 << 10
	maxDepth     = 1000
	maxSheets    = 500
	// maxStyles has room for the two lists of 65,490 that a spreadsheet allows.
	maxStyles = 150_000
	// maxDirectory is the size of the archive's own list, enough for some 20,000 parts.
	maxDirectory = 2 << 20

	// Lists pack 5 to 30 times. One thing that is repeated to waste a reader's time packs up to 1,000 times.
	maxPacking = 100
	// packingSlack spares small parts, which cost little however well they pack.
	packingSlack = 2 << 20

	// A spreadsheet allows some 250 number formats, of 255 characters each.
	maxFormats, maxFormatBytes = 1000, 1024
)

var (
	errTooLarge = models.Refuse(models.CodeTooLarge,
		"Unpacked, a workbook may take %d GB, of which %d MB of distinct texts and %d MB of styles, a row %d MB and a cell %d KB. This one takes more: save the sheet as CSV.",
		maxUnpacked>>30, maxSharedStrings>>20, maxInMemory>>20, maxElement>>20, maxCellBytes>>10)
	errPackedTooWell = models.Refuse(models.CodeTooLarge,
		"Unpacked, a workbook may take %d times its own size. This one takes more, so a cell or a row may be huge: save the sheet as CSV.", maxPacking)
	errManySheets = models.Refuse(models.CodeTooLarge, "The workbook has more than %d sheets, which is the limit. Save the one with the list as CSV.", maxSheets)
	errManyStyles = models.Refuse(models.CodeTooLarge, "The workbook has more than %d styles or links, which is the limit. Save the sheet as CSV.", i18n.Count(maxStyles))
	errManyParts  = models.Refuse(models.CodeTooLarge, "The workbook's list of its parts is longer than the limit of %d MB. Save the sheet as CSV.", maxDirectory>>20)
)

// unpacking adds up the parts that will be read, by the sizes that the archive states. The zip reader holds each to its own.
type unpacking struct {
	fileSize uint64
	total    uint64
	// packed counts the packed bytes, and excess the unpacked ones that those do not account for.
	packed, excess uint64
}

func (u *unpacking) add(part *zip.File) error {
	size := min(part.UncompressedSize64, maxUnpacked+1)
	// Parts can claim more than the file has, or share their bytes.
	packed := min(part.CompressedSize64, u.fileSize-u.packed)
	u.total, u.packed, u.excess = u.total+size, u.packed+packed, u.excess+size-min(size, packed*maxPacking)
	switch {
	case u.total > maxUnpacked:
		return errTooLarge
	case u.excess > packingSlack:
		return errPackedTooWell
	}
	return nil
}

// keptElements limits the elements of a part that decoding keeps in memory.
type keptElements struct {
	tokens         *tokens
	sheets, others int
}

func (k *keptElements) Token() (xml.Token, error) {
	token, err := k.tokens.nextAlone()
	start, _ := token.(xml.StartElement)
	switch start.Name.Local {
	case "sheet":
		k.sheets++
	case "xf", "numFmt", "Relationship":
		k.others++
	}
	switch {
	case k.sheets > maxSheets:
		return nil, errManySheets
	case k.others > maxStyles:
		return nil, errManyStyles
	}
	return token, err
}

// openArchive limits the archive's list of its parts, which zip keeps in memory.
func openArchive(file *io.SectionReader) (*zip.Reader, error) {
	limited := &limitedFile{file: file, left: maxDirectory}
	archive, err := zip.NewReader(limited, file.Size())
	limited.left = math.MaxInt64
	return archive, err
}

type limitedFile struct {
	file io.ReaderAt
	left int64
}

func (f *limitedFile) ReadAt(into []byte, offset int64) (int, error) {
	if f.left -= int64(len(into)); f.left < 0 {
		return 0, errManyParts
	}
	return f.file.ReadAt(into, offset)
}
