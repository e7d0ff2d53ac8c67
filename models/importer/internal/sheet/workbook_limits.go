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
	maxUnpacked      = 2 << 30
	maxSharedStrings = 256 << 20
	// The styles and the list of sheets are kept in memory.
	maxInMemory = 32 << 20
	// maxSheetRowBytes is the most XML that a row may take, and the most text.
	maxSheetRowBytes = 4 << 20
	// maxToken is the most XML of one tag, or of the text between two.
	maxToken = 1 << 20
	// maxCellBytes has room for the 32,767 characters that a spreadsheet allows.
	maxCellBytes = 128 << 10
	maxDepth     = 1000
	maxSheets    = 500
	// maxStyles has room for the two lists of 65,490 that a spreadsheet allows.
	maxStyles = 150_000
	// maxDirectory is the size of the archive's own list, enough for some 20,000 parts.
	maxDirectory = 2 << 20

	// Most lists pack 5 to 30 times. A part that packs better than densePacking is a list with long
	// repeated values, or filler that wastes a reader's time. Only a list keeps yielding rows.
	densePacking = 100
	// Of such parts, denseSlack bytes are read, and denseBytesPerRow more for each row that shows.
	denseSlack, denseBytesPerRow = 8 << 20, 64 << 10

	// A spreadsheet allows some 250 number formats, of 255 characters each.
	maxFormats, maxFormatBytes = 1000, 1024
)

var (
	errTooLarge = models.Refuse(models.CodeTooLarge,
		"Unpacked, a workbook may take %d GB, of which %d MB of distinct texts and %d MB of styles, a row %d MB and a cell %d KB. This one takes more: save the sheet as CSV.",
		maxUnpacked>>30, maxSharedStrings>>20, maxInMemory>>20, maxSheetRowBytes>>20, maxCellBytes>>10)
	errFiller = models.Refuse(models.CodeTooLarge,
		"Unpacked, the workbook takes over %d times its own size, and little of that is rows of a list. Save the sheet as CSV.", densePacking)
	errManySheets = models.Refuse(models.CodeTooLarge, "The workbook has more than %d sheets, which is the limit. Save the one with the list as CSV.", maxSheets)
	errManyStyles = models.Refuse(models.CodeTooLarge, "The workbook has more than %d styles or links, which is the limit. Save the sheet as CSV.", i18n.Count(maxStyles))
	errManyParts  = models.Refuse(models.CodeTooLarge, "The workbook's list of its parts is longer than the limit of %d MB. Save the sheet as CSV.", maxDirectory>>20)
)

// unpacking adds up the parts that will be read, by the sizes that the archive states. The zip reader holds each to its own.
type unpacking struct {
	fileSize uint64
	total    uint64
	packed   uint64
	// dense are the parts that pack better than densePacking, and denseLeft is how much more of them may be read.
	dense     map[*zip.File]bool
	denseLeft int64
}

func newUnpacking(fileSize int64) unpacking {
	return unpacking{fileSize: uint64(max(fileSize, 0)), dense: map[*zip.File]bool{}, denseLeft: denseSlack}
}

func (u *unpacking) add(part *zip.File) error {
	size := min(part.UncompressedSize64, maxUnpacked+1)
	// Parts can claim more than the file has, or share their bytes.
	packed := min(part.CompressedSize64, u.fileSize-u.packed)
	u.total, u.packed = u.total+size, u.packed+packed
	if u.total > maxUnpacked {
		return errTooLarge
	}
	if size > packed*densePacking {
		u.dense[part] = true
	}
	return nil
}

func (u *unpacking) open(part *zip.File) (io.Reader, error) {
	content, err := part.Open()
	if err != nil || !u.dense[part] {
		return content, err
	}
	return densePart{content, &u.denseLeft}, nil
}

func (u *unpacking) noteRow() { u.denseLeft += denseBytesPerRow }

type densePart struct {
	content io.Reader
	left    *int64
}

func (p densePart) Read(into []byte) (int, error) {
	if *p.left <= 0 {
		return 0, errFiller
	}
	n, err := p.content.Read(into)
	*p.left -= int64(n)
	return n, err
}

// keptElements limits the elements of a part that decoding keeps in memory.
type keptElements struct {
	tokens         *tokens
	sheets, others int
}

func (k *keptElements) Token() (xml.Token, error) {
	token, err := k.tokens.next()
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
