package models

import (
	"strconv"
	"strings"
)

// DefuseFormula puts an apostrophe before a CSV cell that a spreadsheet could take
// for a formula. A group's chat id starts with a minus too, and stays a number.
func DefuseFormula(cell string) string {
	if number, err := strconv.ParseInt(cell, 10, 64); likeFormula(cell) && (err != nil || number >= 0) {
		return "'" + cell
	}
	return cell
}

// RestoreFormula undoes DefuseFormula.
func RestoreFormula(cell string) string {
	if rest, marked := strings.CutPrefix(cell, "'"); marked && likeFormula(rest) {
		return rest
	}
	return cell
}

// likeFormula looks past apostrophes, so that a cell's own gets one more and is not lost.
func likeFormula(cell string) bool {
	return strings.IndexAny(strings.TrimSpace(strings.TrimLeft(cell, "'")), "=+-@＝＋－＠") == 0
}
