package importer

import (
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// Extras are what a file brings beside a chat's details: tags, sources, topics and consent dates.

// TopicsInFile stands for the topic of an import that subscribes each row to the topics that it names.
const TopicsInFile = "*"

// extraHeadings are by headingKey, the surest first.
var extraHeadings = map[Field][]string{
	FieldTags:       {"tags", "tag", "теги", "тэги", "тег", "метки", "标签", "標籤", "タグ"},
	FieldSource:     {"source", "firstsource", "startparameter", "startparam", "utmsource", "источник", "来源", "來源", "流入元"},
	FieldLastSource: {"lastsource", "latestsource"},
	FieldConsentDate: {
		"consentedat", "consentdate", "consentat", "consentedon", "dateofconsent", "optedinat", "optinat", "optindate", "optintime",
		"subscribedat", "subscribedon", "datesubscribed", "subscribedate", "subscriptiondate", "joinedat", "joindate",
		"датасогласия", "датаподписки", "同意日期", "同意时间", "订阅日期", "订阅时间", "同意日", "同意日時", "購読日",
	},
	FieldSubscribeTo: {"subscribeto", "topics", "topic", "темы", "тема", "主题", "主題", "トピック"},
}

func (f Field) isExtra() bool { return extraHeadings[f] != nil }

// headsExtra reports whether a heading may make a column an extra.
func headsExtra(heading string) bool {
	return slices.Contains(slices.Concat(slices.Collect(maps.Values(extraHeadings))...), headingKey(heading))
}

// TakesTopicsFromFile reports whether the import subscribes people, and has no topic of its own.
func (i Import) TakesTopicsFromFile() bool {
	return i.Mode == ModeAdd && i.TopicID == subscriber.EveryTopic
}

// BringsExtras reports whether any of the Gains can count.
func (i Import) BringsExtras() bool {
	return len(i.Layout.Tags) > 0 || slices.ContainsFunc(i.Layout.Columns, func(c Column) bool { return c.Field.isExtra() || c.Also.isExtra() })
}

// HeadedAsTopics reports whether a column may be meant as FieldSubscribeTo.
func (c Column) HeadedAsTopics() bool { return c.headedAs(extraHeadings[FieldSubscribeTo]...) }

// columnFor returns the column that gives an extra, even if it also tells who left, or -1.
func (l Layout) columnFor(field Field) int {
	return slices.IndexFunc(l.Columns, func(c Column) bool { return c.Field == field || c.Also == field })
}

// Has reports whether a column gives an extra.
func (l Layout) Has(field Field) bool { return l.columnFor(field) >= 0 }

// findExtras takes columns by their headings, once it is known which tell who left. Topics are
// found only where the import has no other, so that no column subscribes people unasked.
//
// A message or a rule may read such a column as an attribute, and so it stays one too.
func (l *Layout) findExtras(imp Import) {
	exact := l.isWholeExport()
	for field, keys := range extraHeadings {
		if i := slices.IndexFunc(extraColumns, func(c exportColumn) bool { return c.field == field }); exact && i >= 0 {
			// Its other columns are attributes, whatever they are called.
			keys = []string{headingKey(extraColumns[i].heading)}
		}
		if imp.Mode == ModeOptOut || field == FieldSubscribeTo && !imp.TakesTopicsFromFile() || l.Has(field) {
			continue
		}
		switch column := l.openColumn(keys); {
		case column == nil:
		case column.Field == FieldStatus:
			column.Also = field
		case exact, field == FieldSubscribeTo, field == FieldTags && !l.Export && !slices.Contains(imp.attributesBefore, column.Attribute):
			column.Field = field
		default:
			column.Field, column.Also = field, FieldAttribute
		}
	}
}

// openColumn finds a column with one of some headings that nothing else has claimed.
func (l Layout) openColumn(keys []string) *Column {
	headings := l.headings()
	for _, key := range keys {
		for _, i := range headed(headings, key) {
			if field := l.Columns[i].Field; field == FieldAttribute || field == FieldStatus || field == FieldIgnore && l.Export {
				return &l.Columns[i]
			}
		}
	}
	return nil
}

// attributesImported names the columns that a bot's imports have stored as attributes.
func attributesImported(tx *gorm.DB, botID int64) (names []string, err error) {
	err = tx.Raw(`
		SELECT DISTINCT c ->> 'attribute' FROM imports, jsonb_path_query(layout, '$.columns[*]') c
		WHERE bot_id = ? AND imported > 0 AND status IN ('running', 'done', 'failed') AND 'attribute' IN (c ->> 'field', c ->> 'also')`, botID).Scan(&names).Error
	if err != nil {
		return nil, fmt.Errorf("read the columns of earlier imports: %w", err)
	}
	return names, nil
}

// takeTags sets those that everyone in the file gets. Nil leaves them as they are.
func (l *Layout) takeTags(typed []string, mode Mode) (err error) {
	switch {
	case typed == nil:
	case len(typed) > 0 && mode == ModeOptOut:
		return models.Invalid("tags", "A list of opt-outs stores no details, so it gives no tags.")
	default:
		l.Tags, err = subscriber.ParseTags("tags", typed)
	}
	return err
}

// checkSubscribing refuses a column of topics that the mode cannot honour.
func (l Layout) checkSubscribing(mode Mode) error {
	switch i := l.columnFor(FieldSubscribeTo); {
	case i < 0, mode == ModeAdd:
		return nil
	case mode == ModeMirror:
		return models.Invalid("columns", `A mirror keeps one topic in step, so %s cannot subscribe people to others. Mirror each topic on its own, and take the column as "topics".`, l.columnName(i))
	default:
		return models.Invalid("columns", "This import subscribes nobody, so %s cannot be taken as topics to add them to.", l.columnName(i))
	}
}

// requireTopics refuses to begin an import that could subscribe nobody.
func (i Import) requireTopics() error {
	if i.TakesTopicsFromFile() && !i.Layout.Has(FieldSubscribeTo) {
		return models.Invalid("columns", `No column names the topics to subscribe people to. Choose it, or head it "topics".`)
	}
	return nil
}
