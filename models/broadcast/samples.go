package broadcast

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// sampleWindow is how many subscriber ids, from a variant's first recipient on, are looked at for its sample.
const sampleWindow = 500

// Sample is one variant of the newest version, as one of its recipients gets it.
type Sample struct {
	Language string          `json:"language"`
	ChatID   int64           `json:"chat_id"`
	Text     string          `json:"text"`
	Name     i18n.Text       `json:"-"`
	Message  content.Message `json:"-"`
}

// ValuesFor is what a reader's copy of a broadcast is filled with, if a draft is launched now.
// It has their row of the sheet only for an actor who may list subscribers.
func (s *Store) ValuesFor(ctx context.Context, actor account.Actor, id int64, reader subscriber.Subscriber) (content.Values, error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil {
		return content.Values{}, err
	}
	var rows map[int64]datasheet.Row
	if actor.Can(account.ListSubscribers) {
		if rows, err = b.rowsOf(s.db.With(ctx), reader.ChatID); err != nil {
			return content.Values{}, err
		}
	}
	sender, err := bot.Find(s.db.With(ctx), b.BotID)
	return b.valuesFor(reader, rows[reader.ChatID].Cells, sender), err
}

func (b Broadcast) valuesFor(reader subscriber.Subscriber, cells map[string]string, sender bot.Bot) content.Values {
	var launchedAt time.Time
	if b.LaunchedAt != nil {
		launchedAt = *b.LaunchedAt
	}
	values := outbox.RecipientOf(reader).Values(b.ID, b.schedule().NoticeDate(launchedAt, sender.Timezone))
	values.Row = cells
	// This copy is only shown, so its button is never the link that would unsubscribe whoever follows it.
	values.UnsubscribeData = subscriber.LeaveData(b.TopicID)
	return values
}

// samples has one for each variant that someone gets, in the order of the languages.
func (b Broadcast) samples(tx *gorm.DB, sender bot.Bot, counted audience.Estimate) ([]Sample, error) {
	newest, err := b.content(tx, b.Version)
	if err != nil {
		return nil, err
	}
	template, err := content.Compile(newest)
	if err != nil {
		return nil, err
	}
	variantOf, firstOf := map[string]string{}, map[string]int64{}
	for _, group := range counted.Groups {
		if variantOf[group.Language] == "" {
			variantOf[group.Language], _ = newest.Variant(group.Language)
		}
		if variant := variantOf[group.Language]; firstOf[variant] == 0 || group.FirstID < firstOf[variant] {
			firstOf[variant] = group.FirstID
		}
	}
	samples := []Sample{}
	for _, language := range newest.Languages() {
		readers, err := b.recipientsFrom(tx, firstOf[language])
		if err != nil {
			return nil, err
		}
		if readers = slices.DeleteFunc(readers, func(s subscriber.Subscriber) bool { return variantOf[s.Language] != language }); len(readers) == 0 {
			continue
		}
		chatIDs := make([]int64, len(readers))
		for i, reader := range readers {
			chatIDs[i] = reader.ChatID
		}
		rows, err := b.rowsOf(tx, chatIDs...)
		if err != nil {
			return nil, err
		}
		// Whoever has the most values shows best what the placeholders do.
		filled := func(reader subscriber.Subscriber) (n int) {
			for _, value := range template.ValuesToStore(language, b.valuesFor(reader, rows[reader.ChatID].Cells, sender)) {
				n += min(len(value), 1)
			}
			return n
		}
		reader := slices.MaxFunc(readers, func(x, y subscriber.Subscriber) int { return filled(x) - filled(y) })
		message := template.Render(language, b.valuesFor(reader, rows[reader.ChatID].Cells, sender))
		samples = append(samples, Sample{Language: language, ChatID: reader.ChatID, Text: message.Text, Name: reader.Name(), Message: message})
	}
	return samples, nil
}

// recipientsFrom returns some of the audience from a subscriber's id on, and none for zero.
func (b Broadcast) recipientsFrom(tx *gorm.DB, firstID int64) ([]subscriber.Subscriber, error) {
	if firstID == 0 {
		return nil, nil
	}
	return audience.RecipientsBetween(tx, b.BotID, b.Audience, firstID, firstID+sampleWindow)
}
