package content

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Values are what one recipient's copy is filled in with. All are plain text.
type Values struct {
	FirstName, LastName, Username string
	Attributes                    map[string]string
	// Row has the recipient's cells in the broadcast's sheet, by column.
	Row map[string]string
	// NoticeNumber is absent when it is zero.
	NoticeNumber int64
	// NoticeDate is shown as 2006-01-02 in its own zone, and absent when zero.
	NoticeDate time.Time
	// Stored is what the copy was filled with before. It takes precedence over all of the above.
	Stored StoredValues
	// UnsubscribeURL is the unsubscribe button's address, or else UnsubscribeData
	// its callback data, up to 64 bytes. With neither, the button is left out.
	UnsubscribeURL, UnsubscribeData string
	// Signer is zero for a message that is not sent. Its answer buttons then count for nobody.
	Signer AnswerSigner
}

func (v Values) unsubscribe() Button { return Button{URL: v.UnsubscribeURL, Data: v.UnsubscribeData} }

// source is where a placeholder's value comes from.
type source struct {
	value func(Values) string
	// bound is the most code points that the value ever adds to a message. For a cell it is the least.
	bound int
}

// BuiltIn is a placeholder that is no custom attribute.
type BuiltIn struct {
	Name  string
	Label i18n.Text
	// Personal says that the value is the subscriber's, who may have none. Name is then their column as well.
	Personal bool
	source   source
}

var builtIns = []BuiltIn{
	{"first_name", i18n.T("First name"), true, source{func(v Values) string { return v.FirstName }, maxNameLength}},
	{"last_name", i18n.T("Last name"), true, source{func(v Values) string { return v.LastName }, maxNameLength}},
	{"username", i18n.T("Username"), true, source{func(v Values) string { return v.Username }, maxUsernameLength}},
	{"notice_number", i18n.T("Notice number"), false, source{Values.noticeNumber, len("9223372036854775807")}},
	{"notice_date", i18n.T("Notice date"), false, source{Values.noticeDate, len(time.DateOnly)}},
}

// BuiltIns lists the built-in placeholders in the order in which they are offered.
func BuiltIns() []BuiltIn { return slices.Clone(builtIns) }

func builtInNames() []string {
	names := make([]string, len(builtIns))
	for i, b := range builtIns {
		names[i] = b.Name
	}
	return names
}

func (v Values) noticeNumber() string {
	if v.NoticeNumber == 0 {
		return ""
	}
	return strconv.FormatInt(v.NoticeNumber, 10)
}

func (v Values) noticeDate() string {
	if v.NoticeDate.IsZero() {
		return ""
	}
	return v.NoticeDate.Format(time.DateOnly)
}

// bind gives the placeholder the source that its name stands for, and reports whether there is one.
func (ph *placeholder) bind() bool {
	if attribute, ok := strings.CutPrefix(ph.name, models.AttributePrefix); ok {
		value := func(v Values) string { return v.Attributes[attribute] }
		ph.source, ph.personal = source{value, maxAttributeValueLength}, true
		return models.IsAttributeName(attribute)
	}
	if column, ok := ColumnOf(ph.name); ok {
		ph.source, ph.personal, ph.column = source{func(v Values) string { return v.Row[column] }, 1}, true, column
		return models.IsAttributeName(column)
	}
	for _, b := range builtIns {
		if b.Name == ph.name {
			ph.source, ph.personal = b.source, b.Personal
			return true
		}
	}
	return false
}
