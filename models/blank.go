package models

import (
	"fmt"
	"strings"
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// invisible holds spaces, the fillers that people use to give themselves an invisible
// name, and marks, which are nothing without a letter. Telegram deletes some of those.
var invisible = []*unicode.RangeTable{
	unicode.White_Space, unicode.Cc, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Mn, unicode.Me,
	{R16: []unicode.Range16{{Lo: '\u2800', Hi: '\u2800', Stride: 1}, {Lo: '\ufffc', Hi: '\ufffc', Stride: 1}}},
}

// Blank tells whether text shows nothing.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.In(r, invisible...) })
}

// Shows is true in SQL if a text is neither NULL nor Blank.
func Shows(text clause.Expr) clause.Expr {
	// Most texts begin with a printable ASCII character, which spares them the slower regular expression.
	return gorm.Expr(`COALESCE(ascii(?) <@ int4range(33, 127) OR ? ~ ?, false)`, text, text, visible)
}

// visible is a regular expression for PostgreSQL that matches a text unless it is Blank.
var visible = visiblePattern()

func visiblePattern() string {
	var class strings.Builder
	add := func(lo, hi, stride uint32) {
		if stride == 1 {
			fmt.Fprintf(&class, `\U%08x-\U%08x`, lo, hi)
			return
		}
		for r := lo; r <= hi; r += stride {
			fmt.Fprintf(&class, `\U%08x`, r)
		}
	}
	for _, table := range invisible {
		for _, r := range table.R16 {
			add(uint32(r.Lo), uint32(r.Hi), uint32(r.Stride))
		}
		for _, r := range table.R32 {
			add(r.Lo, r.Hi, r.Stride)
		}
	}
	return "[^" + class.String() + "]"
}
