// Package source holds the named links that start a bot, and counts what has become of the people of each source.
package source

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Store carries the use cases of this package.
type Store struct{ db *models.DB }

// NewStore returns a Store on db.
func NewStore(db *models.DB) *Store { return &Store{db: db} }

// Link gives a /start parameter a name, and says what happens to those who send it.
type Link struct {
	ID    int64 `json:"id"`
	BotID int64 `json:"bot_id"`
	// Parameter never changes, because published links and people's sources contain it.
	Parameter string `json:"parameter"`
	Name      string `json:"name"`
	// Topic is the key of the topic that it offers. Without one it shows the welcome.
	Topic string          `json:"topic"`
	Tags  subscriber.Tags `json:"tags" gorm:"serializer:json"`
	// Archived says that it offers and sets nothing. Its parameter is still kept, like any other.
	Archived  bool      `json:"archived"`
	CreatedAt time.Time `json:"created_at"`
	// URL opens a private chat, and GroupURL adds the bot to a group. The sandbox has neither: on t.me its name could be a stranger's.
	URL      string `json:"url" gorm:"-"`
	GroupURL string `json:"group_url" gorm:"-"`
}

// FactLinkName names the fact that tells one link from another.
var FactLinkName = i18n.T("name")

// Facts are what can be edited of a link.
func (l Link) Facts() models.Facts {
	return models.Facts{
		{Name: FactLinkName, Value: l.Name},
		{Name: i18n.T("topic"), Value: l.Topic},
		models.LongFact(i18n.T("tags"), l.Tags.String()),
	}
}

const selectLinks = `SELECT l.*, COALESCE((SELECT key FROM topics WHERE id = l.topic_id), '') AS topic FROM start_links l`

// OpenLinksLater reads those of a bot's links that have one of the parameters and are
// not archived, without their addresses, with the next round trip of a pipelined transaction.
func OpenLinksLater(tx *gorm.DB, botID int64, parameters []string) models.Later[[]Link] {
	if len(parameters) == 0 {
		return func() ([]Link, error) { return nil, nil }
	}
	return models.ReadLater[Link](tx, "read the links that were followed",
		selectLinks+` WHERE bot_id = ? AND parameter = ANY(?::text[]) AND NOT archived`, botID, models.Array(parameters))
}

// LinkAmong finds the link that has exactly this parameter.
func LinkAmong(links []Link, parameter string) (link Link, found bool) {
	i := slices.IndexFunc(links, func(l Link) bool { return l.Parameter == parameter })
	if i < 0 {
		return Link{}, false
	}
	return links[i], true
}

// readLinks returns the links of a bot that meet a condition, which may end in an order and a limit.
func readLinks(tx *gorm.DB, b bot.Bot, condition string, args ...any) (links []Link, err error) {
	if err := tx.Raw(selectLinks+` WHERE bot_id = ? AND ?`, b.ID, gorm.Expr(condition, args...)).Scan(&links).Error; err != nil {
		return nil, fmt.Errorf("read the links of bot %d: %w", b.ID, err)
	}
	for i := range links {
		if l := &links[i]; !b.Sandbox {
			l.URL, l.GroupURL = b.Link()+"?start="+l.Parameter, b.Link()+"?startgroup="+l.Parameter
		}
	}
	return links, nil
}

func findLink(tx *gorm.DB, b bot.Bot, id int64) (Link, error) {
	links, err := readLinks(tx, b, `id = ?`, id)
	if err != nil {
		return Link{}, err
	}
	if len(links) == 0 {
		return Link{}, models.NotFound("There is no such link.")
	}
	return links[0], nil
}

func (s *Store) readableBot(ctx context.Context, actor account.Actor, botID int64) (bot.Bot, error) {
	if err := actor.RequireOnBot(account.ReadAudiences, botID); err != nil {
		return bot.Bot{}, err
	}
	return bot.Find(s.db.With(ctx), botID)
}

// Link returns one link.
func (s *Store) Link(ctx context.Context, actor account.Actor, botID, id int64) (Link, error) {
	b, err := s.readableBot(ctx, actor, botID)
	if err != nil {
		return Link{}, err
	}
	return findLink(s.db.With(ctx), b, id)
}

// Links lists a bot's links, archived ones too, newest first.
func (s *Store) Links(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[Link], error) {
	b, err := s.readableBot(ctx, actor, botID)
	if err != nil {
		return models.Page[Link]{}, err
	}
	return models.ReadPage(page, math.MaxInt64, func(l Link) int64 { return l.ID }, func(after int64, limit int) ([]Link, error) {
		return readLinks(s.db.With(ctx), b, `id < ? ORDER BY id DESC LIMIT ?`, after, limit)
	})
}
