package broadcast

import (
	"context"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// Estimate is what launching the newest version now would mean.
type Estimate struct {
	audience.Estimate
	Version  int            `json:"version"`
	Variants []VariantCount `json:"variants"`
	Free     Cost           `json:"free"`
	// Paid is nil unless the bot may send paid broadcasts.
	Paid     *Cost           `json:"paid"`
	Forecast outbox.Forecast `json:"forecast"`
	// Waves are the forecast's, and empty if there is no schedule and nobody waits for quiet hours.
	Waves []outbox.Wave `json:"waves"`
	// Outgrown says that a schedule would halt at its start, to be confirmed again.
	Outgrown bool `json:"outgrown"`
	// StartsAt is the schedule's first turn, and zero without one.
	StartsAt time.Time `json:"-"`
	botClock bot.Clock
}

// Facts are the bot's settings that the forecast rests on. Its times are left out, since they move with every second.
func (e Estimate) Facts() models.Facts {
	return models.Facts{
		{Name: i18n.T("bot's time zone"), Value: bot.ZoneLabel(e.botClock.Timezone)},
		{Name: i18n.T("bot's quiet hours"), Value: string(e.botClock.QuietHours)},
	}
}

// VariantCount is how many recipients get one variant.
type VariantCount struct {
	Language   string `json:"language"`
	Recipients int64  `json:"recipients"`
	// FallingBack are those of them who have no variant in their own language.
	FallingBack int64 `json:"falling_back"`
}

// Cost is how long sending takes if the lane has no other work and nothing waits, and the most Stars it can spend.
type Cost struct {
	Seconds int64 `json:"seconds"`
	Stars   int64 `json:"stars"`
}

// Estimate counts a broadcast's audience as of now.
func (s *Store) Estimate(ctx context.Context, actor account.Actor, id int64) (Estimate, error) {
	return scan(ctx, s.db, actor, id, "estimate", Broadcast.estimate)
}

func (b Broadcast) estimate(tx *gorm.DB) (Estimate, error) {
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return Estimate{}, err
	}
	counted, err := audience.Count(tx, b.BotID, b.Audience)
	if err != nil {
		return Estimate{}, err
	}
	var newest content.Content
	if b.Version > 0 {
		if newest, err = b.content(tx, b.Version); err != nil {
			return Estimate{}, err
		}
	}
	gate, err := lane.GateOf(tx, b.BotID)
	if err != nil {
		return Estimate{}, err
	}
	messages := counted.Recipients * int64(newest.Cost())
	seconds := func(paid bool) int64 {
		return int64(math.Ceil(float64(messages) / b.pace(sender, gate, paid)))
	}
	estimate := Estimate{
		Estimate: counted, Version: b.Version, Variants: countVariants(newest, counted), Outgrown: b.OutgrownBy(counted.Recipients),
		Free: Cost{Seconds: seconds(false)}, StartsAt: b.firstTurn(counted, sender), botClock: sender.Clock(),
	}
	if estimate.Forecast, err = b.forecast(tx, sender, counted); err != nil {
		return Estimate{}, err
	}
	estimate.Waves = b.WavesOf(estimate.Forecast)
	if sender.Paid {
		estimate.Paid = &Cost{Seconds: seconds(true), Stars: outbox.StarsFor(messages)}
	}
	return estimate, nil
}

// limited is a pace after the broadcast's own top speed.
func (o Options) limited(pace float64) float64 {
	if o.TopSpeed == 0 {
		return pace
	}
	return min(pace, float64(o.TopSpeed))
}

func countVariants(written content.Content, counted audience.Estimate) []VariantCount {
	counts := []VariantCount{}
	if len(written.Variants) == 0 {
		return counts
	}
	languages := written.Languages()
	for _, language := range languages {
		counts = append(counts, VariantCount{Language: language})
	}
	for _, speakers := range counted.ByLanguage {
		variant, fellBack := written.Variant(speakers.Language)
		count := &counts[slices.Index(languages, variant)]
		count.Recipients += speakers.Recipients
		if fellBack {
			count.FallingBack += speakers.Recipients
		}
	}
	return counts
}
