package subscriber

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"example.com/sluice/models"
)

// The limits of a subscriber's tags.
const (
	MaxTags      = 100
	MaxTagLength = 64
)

// Tags are in the form that ParseTag gives, each once, in the order of their bytes.
// They are never changed in place, so rows can share them.
type Tags []string

// ParseTag gives a tag its one form, so that what looks alike is alike: lower case, Unicode's NFKC, and single spaces.
func ParseTag(field, typed string) (string, error) {
	if !utf8.ValidString(typed) {
		return "", models.Invalid(field, "A tag holds bytes that are not text.")
	}
	tag := strings.Join(strings.Fields(lowerTag(typed)), " ")
	// A tag is cut before it becomes an argument, since an import stores those whole.
	switch length := utf8.RuneCountInString(tag); {
	case tag == "":
		return "", models.Invalid(field, "A tag cannot be empty.")
	case strings.ContainsFunc(tag, unicode.IsControl):
		return "", models.Invalid(field, "A tag holds bytes that are not text.")
	case strings.Contains(tag, ","):
		return "", models.Invalid(field, "A tag cannot hold a comma, since commas part tags, and %q does.", fmt.Sprintf("%.80s", tag))
	case length > MaxTagLength:
		return "", models.Invalid(field, "The tag %q has %d characters; the limit is %d.", fmt.Sprintf("%.80s", tag), length, MaxTagLength)
	}
	return tag, nil
}

// unseen drops the marks that come along with pasted text. The joiners stay: Persian and emoji are spelled with them.
var unseen = strings.NewReplacer("\u00ad", "", "\u200b", "", "\u200e", "", "\u200f", "", "\u2060", "", "\ufeff", "",
	"\u202a", "", "\u202b", "", "\u202c", "", "\u202d", "", "\u202e", "", "\u2066", "", "\u2067", "", "\u2068", "", "\u2069", "")

func lowerTag(typed string) string {
	if !strings.ContainsFunc(typed, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(typed)
	}
	// Unicode would lower the Turkish İ to an i with a second dot.
	plain := strings.ReplaceAll(norm.NFKC.String(unseen.Replace(typed)), "İ", "i")
	return norm.NFKC.String(cases.Lower(language.Und).String(plain))
}

// ParseTags reads a list of at most MaxTags different tags. It never returns nil without an error.
func ParseTags(field string, typed []string) (Tags, error) {
	tags := make(Tags, len(typed))
	for i := range typed {
		var err error
		if tags[i], err = ParseTag(field, typed[i]); err != nil {
			return nil, err
		}
	}
	slices.Sort(tags)
	if tags = slices.Compact(tags); len(tags) > MaxTags {
		return nil, models.Invalid(field, "There are %d tags; the limit is %d.", len(tags), MaxTags)
	}
	return tags, nil
}

// SplitTags is ParseTags for TypedTags.
func SplitTags(field, typed string) (Tags, error) { return ParseTags(field, TypedTags(typed)) }

// TypedTags parts a form's field or a file's cell at its commas. Empty parts say nothing, and the others have yet to be parsed.
func TypedTags(typed string) []string {
	if utf8.ValidString(typed) {
		// This makes plain commas of the Chinese ones.
		typed = lowerTag(typed)
	}
	return slices.DeleteFunc(strings.Split(typed, ","), func(part string) bool { return strings.TrimSpace(part) == "" })
}

// String parts the tags as SplitTags reads them.
func (t Tags) String() string { return strings.Join(t, ", ") }

// Has reports whether a tag is among these.
func (t Tags) Has(tag string) bool {
	_, found := slices.BinarySearch(t, tag)
	return found
}

// With adds as many of the others as a chat has room for, and reports whether that was all.
func (t Tags) With(others Tags) (tags Tags, fits bool) {
	missing := others.Without(t)
	room := max(0, min(len(missing), MaxTags-len(t)))
	tags = slices.Concat(t, missing[:room])
	slices.Sort(tags)
	return tags, room == len(missing)
}

// Without returns those of the tags that are not among the others.
func (t Tags) Without(others Tags) Tags { return slices.DeleteFunc(slices.Clone(t), others.Has) }

// AddTags adds those that the chat has room for, and reports whether that was all.
// It is no error, so that a full chat cannot fail a person's /start or tap. Someone who stays erased gains none.
func (e *Editor) AddTags(tags Tags) (fits bool) {
	e.nameTags(tags)
	e.row.Tags, fits = e.row.Tags.With(tags)
	return fits
}

// RemoveTags takes tags away.
func (e *Editor) RemoveTags(tags Tags) {
	e.nameTags(tags)
	e.row.Tags = e.row.Tags.Without(tags)
}

func (e *Editor) nameTags(tags Tags) {
	for _, tag := range tags {
		e.named = append(e.named, fieldTag(tag))
		delete(e.row.Choices, subjectLent(tag))
	}
}

// SetAttribute takes a name and a value that have been checked, and removes the attribute if the value is empty.
// It reports false, and changes nothing, if the chat has no room for another.
func (e *Editor) SetAttribute(name, value string) (fits bool) {
	e.named = append(e.named, fieldAttribute(name))
	return e.row.setDetail(fieldAttribute(name), value)
}
