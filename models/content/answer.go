package content

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/times"
)

// Answer is one of those that a message offers. Its key and its effects are the same in every language.
type Answer struct {
	Key string
	// Label is its button's, as it was written.
	Label string
	Effects
	// Field names its button, as a refusal does.
	Field string
}

// Effects are what an answer does to the subscriber, besides being counted. All are plain text, and optional.
type Effects struct {
	Tag string `json:"tag,omitempty"`
	// Attribute gets Value.
	Attribute string `json:"attribute,omitempty"`
	Value     string `json:"value,omitempty"`
	// Topic is the key of a topic to join.
	Topic string `json:"topic,omitempty"`
}

func (e Effects) trimmed() Effects {
	return Effects{Tag: strings.TrimSpace(e.Tag), Attribute: strings.TrimSpace(e.Attribute), Value: strings.TrimSpace(e.Value), Topic: strings.TrimSpace(e.Topic)}
}

// Describe words each effect.
func (e Effects) Describe() (all []i18n.Text) {
	if e.Tag != "" {
		all = append(all, i18n.T("adds the tag “%s”", e.Tag))
	}
	if e.Attribute != "" {
		all = append(all, i18n.T("sets %s to “%s”", e.Attribute, e.Value))
	}
	if e.Topic != "" {
		all = append(all, i18n.T("subscribes to the topic “%s”", e.Topic))
	}
	return all
}

// Answers lists those of the default language, in the order of their buttons.
func (c Content) Answers() []Answer { return c.AnswersIn(c.DefaultLanguage) }

// AnswersIn is Answers with the labels of one of the message's languages.
func (c Content) AnswersIn(tag string) (answers []Answer) {
	for r, row := range c.Variants[tag].Buttons {
		for i, b := range row {
			if b.Answer != "" {
				answers = append(answers, Answer{Key: b.Answer, Label: b.Text, Effects: b.Effects, Field: buttonField("variants."+tag+".buttons", r, i)})
			}
		}
	}
	return answers
}

// AnswerAmong finds an answer by its key.
func AnswerAmong(answers []Answer, key string) (Answer, bool) {
	if i := slices.IndexFunc(answers, func(a Answer) bool { return a.Key == key }); i >= 0 {
		return answers[i], true
	}
	return Answer{}, false
}

// checkAnswer passes a button of another kind, unless that has effects.
func (b WrittenButton) checkAnswer(field string) error {
	switch key := b.Answer; {
	case key == "" && b.Effects != Effects{}:
		return models.Invalid(field+".answer", "Only an answer button can set a tag or an attribute, or join a topic. Give the button its answer.")
	case key == "":
		return nil
	case b.URL != "" || b.CallbackData != "":
		return models.Invalid(field, "An answer button has no address and no callback data.")
	case models.Blank(key):
		return models.Invalid(field+".answer", "The answer's key is blank. Write a short one, such as yes.")
	case utf8.RuneCountInString(key) > maxAnswerKeyLength:
		return models.Invalid(field+".answer", "The answer's key has %d characters; the limit is %d.", utf8.RuneCountInString(key), maxAnswerKeyLength)
	case !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) || strings.Contains(key, ",") || strings.Contains(key, "{{"):
		return models.Invalid(field+".answer", "An answer's key is one line of plain text, with no comma and no placeholder.")
	case b.Attribute == "" && b.Value != "":
		return models.Invalid(field+".attribute", "Name the attribute that gets this value.")
	case b.Attribute == "":
		return nil
	case models.Blank(b.Value):
		return models.Invalid(field+".value", "Give the value that the attribute gets.")
	case utf8.RuneCountInString(b.Value) > maxAttributeValueLength:
		return models.Invalid(field+".value", "The value has %d characters; the limit is %d.", utf8.RuneCountInString(b.Value), maxAttributeValueLength)
	case !isPlainText(b.Value) || strings.Contains(b.Value, "{{"):
		return models.Invalid(field+".value", "The value is plain text, and the same for everyone: it takes no placeholder.")
	}
	return models.CheckAttributeName(field+".attribute", b.Attribute)
}

// checkAnswersAgree holds each language to the default one, since results add up by key.
func (c Content) checkAnswersAgree() error {
	originals, defaultName := c.Answers(), models.LanguageName(c.DefaultLanguage)
	for _, tag := range c.Languages() {
		answers, name := c.AnswersIn(tag), models.LanguageName(tag)
		for i, answer := range answers {
			_, repeated := AnswerAmong(answers[:i], answer.Key)
			switch original, found := AnswerAmong(originals, answer.Key); {
			case repeated:
				return models.Invalid(answer.Field+".answer", "Two buttons have the key “%s”, so their taps could not be told apart. Change one.", answer.Key)
			case !found:
				return models.Invalid(answer.Field+".answer", "%s has the answer “%s”, and %s has not. Every language needs the same keys, so that the results add up.", name, answer.Key, defaultName)
			case original.Effects != answer.Effects:
				return models.Invalid(answer.Field+".answer", "The answer “%s” has another tag, attribute or topic in %s than in %s. It must do the same in every language.", answer.Key, name, defaultName)
			}
		}
		for _, original := range originals {
			if _, found := AnswerAmong(answers, original.Key); !found {
				return models.Invalid("variants."+tag+".buttons", "%s lacks the answer “%s”, which %s has. Every language needs the same keys, so that the results add up.", name, original.Key, defaultName)
			}
		}
	}
	if !c.AnswersCloseAt.IsZero() && len(originals) == 0 {
		return models.Invalid("answers_close_at", "The message has no answer button, so there is nothing to close. Add one, or leave the closing time out.")
	}
	return nil
}

func normalClosingTime(at time.Time) (time.Time, error) {
	if !times.FitsJSON(at) {
		return at, models.Invalid("answers_close_at", "The closing time is too far from today. Leave it out if the answers should stay open.")
	}
	return at.UTC().Truncate(time.Second), nil
}

// ShareEffects gives the answers of every other language the effects that they have in one.
func (c Content) ShareEffects(from string) {
	answers := c.AnswersIn(from)
	for tag, variant := range c.Variants {
		for _, row := range variant.Buttons {
			for i, b := range row {
				if answer, found := AnswerAmong(answers, b.Answer); found && tag != from {
					row[i].Effects = answer.Effects
				}
			}
		}
	}
}

// KeyFromLabel makes the key of an answer whose author gave none: "Yes, please!" is "yes_please".
func KeyFromLabel(label string) string {
	if strings.ContainsFunc(label, unicode.IsLetter) {
		return models.NameFromHeading(label)
	}
	// A number or an emoji is its own key.
	return models.Storable(strings.TrimSpace(strings.ReplaceAll(label, ",", " ")), maxAnswerKeyLength)
}
