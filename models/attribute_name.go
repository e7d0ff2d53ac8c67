package models

import (
	"regexp"
	"unicode/utf8"
)

// MaxAttributeName is the length of the longest attribute name, in code points.
const MaxAttributeName = 64

// With the length in it, this expression would take megabytes of memory.
var attributeLetters = regexp.MustCompile(`^[\pL\pM\pN_-]+$`)

// IsAttributeName reports whether a subscriber's attribute, and so a placeholder, may have this name.
func IsAttributeName(name string) bool {
	return utf8.RuneCountInString(name) <= MaxAttributeName && attributeLetters.MatchString(name)
}
