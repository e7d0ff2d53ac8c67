package importer

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// extras are those of one row.
type extras struct {
	tags               subscriber.Tags
	source, lastSource string
	topics             []*bot.Topic
	// dates are by topic. That of EveryTopic is for whichever the row subscribes to.
	dates map[int64]time.Time
}

// size is about the memory that they take beside their cells.
func (x *extras) size() int {
	if x == nil {
		return 0
	}
	return attributeBytes*(1+len(x.dates)) + cellBytes*len(x.tags)
}

// readBot fetches what the cells of topics and dates are read by.
func (i *Import) readBot(tx *gorm.DB) (err error) {
	if !i.Layout.Has(FieldSubscribeTo) && !i.Layout.Has(FieldConsentDate) {
		return nil
	}
	b, err := bot.Find(tx, i.BotID)
	if err == nil {
		i.zone, err = bot.Zone(b.Timezone)
	}
	if err == nil {
		i.topics, err = bot.Topics(tx, i.BotID)
	}
	return err
}

// takeExtra keeps the good items of a list, and tells of those that are not.
func (p *parser) takeExtra(e *entry, field Field, cell string) (err error) {
	if !p.Export && models.MeansNothing(cell) {
		return nil
	}
	if !utf8.ValidString(cell) {
		return errNotText
	}
	if e.extras == nil {
		e.extras = &extras{}
	}
	switch field {
	case FieldTags:
		e.extras.tags, err = p.tags(cell)
	case FieldSource:
		e.extras.source, err = subscriber.ParseSource("source", startParameter(cell))
	case FieldLastSource:
		e.extras.lastSource, err = subscriber.ParseSource("source", startParameter(cell))
	case FieldSubscribeTo:
		e.extras.topics, err = p.topicsNamed(cell)
	default:
		e.extras.dates, err = p.consentDates(cell)
	}
	return err
}

var (
	// hashtags are words such as "#vip #new", between which nobody puts commas.
	hashtags  = regexp.MustCompile(`^#\S+(\s+#\S+)+$`)
	startLink = regexp.MustCompile(`^(?:https?://)?t\.me/\w+/?\?start=([\w-]+)$`)
)

// listItems parts a cell as people write a list, or as JSON, Python and PostgreSQL do.
func listItems(cell string) (items []string) {
	if strings.HasPrefix(cell, "[") && json.Unmarshal([]byte(cell), &items) == nil {
		return items
	}
	items = nil
	for _, pair := range []string{"[]", "{}"} {
		if len(cell) > 1 && cell[0] == pair[0] && strings.IndexByte(cell, pair[1]) == len(cell)-1 {
			cell = cell[1 : len(cell)-1]
		}
	}
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;|\r\n\t，；｜、､،", r) }) {
		item = strings.TrimSpace(item)
		switch last := len(item) - 1; {
		case last > 0 && item[0] == item[last] && (item[0] == '"' || item[0] == '\''):
			items = append(items, item[1:last])
		case strings.HasPrefix(item, "#") && hashtags.MatchString(item):
			items = append(items, strings.Fields(item)...)
		case !noValue(item):
			items = append(items, item)
		}
	}
	return items
}

// startParameter takes a link that was pasted for its parameter.
func startParameter(cell string) string {
	if strings.Contains(cell, "?start=") {
		return startLink.ReplaceAllString(cell, "$1")
	}
	return cell
}

func (p *parser) tags(cell string) (tags subscriber.Tags, refusal error) {
	// An export's tags may hold any other mark.
	items := []string{cell}
	if !p.wholeExport {
		items = listItems(cell)
	}
	for _, item := range items {
		parsed, err := subscriber.SplitTags("tags", item)
		var fits bool
		if tags, fits = tags.With(parsed); !fits {
			return tags, errManyTags
		}
		refusal = cmp.Or(refusal, err)
	}
	return tags, refusal
}

var errManyTags = models.Invalid("tags", "A subscriber has at most %d tags, so some did not fit.", subscriber.MaxTags)

// maxTopicsNoted keeps a cell of many wrong names from making a long note.
const maxTopicsNoted = 5

// topicsNamed reads keys and names. A name may hold a comma, and Sluice's own export parts its keys by spaces.
func (p *parser) topicsNamed(cell string) (topics []*bot.Topic, err error) {
	items := []string{cell}
	if len(p.topicsCalled(cell)) == 0 {
		items = listItems(cell)
	}
	var refusals []i18n.Text
	for _, item := range items {
		names := []string{item}
		if len(p.topicsCalled(item)) == 0 && (p.Export || !slices.ContainsFunc(strings.Fields(item), p.isNoKey)) {
			names = strings.Fields(item)
		}
		for _, name := range names {
			switch found := p.topicsCalled(name); {
			case len(found) == 0:
				refusals = append(refusals, i18n.T("This bot has no topic %q.", models.Storable(name, subscriber.MaxQuoted)))
			case len(found) > 1:
				refusals = append(refusals, i18n.T("Several topics are called %q. Name one by its key.", found[0].Name))
			case found[0].Archived:
				refusals = append(refusals, i18n.T("The topic %q is archived.", found[0].Key))
			case !slices.Contains(topics, found[0]):
				topics = append(topics, found[0])
			}
		}
	}
	if len(refusals) > 0 {
		err = models.Invalid("topics", "%s", i18n.Sentences(refusals[:min(len(refusals), maxTopicsNoted)]...))
	}
	return topics, err
}

func (p *parser) isNoKey(word string) bool {
	_, found := bot.TopicAmong(p.topics, word)
	return !found
}

// topicsCalled returns the topic with a key or, failing that, those with a name.
func (p *parser) topicsCalled(name string) (found []*bot.Topic) {
	name = plainName(name)
	for i, topic := range p.topics {
		if strings.EqualFold(topic.Key, name) {
			return []*bot.Topic{&p.topics[i]}
		}
		if strings.EqualFold(plainName(topic.Name), name) {
			found = append(found, &p.topics[i])
		}
	}
	return found
}

// plainName is the same in full-width letters, with other spaces, or with a full stop.
func plainName(name string) string {
	return strings.TrimRight(strings.Join(strings.Fields(norm.NFKC.String(name)), " "), ".。")
}

// consentDates reads one date or, as the export writes them where they differ, a KEY=DATE for each topic.
func (p *parser) consentDates(cell string) (map[int64]time.Time, error) {
	if noDate.MatchString(cell) {
		return nil, nil
	}
	if !strings.Contains(cell, "=") {
		at, err := p.calendar.read(cell)
		if err != nil {
			return nil, err
		}
		return map[int64]time.Time{subscriber.EveryTopic: at}, nil
	}
	dates := map[int64]time.Time{}
	for item := range strings.SplitSeq(cell, ",") {
		key, date, _ := strings.Cut(item, "=")
		at, err := p.calendar.read(date)
		if err != nil {
			return nil, err
		}
		if topic, found := bot.TopicAmong(p.topics, strings.TrimSpace(key)); found {
			dates[topic.ID] = at
		}
	}
	return dates, nil
}
