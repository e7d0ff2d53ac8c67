package models

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// An attribute's name is stored as it was given, and a placeholder must spell it
// in the same case. Only audience rules take names that differ in case for one.

// MaxAttributeName is the length of the longest attribute name, in code points.
const MaxAttributeName = 64

// AttributePrefix marks a name as an attribute's, in a placeholder and in a file's heading: "attr.plan".
const AttributePrefix = "attr."

// attributeLetters make up the words of a name.
const attributeLetters = `\pL\pM\pN`

// AttributeNamePattern is a regular expression for a name of any length.
// With the length in it, it would take megabytes of memory.
const AttributeNamePattern = `[` + attributeLetters + `_-]+`

var (
	attributeName = regexp.MustCompile(`^` + AttributeNamePattern + `$`)
	attributeWord = regexp.MustCompile(`[` + attributeLetters + `]+`)
)

// IsAttributeName reports whether a subscriber's attribute, and so a placeholder, may have this name.
func IsAttributeName(name string) bool {
	return utf8.RuneCountInString(name) <= MaxAttributeName && attributeName.MatchString(name)
}

// CheckAttributeName refuses, as CodeInvalid on field, a name that no attribute can have.
func CheckAttributeName(field, name string) error {
	if !IsAttributeName(name) {
		// The name is cut before it becomes an argument, since an import stores those whole.
		start := fmt.Sprintf("%.80s", name)
		return Invalid(field, "An attribute's name is 1 to %d letters, digits, _ or -, and %q is not.", MaxAttributeName, start)
	}
	return nil
}

// TypedAttributeName is the name that a person means by "Promo code". It changes
// only spaces, so that every stored name can be typed, and has yet to be checked.
func TypedAttributeName(typed string) string { return strings.Join(strings.Fields(typed), "_") }

// NameFromHeading makes a name of a column's heading: " Sign-up Date " is
// "sign_up_date". It is empty if the heading has no letter or digit.
func NameFromHeading(heading string) string {
	return Storable(strings.Join(attributeWord.FindAllString(strings.ToLower(heading), -1), "_"), MaxAttributeName)
}
