package audience

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/subscriber"
)

// Estimate is the size of an audience.
type Estimate struct {
	Recipients int64 `json:"recipients"`
	// ByLanguage has the largest first. An empty language is one that is not known.
	ByLanguage []LanguageCount `json:"by_language"`
	// ByZone has the largest first too. An empty zone stands for the bot's.
	ByZone []ZoneCount `json:"by_zone"`
	// LeftOut counts each chat that ever had the topic under the first reason that applies.
	LeftOut []ExclusionCount `json:"left_out"`
	// Groups divide the recipients by what decides their variant and their time.
	Groups []RecipientGroup `json:"-"`
	// At is when it was counted.
	At    time.Time `json:"-"`
	rules RuleCounts
}

// RecipientGroup are the recipients who share a language and a clock.
type RecipientGroup struct {
	Language string
	bot.Clock
	Recipients int64
	// FirstID is the lowest of their subscriber ids.
	FirstID int64
}

// LanguageCount is the recipients who have one language.
type LanguageCount struct {
	Language   string `json:"language"`
	Recipients int64  `json:"recipients"`
}

// ZoneCount is the recipients who have one time zone.
type ZoneCount struct {
	Timezone   string `json:"timezone"`
	Recipients int64  `json:"recipients"`
}

// ExclusionCount is the chats left out for one reason.
type ExclusionCount struct {
	Exclusion
	Chats int64 `json:"chats"`
}

// Count sizes a resolved definition as it stands now. It reads every subscriber of the topic.
func Count(tx *gorm.DB, botID int64, d Definition) (Estimate, error) {
	q, err := newQuery(tx, botID, d, nil)
	if err != nil {
		return Estimate{}, err
	}
	if err := q.requireEarlierKnown(); err != nil {
		return Estimate{}, err
	}
	groups, err := q.countGroups(tx)
	if err != nil {
		return Estimate{}, err
	}
	estimate := Estimate{ByLanguage: []LanguageCount{}, ByZone: []ZoneCount{}, LeftOut: []ExclusionCount{}, rules: newRuleCounts(d, groups)}
	if estimate.At, err = models.Now(tx); err != nil {
		return Estimate{}, err
	}
	leftOut, languages, zones := map[int]int64{}, map[string]int64{}, map[string]int64{}
	for _, group := range groups {
		if group.FailedCheck != included {
			leftOut[group.FailedCheck] += group.Recipients
			continue
		}
		estimate.Recipients += group.Recipients
		estimate.Groups = append(estimate.Groups, group.RecipientGroup)
		// A stored "rus" is "ru", and a stored "yes" is not known.
		language, _ := models.ParseLanguage("language", group.Language)
		languages[language] += group.Recipients
		zones[group.Timezone] += group.Recipients
	}
	for _, language := range largestFirst(languages) {
		estimate.ByLanguage = append(estimate.ByLanguage, LanguageCount{language, languages[language]})
	}
	for _, zone := range largestFirst(zones) {
		estimate.ByZone = append(estimate.ByZone, ZoneCount{zone, zones[zone]})
	}
	for i, check := range q.checks(q.meets) {
		if leftOut[i] > 0 {
			estimate.LeftOut = append(estimate.LeftOut, ExclusionCount{check.Exclusion, leftOut[i]})
		}
	}
	return estimate, nil
}

func largestFirst(counts map[string]int64) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

// Breakdown is the size of an audience, and the count of each of its rules.
type Breakdown struct {
	Estimate
	Rules RuleCounts `json:"rules"`
}

// Estimate sizes a definition, and says who is left out and why.
func (s *Store) Estimate(ctx context.Context, actor account.Actor, botID int64, d Definition) (b Breakdown, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ReadAudiences, botID); err != nil {
		return b, err
	}
	if d, err = Resolve(s.db.With(ctx), actor, botID, d); err != nil {
		return b, err
	}
	topic, err := bot.FindTopic(s.db.With(ctx), botID, d.Topic)
	if err != nil {
		return b, err
	}
	line, err := subscriber.ScanLine(s.db.With(ctx), topic.ID)
	if err != nil {
		return b, err
	}
	return heavy.Share(ctx, line, heavy.KeyOf("audience", botID, d), func(ctx context.Context) (Breakdown, error) {
		estimate, err := Count(s.db.With(ctx), botID, d)
		return Breakdown{estimate, estimate.rules}, err
	})
}
