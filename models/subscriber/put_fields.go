package subscriber

import (
	"slices"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// maxTopics is the most that one change may name.
const maxTopics = 200

// setTopics returns those of the topics that the person has opted out of.
func (e *Editor) setTopics(offered []bot.Topic, keys *[]string, consentedAt *time.Time) (refused []bot.Topic, err error) {
	switch {
	case consentedAt != nil && consentedAt.After(e.now.Add(clockSkew)):
		return nil, models.Invalid("consented_at", "consented_at is in the future. Give the time at which the person agreed, with its zone.")
	case keys == nil:
		return nil, nil
	case len(*keys) > maxTopics:
		return nil, models.Invalid("topics", "There are %d topics; the limit is %d.", len(*keys), maxTopics)
	}
	var wanted []int64
	for _, key := range *keys {
		topic, err := chosenAmong(offered, "topics", key)
		if err != nil {
			return nil, err
		}
		if slices.Contains(wanted, topic.ID) {
			continue
		}
		wanted = append(wanted, topic.ID)
		if consentedAt != nil {
			e.row.Choices.recordJoining(topic.ID, e.consentStamp(topic.ID, *consentedAt))
		}
		if e.row.Choices.optedOut(topic.ID) {
			refused = append(refused, topic)
			continue
		}
		if _, err := RequiredConsent(e.origin.Note); err != nil && !e.Subscribed(topic.ID) {
			return nil, err
		}
		e.giveAgreed(topic.ID, consentedAt)
	}
	for _, topicID := range e.joinedTopics() {
		if !slices.Contains(wanted, topicID) {
			e.take(topicID)
		}
	}
	return refused, nil
}

// consentStamp dates a consent. One from a clock that runs ahead counts from
// now, or it would outrank a /stop that is still to come.
func (e *Editor) consentStamp(topicID int64, consentedAt time.Time) stamp {
	given := stampAt(consentedAt)
	if out, left := e.row.Choices.optOut(topicID); consentedAt.After(e.now) && (!left || out.olderThan(given)) {
		return e.at
	}
	return given
}

// stayedOut is nil if nothing stood in the way.
func (e *Editor) stayedOut(refused []bot.Topic) *StayedOut {
	out := StayedOut{
		Reason: AbsenceOptedOut, Topics: []string{}, Since: e.mark.latest().time(),
		Message: i18n.T("This person opted out, and stays unsubscribed. Only a consented_at later than that subscribes them again."),
	}
	for _, topic := range refused {
		out.Topics = append(out.Topics, topic.Key)
		if choice, _ := e.row.Choices.optOut(topic.ID); choice.time().After(out.Since) {
			out.Since = choice.time()
		}
	}
	if e.staysErased() {
		out.Reason = AbsenceErased
		out.Message = i18n.T("This person was erased, so nothing was stored. Only a topic with a consented_at later than that adds them again.")
	} else if len(refused) == 0 {
		return nil
	}
	return &out
}

func (e *Editor) setNames(changes Changes) (err error) {
	for _, name := range []struct {
		field         string
		noun          i18n.Text
		given, stored *string
	}{
		{"first_name", i18n.T("first name"), changes.FirstName, &e.row.FirstName},
		{"last_name", i18n.T("last name"), changes.LastName, &e.row.LastName},
		{"username", i18n.T("username"), changes.Username, &e.row.Username},
	} {
		if name.given == nil {
			continue
		}
		if *name.stored, err = models.OptionalText(name.field, name.noun, *name.given, MaxNameLength); err != nil {
			return err
		}
	}
	e.row.Username = strings.TrimPrefix(e.row.Username, "@")
	return nil
}

func (e *Editor) setPreferences(changes Changes) (err error) {
	if changes.Language != nil {
		var code string
		if !models.MeansNothing(*changes.Language) {
			if code, err = models.ParseLanguage("language", *changes.Language); err != nil {
				return err
			}
		}
		if e.differs(subjectLanguage, e.row.Language, code) {
			e.ChooseLanguage(code)
		}
		e.row.LanguageInferred = false
	}
	if changes.Timezone != nil {
		name, err := bot.ParseZone(*changes.Timezone)
		if err != nil {
			return err
		}
		if e.differs(subjectTimezone, e.row.Timezone, name) {
			e.ChooseTimezone(name)
		}
	}
	if changes.QuietHours != nil {
		hours, err := bot.ParseQuietHours(*changes.QuietHours)
		if err != nil {
			return err
		}
		if e.differs(subjectQuietHours, e.row.QuietHours, string(hours)) {
			e.ChooseQuietHours(hours)
		}
	}
	return nil
}

// differs reports whether a setting changes. One that is only repeated outranks
// imports from then on, but takes no date that could outrank the person.
func (e *Editor) differs(s subject, stored, given string) bool {
	if !e.row.Choices.has(s) {
		e.row.Choices[s] = stamp{}
	}
	return stored != given
}

func (e *Editor) setAttributes(given Attributes) error {
	checked := make(Attributes, len(given))
	for name, value := range given {
		if err := models.CheckAttributeName("attributes", name); err != nil {
			return err
		}
		var err error
		if checked[name], err = models.OptionalText("attribute "+name, i18n.T("attribute %s", name), value, MaxAttributeValue); err != nil {
			return models.Invalid("attributes", "%s", models.MessageOf(err))
		}
	}
	return e.row.Attributes.merge(checked)
}
