package sheet

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/blob"
)

// Workbook reads an xlsx file where it is stored. excelize's reader would
// unpack people's details into temporary files that outlive a crash, and it tells
// neither a cell's type nor its format, so it only draws the numbers.
type Workbook struct {
	exact bool
	parts map[string]*zip.File
	// names are those of the sheets that are not hidden, and sheets has the part of each.
	names     []string
	sheets    map[string]string
	texts     sharedStrings
	formats   *formats
	unpacking unpacking
}

// OpenWorkbook reads the list of sheets, and their styles. exact is as for a TextFile.
func OpenWorkbook(file *io.SectionReader, exact bool) (*Workbook, error) {
	archive, err := openArchive(file)
	if err != nil {
		return nil, damaged(err)
	}
	w := &Workbook{exact: exact, parts: map[string]*zip.File{}, sheets: map[string]string{}}
	w.unpacking = newUnpacking(file.Size())
	for _, part := range archive.File {
		w.parts[partKey(part.Name)] = part
	}
	if err := w.load(); err != nil {
		return nil, damaged(err)
	}
	return w, nil
}

func (w *Workbook) load() error {
	top, err := w.linksOf("")
	if err != nil {
		return err
	}
	main := top.ofType("officeDocument")
	var book struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decode(main, &book); err != nil {
		return err
	}
	linked, err := w.linksOf(main)
	if err != nil {
		return err
	}
	for _, sheet := range book.Sheets {
		if sheet.State == "" || sheet.State == "visible" {
			w.names = append(w.names, sheet.Name)
			w.sheets[sheet.Name] = linked.find(func(l link) bool { return l.ID == sheet.Link })
			if err := w.admit(w.sheets[sheet.Name], maxUnpacked); err != nil {
				return err
			}
		}
	}
	var styles styleSheet
	if name := linked.ofType("styles"); w.parts[name] != nil {
		if err := w.decode(name, &styles); err != nil {
			return err
		}
	}
	w.formats = newFormats(styles, book.Properties.Date1904)
	if name := cmp.Or(linked.ofType("sharedStrings"), "xl/sharedstrings.xml"); w.parts[name] != nil {
		if err := w.admit(name, maxSharedStrings); err != nil {
			return err
		}
		part, err := w.open(name)
		if err != nil {
			return err
		}
		w.texts.unread = newTokens(part)
	}
	return nil
}

// Sheets names the sheets that are not hidden.
func (w *Workbook) Sheets() []string { return w.names }

// Read starts at the top of a sheet.
func (w *Workbook) Read(sheet string) (Reader, error) {
	part, err := w.open(w.sheets[sheet])
	if err != nil {
		return nil, damaged(err)
	}
	return &sheetReader{book: w, name: sheet, tokens: newTokens(part)}, nil
}

// admit checks the size of a part that will be read. One that is missing is left to open.
func (w *Workbook) admit(name string, limit uint64) error {
	switch part := w.parts[name]; {
	case part == nil:
		return nil
	case part.UncompressedSize64 > limit:
		return errTooLarge
	default:
		return w.unpacking.add(part)
	}
}

// open returns a part of the archive. It holds only memory, and needs no closing.
func (w *Workbook) open(name string) (io.Reader, error) {
	part := w.parts[name]
	if part == nil {
		return nil, errors.New("a part is missing")
	}
	return w.unpacking.open(part)
}

func (w *Workbook) decode(name string, into any) error {
	if err := w.admit(name, maxInMemory); err != nil {
		return err
	}
	part, err := w.open(name)
	if err != nil {
		return err
	}
	return xml.NewTokenDecoder(&keptElements{tokens: newTokens(part)}).Decode(into)
}

func newDecoder(part io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(part)
	decoder.CharsetReader = charset.NewReaderLabel
	return decoder
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// link is how one part refers to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

type links []link

// linksOf returns a part's links, or for no name those of the archive.
func (w *Workbook) linksOf(name string) (links, error) {
	var found struct {
		Links links `xml:"Relationship"`
	}
	folder, file := path.Split(name)
	err := w.decode(folder+"_rels/"+file+".rels", &found)
	for i, l := range found.Links {
		if !path.IsAbs(l.Target) {
			l.Target = path.Join(folder, l.Target)
		}
		found.Links[i].Target = partKey(l.Target)
	}
	return found.Links, err
}

func (ls links) find(wanted func(link) bool) string {
	if i := slices.IndexFunc(ls, wanted); i >= 0 {
		return ls[i].Target
	}
	return ""
}

func (ls links) ofType(kind string) string {
	return ls.find(func(l link) bool { return path.Base(l.Type) == kind })
}

// notDamage reports whether err is a refusal already, or the database's failure.
func notDamage(err error) bool {
	_, unread := errors.AsType[*blob.ReadError](err)
	return unread || models.CodeOf(err) != ""
}

func damaged(err error) error {
	if notDamage(err) {
		return err
	}
	return models.Invalid("file", "This is not a whole xlsx workbook: it is damaged, or another kind of archive. Save it again as .xlsx or CSV.")
}
