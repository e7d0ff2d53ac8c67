package subscriber

import (
	"strconv"
	"strings"
)

// field is one thing about a chat that an import or a script can set. Its text is stored.
type field string

const (
	fieldFirstName  field = "first_name"
	fieldLastName   field = "last_name"
	fieldUsername   field = "username"
	fieldLanguage   field = "language"
	fieldTimezone   field = "timezone"
	fieldQuietHours field = "quiet_hours"
	fieldSource     field = "source"
	fieldLastSource field = "last_source"
	// fieldTags is a whole list of tags, which speaks of every tag.
	fieldTags field = "tags"
	// fieldLeft is a file's word that the person left, blocked the bot or cannot be reached.
	fieldLeft field = "left"

	attributePrefix = "attr."
	tagPrefix       = "tag."
)

func fieldAttribute(name string) field { return field(attributePrefix + name) }

// fieldTag is one tag, whose value is its name if the chat has it.
func fieldTag(tag string) field { return field(tagPrefix + tag) }

func (f field) tag() (tag string, ok bool) { return strings.CutPrefix(string(f), tagPrefix) }

// fieldConsentDate is the date of a chat's consent to a topic.
func fieldConsentDate(topicID int64) field {
	return field("date of topic " + strconv.FormatInt(topicID, 10))
}

// fieldTopic is that a chat has a topic or, if not has, that it lacks it.
func fieldTopic(topicID int64, has bool) field {
	if has {
		return field("topic " + strconv.FormatInt(topicID, 10))
	}
	return field("without topic " + strconv.FormatInt(topicID, 10))
}

// column is a detail other than an attribute.
type column struct {
	field  field
	detail Detail
	value  *string
	// subject is the choice by which a person sets it.
	subject subject
}

func (r *row) columns() [8]column {
	return [...]column{
		{fieldFirstName, DetailFirstName, &r.FirstName, subjectProfile},
		{fieldLastName, DetailLastName, &r.LastName, subjectProfile},
		{fieldUsername, DetailUsername, &r.Username, subjectProfile},
		{fieldLanguage, DetailLanguage, &r.Language, subjectLanguage},
		{fieldTimezone, DetailTimezone, &r.Timezone, subjectTimezone},
		{fieldQuietHours, DetailQuietHours, &r.QuietHours, subjectQuietHours},
		// No file clears these.
		{fieldSource, 0, &r.Source, subjectSource},
		{fieldLastSource, 0, &r.LastSource, subjectLastSource},
	}
}

// detail returns the value of a column, a tag or an attribute, and whether it was chosen, which no import overrules.
func (r *row) detail(f field) (value string, chosen bool) {
	for _, c := range r.columns() {
		if c.field == f {
			return *c.value, r.Choices.has(c.subject)
		}
	}
	if tag, ok := f.tag(); ok {
		if !r.Tags.Has(tag) {
			tag = ""
		}
		return tag, false
	}
	return r.Attributes[strings.TrimPrefix(string(f), attributePrefix)], false
}

// setDetail reports false if the chat has no room for another attribute or tag.
func (r *row) setDetail(f field, value string) bool {
	for _, c := range r.columns() {
		if c.field == f {
			*c.value = value
			return true
		}
	}
	if tag, ok := f.tag(); ok {
		fits := true
		if r.Tags = r.Tags.Without(Tags{tag}); value != "" {
			r.Tags, fits = r.Tags.With(Tags{tag})
		}
		return fits
	}
	name := strings.TrimPrefix(string(f), attributePrefix)
	if r.Attributes.merge(Attributes{name: value}) != nil {
		delete(r.Attributes, name)
		return false
	}
	return true
}
