package subscriber

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
)

// Holder is a subscriber who has some value.
type Holder struct {
	BotID, ChatID int64
	// Attribute is the name under which they have it.
	Attribute string
}

// Holders finds up to limit subscribers of the bots who have an attribute with this whole value, in any letter case.
// The caller has checked the permission. It scans, since an index of every value would slow every import.
func Holders(ctx context.Context, db *models.DB, botIDs []int64, value string, limit int) ([]Holder, error) {
	// Searching a row's JSON as one text is quicker than taking it apart, and a third quicker still with only ASCII to fold.
	asText := `attributes::text COLLATE "C"`
	if strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII }) {
		asText = `attributes::text`
	}
	return heavy.Share(ctx, heavy.Scans, heavy.KeyOf("holders", botIDs, value, limit), func(ctx context.Context) (holders []Holder, err error) {
		// IS TRUE keeps the planner from an index. A plain scan is shared among the database's cores.
		// Outside a SELECT of its own, the value would be turned into JSON again for each row.
		err = db.With(ctx).Raw(`
			SELECT s.bot_id, s.chat_id, a.key AS attribute
			FROM (
				SELECT bot_id, chat_id, attributes FROM subscribers
				WHERE (bot_id = ANY (?) AND strpos(lower(`+asText+`), (SELECT ': ' || lower(to_jsonb(?::text)::text))) > 0) IS TRUE LIMIT ?
			) s
			CROSS JOIN LATERAL (SELECT key FROM jsonb_each_text(s.attributes) WHERE lower(value) = lower(?) LIMIT 1) a
			ORDER BY s.chat_id`, models.Array(botIDs), value, limit, value).Scan(&holders).Error
		if err != nil {
			return nil, fmt.Errorf("find subscribers by an attribute: %w", err)
		}
		return holders, nil
	})
}
