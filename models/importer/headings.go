package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models"
)

// Headings of the chat id, from the surest down. A lone "id" is often a table's own key.
var (
	chatHeadings     = []string{"chatid", "telegramchatid", "tgchatid", "idchat", "idчата", "чатid", "チャットid", "聊天id"}
	telegramHeadings = []string{"telegramid", "tgid", "telegramuserid", "tguserid", "idtelegram"}
	looseHeadings    = []string{"userid", "uid", "chat", "idпользователя", "ユーザーid", "用户id"}
)

var detailHeadings = map[Field][]string{
	FieldFirstName:  {"firstname", "givenname", "fname", "first", "name", "fullname", "имя", "名前", "名", "名字", "姓名"},
	FieldLastName:   {"lastname", "surname", "familyname", "lname", "last", "фамилия", "姓"},
	FieldUsername:   {"username", "telegramusername", "tgusername", "handle", "имяпользователя", "ユーザー名", "用户名"},
	FieldLanguage:   {"language", "languagecode", "lang", "langcode", "locale", "язык", "言語", "语言"},
	FieldTimezone:   {"timezone", "tz", "часовойпояс", "タイムゾーン", "时区"},
	FieldQuietHours: {"quiethours"},
}

// ownDetail is a key of the person's own object in JSON, as in "user.first_name". Its "id" keeps the path.
var ownDetail = regexp.MustCompile(`^(?:user|chat|from|profile)\.(\w{3,})$`)

func headingKey(heading string) string {
	return strings.ReplaceAll(models.NameFromHeading(ownDetail.ReplaceAllString(heading, "$1")), "_", "")
}

// headed returns the columns whose heading is one of keys.
func headed(headings []string, keys ...string) (found []int) {
	for i, heading := range headings {
		if slices.Contains(keys, headingKey(heading)) {
			found = append(found, i)
		}
	}
	return found
}

// chatIDColumns returns the columns that are headed as chat ids, likeliest first.
func chatIDColumns(headings []string) []int {
	if sure := headed(headings, chatHeadings...); len(sure) > 0 {
		return sure
	}
	telegram, loose := headed(headings, telegramHeadings...), headed(headings, looseHeadings...)
	if len(telegram) > 0 {
		return append(telegram, loose...)
	}
	return append(loose, headed(headings, "id")...)
}

func knownHeadings(cells []string) int {
	known := len(chatIDColumns(cells))
	for _, keys := range detailHeadings {
		known += len(headed(cells, keys...))
	}
	return known
}

// namedAttribute knows a heading that can only be an attribute, as "attr.status" is.
func namedAttribute(heading string) (name string, ok bool) {
	for _, prefix := range []string{models.AttributePrefix, "attributes."} {
		if name, ok := strings.CutPrefix(heading, prefix); ok && models.IsAttributeName(name) {
			return name, true
		}
	}
	return "", false
}

// describeColumns gives each column the field that its heading names. The chat id is left to its values.
func (l *Layout) describeColumns(headings []string, width int) {
	l.Columns, l.Export = make([]Column, width), isExport(headings)
	taken := map[string]bool{}
	for i := range l.Columns {
		column := Column{Field: FieldAttribute, Samples: []string{}}
		if headings != nil {
			column = l.headedColumn(headings, i)
		}
		_, named := namedAttribute(column.Heading)
		if column.Attribute == "" || taken[column.Attribute] && !named {
			column.Attribute = "column_" + strconv.Itoa(i+1)
		}
		taken[column.Attribute] = taken[column.Attribute] || column.Field != FieldIgnore
		l.Columns[i] = column
	}
	for field, keys := range detailHeadings {
		for _, key := range keys {
			if found := headed(headings, key); len(found) > 0 && !l.Export && l.Columns[found[0]].Field == FieldAttribute {
				l.Columns[found[0]].Field = field
				break
			}
		}
	}
}

func (l *Layout) headedColumn(headings []string, i int) Column {
	heading := models.Storable(headings[i], 2*models.MaxAttributeName)
	column := Column{Heading: heading, Field: FieldAttribute, Attribute: models.NameFromHeading(heading), Samples: []string{}}
	name, named := namedAttribute(heading)
	reimported, isReimported := reimportedField(headings, i)
	exported, isExported := exportedField(heading)
	switch {
	case named:
		column.Attribute = name
	case isReimported:
		column.Field = reimported
	case l.Export && isExported:
		column.Field = exported
	case l.Export && models.IsAttributeName(heading):
		column.Attribute = heading
	case column.Attribute == "":
		column.Field = FieldIgnore
	}
	return column
}
