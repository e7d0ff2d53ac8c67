package audience

import (
	"encoding/json"
	"slices"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Definition says who receives a broadcast: chats that consented to the topic
// and can be reached, narrowed by the rest.
type Definition struct {
	Topic string `json:"topic"`
	// Languages is empty for every language. "pt" includes "pt-br".
	Languages []string `json:"languages"`
	// SegmentID names a saved segment, which Resolve writes out in full.
	SegmentID int64 `json:"segment_id,omitempty"`
	// A chat must meet every rule of Include, and none of Exclude.
	Include []Rule `json:"include,omitempty"`
	Exclude []Rule `json:"exclude,omitempty"`
	// SheetID narrows the audience to the chats of a broadcast's sheet. The broadcast sets it as it is read.
	// It is no part of the JSON, so no segment holds one, and no edit of the audience drops one.
	SheetID int64 `json:"-"`
}

// The parts of a definition that are edited separately.
var (
	topicFact     = i18n.T("topic")
	languagesFact = i18n.T("languages")
	rulesFact     = i18n.T("audience rules")
)

// Facts are the definition's parts.
func (d Definition) Facts() models.Facts {
	rules := Definition{Include: d.Include, Exclude: d.Exclude}
	encoded, _ := json.Marshal(rules) // Strings and numbers always encode.
	words := i18n.Join(rules.Describe(), func(a, b i18n.Text) i18n.Text { return i18n.T("%s. %s", a, b) })
	return models.Facts{
		{Name: topicFact, Value: d.Topic},
		{Name: languagesFact, Value: strings.Join(d.Languages, ", ")},
		models.LongFact(rulesFact, string(encoded)).Worded(words),
	}
}

// HasRulesOf reports whether d asks for exactly the rules of a resolved definition.
func (d Definition) HasRulesOf(resolved Definition) bool {
	return d.SegmentID == 0 && len(d.Facts().Only(rulesFact).Changed(resolved.Facts().Only(rulesFact))) == 0
}

// WithEdits returns d with those parts of typed that differ from what the person
// saw. Sending a refused form again must not undo someone else's change to the rest.
func (d Definition) WithEdits(typed Definition, seen models.Seen) Definition {
	facts := typed.Facts()
	edited := func(part i18n.Text) bool { return seen == "" || seen.Require(facts.Only(part)) != nil }
	if edited(topicFact) {
		d.Topic = typed.Topic
	}
	if edited(languagesFact) {
		d.Languages = typed.Languages
	}
	if edited(rulesFact) {
		d.Include, d.Exclude = typed.Include, typed.Exclude
	}
	return d
}

// Resolve checks and normalises a definition, and refuses a bad one as
// CodeInvalid. The result names no saved segment, so editing that later
// changes nothing. Resolving it again gives the same.
// A rule may ask about a broadcast of any bot that the actor may see.
func Resolve(tx *gorm.DB, actor account.Actor, botID int64, d Definition) (Definition, error) {
	d.Topic = strings.TrimSpace(d.Topic)
	var err error
	if d.Languages, err = parseLanguages("audience.languages", d.Languages); err != nil {
		return Definition{}, err
	}
	if d.SegmentID != 0 {
		if d, err = inlineSegment(tx, botID, "audience.", d); err != nil {
			return Definition{}, err
		}
	}
	topic, err := subscriber.ChosenTopic(tx, botID, "audience.topic", d.Topic)
	if err != nil {
		return Definition{}, err
	}
	d.Topic = topic.Key
	d.Include, d.Exclude, err = resolver{tx, actor, botID, "audience."}.sides(d.Include, d.Exclude)
	return d, err
}

// inlineSegment writes out the segment that d names. A refusal's field begins with prefix.
func inlineSegment(tx *gorm.DB, botID int64, prefix string, d Definition) (Definition, error) {
	segment, err := findSegment(tx, botID, d.SegmentID)
	if models.CodeOf(err) == models.CodeNotFound {
		return d, models.Invalid(prefix+"segment_id", "This bot has no segment %d.", d.SegmentID)
	}
	if err != nil {
		return d, err
	}
	saved := segment.Definition
	if d.Topic != "" && !strings.EqualFold(d.Topic, saved.Topic) {
		return d, models.Invalid(prefix+"topic", "The segment %q belongs to the topic %q.", segment.Name, saved.Topic)
	}
	if len(saved.Languages) == 0 {
		saved.Languages = d.Languages
	} else if len(d.Languages) > 0 {
		saved.Include = append(saved.Include, Rule{Kind: RuleLanguage, Values: d.Languages})
	}
	saved.SheetID = d.SheetID
	saved.Include = append(saved.Include, d.Include...)
	saved.Exclude = append(saved.Exclude, d.Exclude...)
	return saved, nil
}

func parseLanguages(field string, codes []string) ([]string, error) {
	if len(codes) > maxValues {
		return nil, models.Invalid(field, "There are %d languages; the limit is %d.", len(codes), maxValues)
	}
	parsed := make([]string, len(codes))
	for i, code := range codes {
		var err error
		if parsed[i], err = models.ParseLanguage(field, code); err != nil {
			return nil, err
		}
	}
	slices.Sort(parsed)
	return slices.Compact(parsed), nil
}

// Describe lists, in words, what narrows the audience beyond its topic.
func (d Definition) Describe() []i18n.Text {
	var lines []i18n.Text
	if len(d.Languages) > 0 {
		lines = append(lines, d.languageRule().summary(including))
	}
	for _, rule := range d.Include {
		lines = append(lines, rule.summary(including))
	}
	for _, rule := range d.Exclude {
		lines = append(lines, rule.summary(excluding))
	}
	return lines
}

// CountsDays reports whether a rule counts days back, so that the audience changes as time passes.
func (d Definition) CountsDays() bool { return slices.ContainsFunc(d.rules(), Rule.countsDays) }

// Tags are those that its rules name, each once.
func (d Definition) Tags() (tags []string) {
	for _, rule := range d.rules() {
		if rule.Kind == RuleTag {
			tags = append(tags, rule.Values...)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// rules are all that d has, with those of each group in its place.
func (d Definition) rules() []Rule { return ungrouped(slices.Concat(d.Include, d.Exclude)) }

func (d Definition) languageRule() Rule { return Rule{Kind: RuleLanguage, Values: d.Languages} }
