package content

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models/i18n"
)

// A name or an attribute has a small bound, so a message that is saved fits them all. A cell of a
// sheet has none that a caption could afford, so each row is checked against the message by itself.

// RowPrefix marks a placeholder as a cell of the recipient's row in the broadcast's sheet: "row.promo_code".
const RowPrefix = "row."

// PlainAddressPattern is a regular expression, for Go and PostgreSQL alike, that only good
// addresses match. It spares most rows of a sheet the full check.
const PlainAddressPattern = `^(https?://[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+(:[1-9][0-9]{0,3})?|tg://[a-z_]+)([/?#][!-~` + commonScripts + `]*)?$`

// commonScripts are ranges without a space or an unseen character: Latin to Hebrew, Arabic, those of South Asia, and those of East Asia.
const commonScripts = "\u00c0-\u05ff\u0620-\u06dc\u0900-\u0fff\u3041-\ud7a3"

// addressStandIn is the link of a preview or a check that has no cell for it.
const addressStandIn = "https://example.com/"

// Columns names the columns of a sheet that any variant shows.
func (t *Template) Columns() []string {
	return t.columns(func(*placeholder) bool { return true })
}

// AddressColumns names the Columns whose cells are whole addresses.
func (t *Template) AddressColumns() []string { return t.columns((*placeholder).isAddress) }

func (t *Template) columns(wanted func(*placeholder) bool) []string {
	var names []string
	for _, v := range t.variants {
		for _, ph := range v.cells {
			if wanted(ph) {
				names = append(names, ph.column)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// LinksMoreThan reports whether, in some language, t takes a column for an address and other does not.
func (t *Template) LinksMoreThan(other *Template) bool {
	for _, language := range t.languagesWith(other) {
		for _, ph := range t.variant(language).cells {
			same := func(theirs *placeholder) bool { return theirs.isAddress() && theirs.column == ph.column }
			if ph.isAddress() && !slices.ContainsFunc(other.variant(language).cells, same) {
				return true
			}
		}
	}
	return false
}

// Misfit is why a row's cells cannot go into a message. Cells are never cut.
type Misfit struct {
	Kind MisfitKind
	// Column is the one at fault. If only the message as a whole is too long, it is that of the longest cell.
	Column string
}

// Words say what is wrong with the row.
func (m Misfit) Words() i18n.Text {
	if m.Kind == MisfitNoAddress {
		return i18n.T("This row's value for {{%s}} is no address such as https://example.com/.", RowPrefix+m.Column)
	}
	return i18n.Sentences(i18n.T("This row's value for {{%s}} is too long.", RowPrefix+m.Column), CellLimits())
}

// CellLimits says when a cell is too long.
func CellLimits() i18n.Text {
	return i18n.T("A value can have %d characters, or %d on a button, and the whole message must fit too.", i18n.Count(MaxCellLength), maxButtonLabelLength)
}

// MisfitKind tells what is wrong with a cell.
type MisfitKind string

// The kinds of misfit.
const (
	MisfitTooLong   MisfitKind = "too_long"
	MisfitNoAddress MisfitKind = "no_address"
)

// Misfit checks a recipient's cells against the variant for a language. Names and attributes
// count at their longest, so the answer before the launch still holds when the copy is sent.
func (t *Template) Misfit(language string, values Values) (misfit Misfit, found bool) {
	return t.misfit(t.variant(language), values)
}

func (t *Template) misfit(v compiledVariant, values Values) (Misfit, bool) {
	if len(v.cells) == 0 {
		return Misfit{}, false
	}
	longest, most := v.cells[0], 0
	for _, ph := range v.cells {
		length, shown := utf8.RuneCountInString(ph.value(values)), ph.shown(values)
		switch {
		case length > ph.cellLimit():
			return Misfit{MisfitTooLong, ph.column}, true
		case ph.isAddress() && shown != "" && !isGoodAddress(cleanAddress(shown)):
			return Misfit{MisfitNoAddress, ph.column}, true
		case length > most:
			longest, most = ph, length
		}
	}
	if t.fits(v, values.fill) {
		return Misfit{}, false
	}
	return Misfit{MisfitTooLong, longest.column}, true
}

func isGoodAddress(address string) bool {
	return isAddress(address) && addressFlaw(address, address).IsZero()
}

// Room is the length up to which no cell can be too long, given the longest cell of each
// column. So only rows with a longer one need Misfit. allFit says that there are none.
func (t *Template) Room(longest map[string]int) (room int, allFit bool) {
	overflows := func(room int) bool {
		length := func(ph *placeholder) int { return min(room, longest[ph.column]) }
		for _, v := range t.variants {
			if len(v.cells) == 0 {
				continue
			}
			if slices.ContainsFunc(v.cells, func(ph *placeholder) bool { return length(ph) > ph.cellLimit() }) ||
				!t.fits(v, func(ph *placeholder) string { return ph.worstTextOf(length(ph)) }) {
				return true
			}
		}
		return false
	}
	if !overflows(MaxCellLength + 1) {
		return MaxCellLength, true
	}
	return max(sort.Search(MaxCellLength+1, overflows)-1, 0), false
}

// fits reports whether Telegram takes a variant with the given cells, whatever its other values are.
func (t *Template) fits(v compiledVariant, cell filler) bool {
	fill := func(ph *placeholder) string {
		if ph.column != "" {
			return cell(ph)
		}
		return ph.worstText()
	}
	return t.checkLongest("", v, fill, Document.Length) == nil
}

func (ph *placeholder) cellLimit() int {
	if ph.escaping == asLabel {
		return maxButtonLabelLength
	}
	return MaxCellLength
}

// isAddress reports whether the placeholder is all of a link's address.
func (ph *placeholder) isAddress() bool { return ph.escaping == asAddress || ph.escaping == asHref }

// ColumnOf gives the column that a placeholder such as "row.code" names.
func ColumnOf(placeholder string) (column string, isCell bool) {
	return strings.CutPrefix(placeholder, RowPrefix)
}

// IsCell reports whether a sheet fills a placeholder.
func IsCell(placeholder string) bool { return strings.HasPrefix(placeholder, RowPrefix) }
