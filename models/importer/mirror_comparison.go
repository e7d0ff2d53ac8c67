package importer

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/importer/internal/sheet"
)

// comparison holds a mirror's file against its topic. It is only in memory: another process reads the file again.
type comparison struct {
	// rows is nil once the file is read.
	rows *rowCursor
	// listed are the topic's subscribers whom the file has, and leaving those of whom it says that they left.
	listed, leaving idSet
	good, rejected  int64
	// lostAt is the first line whose chat id is damaged beyond telling whose it was.
	lostAt int64
	// cutOff says that the file ends in the middle of a row.
	cutOff bool

	// The topic has been read up to a subscriber or, once walked is set, to its end.
	upTo      int64
	walked    bool
	removable int64
	// missing are those of the removable whom the file lacks, in order.
	missing []int64
}

func (c *comparison) takeChunk(tx *gorm.DB, imp Import, ch chunk) error {
	var listed, leaving []int64
	for _, e := range ch.entries {
		if !e.elsewhere {
			listed = append(listed, e.chatID)
		}
		if e.listing.leaves() {
			leaving = append(leaving, e.chatID)
		}
	}
	c.good += int64(len(ch.entries)) + ch.erased
	// A row that is hidden or rejected is still there, so whoever it may stand for stays.
	for _, r := range ch.remarks {
		listed = append(append(listed, r.chatsNamed()...), mendedIDs(r.Value)...)
		if r.Kind == RowRejected {
			c.rejected++
		}
		if r.Kind == RowRejected && isLostID(r.Value) {
			c.lostAt = cmp.Or(c.lostAt, r.Line)
		}
	}
	if ch.end > ch.start {
		c.cutOff = ch.endsShort
	}
	if ch.last {
		c.cutOff, c.rows = c.cutOff && !c.rows.file.endsWithLineBreak(), nil
	}
	ids, err := imp.mirror().Subscribers(tx, listed)
	if err != nil {
		return err
	}
	c.listed.add(ids)
	ids, err = imp.mirror().Subscribers(tx, leaving)
	c.leaving.add(ids)
	return err
}

func (c *comparison) findMissing(tx *gorm.DB, imp Import) error {
	page, err := imp.mirror().Page(tx, c.upTo, topicPageRows)
	c.removable += int64(len(page.Removable))
	c.missing = append(c.missing, slices.DeleteFunc(page.Removable, c.listed.has)...)
	c.upTo, c.walked = page.Last, page.Last == 0
	return err
}

// mendedIDs are the chats that a cell such as "5 100 000 011" may mean.
func mendedIDs(cell string) []int64 {
	id, err := strconv.ParseInt(strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return !unicode.IsDigit(r) }), ""), 10, 64)
	if err != nil {
		return nil
	}
	return []int64{id, -id}
}

// isLostID knows what a spreadsheet or a narrow column leaves of an id that was good.
func isLostID(cell string) bool {
	id, _ := strconv.ParseInt(cell, 10, 64) // Any other cell gives zero.
	return models.HasExponent(cell) || cell == sheet.Uncalculated || isClamped(id)
}

// isClamped knows what a 32-bit column stores for a number that does not fit.
func isClamped(id int64) bool {
	return id == math.MaxInt32 || id == math.MinInt32 || id == math.MaxUint32
}

// isShort reports whether a row of text stops before its last column, or inside a cell.
func (l Layout) isShort(row sheet.Row) bool {
	switch row.Problem.Kind {
	case sheet.QuoteNeverClosed, sheet.ItemBroken:
		return true
	default:
		return l.Format == FormatText && !row.Erased && row.Width < len(l.Columns)
	}
}

// endsWithLineBreak is false for a file that an erasure has rewritten, which no longer tells.
func (f importFile) endsWithLineBreak() bool {
	// UTF-16 takes two bytes for it.
	end := make([]byte, 2)
	n, _ := f.ReadAt(end, max(0, f.Size()-2)) // If it cannot be read, the file counts as cut off.
	return !f.rewritten && strings.ContainsAny(string(end[:n]), "\r\n")
}

// idSet has a bit for each subscriber. Their ids lie close together, so a million take under a megabyte.
type idSet map[int64]uint64

func (s idSet) add(ids []int64) {
	for _, id := range ids {
		s[id/64] |= 1 << (id % 64)
	}
}

func (s idSet) has(id int64) bool { return s[id/64]&(1<<(id%64)) != 0 }

func (s idSet) size() (n int64) {
	for _, word := range s {
		n += int64(bits.OnesCount64(word))
	}
	return n
}
