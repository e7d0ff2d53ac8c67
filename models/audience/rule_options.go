package audience

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

const (
	maxNamesListed  = 1000
	maxValuesListed = 200
)

// AttributeName is an attribute that a rule can ask about.
type AttributeName struct {
	Name string `json:"name"`
}

// AttributeNames lists the attributes that a bot's subscribers have had, by alphabet.
// Names that differ only in case are one.
func (s *Store) AttributeNames(ctx context.Context, actor account.Actor, botID int64) (names []AttributeName, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ReadAudiences, botID); err != nil {
		return nil, err
	}
	err = s.db.With(ctx).Raw(`SELECT max(name COLLATE "C") AS name FROM attribute_names WHERE bot_id = ? GROUP BY lower(name) ORDER BY lower(name) LIMIT ?`,
		botID, maxNamesListed).Scan(&names).Error
	if err != nil {
		return nil, fmt.Errorf("list attributes: %w", err)
	}
	return names, nil
}

// spellingsOf returns the name, and the other cases in which subscribers have had it.
func spellingsOf(tx *gorm.DB, botID int64, name string) ([]string, error) {
	var others []string
	err := tx.Raw(`SELECT DISTINCT name FROM attribute_names WHERE bot_id = ? AND lower(name) = lower(?) AND name <> ?`, botID, name, name).Scan(&others).Error
	if err != nil {
		return nil, fmt.Errorf("look up an attribute: %w", err)
	}
	return append(others, name), nil
}

// ValueOption is a value that a rule can take.
type ValueOption struct {
	Value string    `json:"value"`
	Label i18n.Text `json:"label" gorm:"-"`
	// Chats is how many of the bot's chats have it, for tags, sources, languages and an attribute's values.
	Chats int64 `json:"chats,omitempty"`
}

// ValueOptions lists the values for a rule that has its kind, and its attribute or broadcast; of the subscribers' own, the most common.
func (s *Store) ValueOptions(ctx context.Context, actor account.Actor, botID int64, rule Rule) ([]ValueOption, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ReadAudiences, botID); err != nil {
		return nil, err
	}
	switch kind, attribute := rule.Kind, rule.Attribute; kind {
	case RuleAttribute:
		return heavy.Share(ctx, heavy.Scans, heavy.KeyOf("attribute's values", botID, attribute), func(ctx context.Context) ([]ValueOption, error) {
			return attributeOptions(s.db.With(ctx), botID, attribute)
		})
	case RuleLanguage:
		return heavy.Share(ctx, heavy.Scans, heavy.KeyOf("languages", botID), func(ctx context.Context) ([]ValueOption, error) {
			return languageOptions(s.db.With(ctx), botID)
		})
	case RuleSource:
		return heavy.Share(ctx, heavy.Scans, heavy.KeyOf("sources of a rule", botID), func(ctx context.Context) ([]ValueOption, error) {
			return sourceOptions(s.db.With(ctx), botID)
		})
	case RuleTag:
		return tagOptions(s.db.With(ctx), botID)
	case RuleAnswered:
		return resolver{s.db.With(ctx), actor, botID, "broadcast_id"}.answerOptions(rule)
	case RuleTopic:
		return topicOptions(s.db.With(ctx), botID)
	case RuleChatType:
		return fixedOptions(kind, subscriber.ChatTypes()), nil
	case RuleProfile:
		return fixedOptions(kind, profileParts), nil
	default:
		return nil, models.Invalid("kind", "%.40q is no kind of rule with values. Use attribute, tag, source, answered, language, topic, chat_type or profile.", kind)
	}
}

func fixedOptions[V ~string](kind RuleKind, values []V) (options []ValueOption) {
	for _, value := range values {
		options = append(options, ValueOption{Value: string(value), Label: kind.valueLabel(string(value))})
	}
	return options
}

func topicOptions(tx *gorm.DB, botID int64) (options []ValueOption, err error) {
	topics, err := bot.Topics(tx, botID)
	for _, topic := range topics {
		options = append(options, ValueOption{Value: topic.Key, Label: i18n.Verbatim(topic.Name)})
	}
	return options, err
}

func tagOptions(tx *gorm.DB, botID int64) (options []ValueOption, err error) {
	counts, err := subscriber.TagCounts(tx, botID, "", maxValuesListed)
	for _, count := range counts {
		options = append(options, ValueOption{Value: count.Tag, Label: RuleTag.valueLabel(count.Tag), Chats: count.Subscribers})
	}
	return options, err
}

// sourceOptions has the named links first, also those by which nobody has come yet.
func sourceOptions(tx *gorm.DB, botID int64) (options []ValueOption, err error) {
	var sources []struct {
		Source, Name string
		Chats        int64
	}
	err = tx.Raw(fmt.Sprintf(`
		SELECT source, COALESCE(name, '') AS name, COALESCE(chats, 0) AS chats
		FROM (SELECT source, count(*) AS chats FROM subscribers WHERE bot_id = %[1]d AND source <> '' GROUP BY 1) used
		FULL JOIN (SELECT parameter AS source, name, archived FROM start_links WHERE bot_id = %[1]d) links USING (source)
		WHERE chats > 0 OR NOT archived ORDER BY archived IS NOT false, 3 DESC, 1 LIMIT ?`, botID), maxValuesListed).Scan(&sources).Error
	if err != nil {
		return nil, fmt.Errorf("list sources: %w", err)
	}
	for _, s := range sources {
		options = append(options, ValueOption{Value: s.Source, Label: namedValue(s.Name, s.Source), Chats: s.Chats})
	}
	return options, nil
}

// namedValue labels a value with the name by which people know it, if that is another.
func namedValue(name, value string) i18n.Text {
	if name == "" || strings.EqualFold(name, value) {
		return i18n.Verbatim(models.Shown(cmp.Or(name, value)))
	}
	return i18n.T("%s: %s", models.Shown(value), models.Shown(name))
}

func attributeOptions(tx *gorm.DB, botID int64, attribute string) (options []ValueOption, err error) {
	if attribute, err = parseAttributeName("attribute", attribute); err != nil {
		return nil, err
	}
	spellings, err := spellingsOf(tx, botID, attribute)
	if err != nil {
		return nil, err
	}
	// Grouping twice calls lower for each value, not for each row.
	err = tx.Raw(fmt.Sprintf(`
		SELECT min(value) AS value, sum(chats) AS chats FROM (
			SELECT s.attributes ->> name AS value, count(*) AS chats FROM subscribers s, unnest(?::text[]) name WHERE s.bot_id = %d GROUP BY 1
		) exact WHERE value <> '' GROUP BY lower(value) ORDER BY 2 DESC, 1 LIMIT ?`, botID), models.Array(spellings), maxValuesListed).Scan(&options).Error
	if err != nil {
		return nil, fmt.Errorf("list an attribute's values: %w", err)
	}
	for i := range options {
		options[i].Label = RuleAttribute.valueLabel(options[i].Value)
	}
	return slices.DeleteFunc(options, func(c ValueOption) bool { return c.Label.IsZero() }), nil
}

// languageOptions counts as a rule matches: a language includes its regional forms.
func languageOptions(tx *gorm.DB, botID int64) (options []ValueOption, err error) {
	var stored []ValueOption
	err = tx.Raw(fmt.Sprintf(`SELECT language AS value, count(*) AS chats FROM subscribers WHERE bot_id = %d GROUP BY 1`, botID)).Scan(&stored).Error
	if err != nil {
		return nil, fmt.Errorf("list languages: %w", err)
	}
	counts := map[string]int64{}
	for _, language := range stored {
		code, unknown := models.ParseLanguage("language", language.Value)
		if unknown != nil {
			continue
		}
		counts[code] += language.Chats
		if base, _, regional := strings.Cut(code, "-"); regional {
			counts[base] += language.Chats
		}
	}
	for _, code := range largestFirst(counts) {
		options = append(options, ValueOption{Value: code, Label: models.LanguageName(code), Chats: counts[code]})
	}
	return options[:min(len(options), maxValuesListed)], nil
}
