package outbox

import (
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// Recipient is the part of a subscriber that placeholders show.
type Recipient struct {
	FirstName, LastName, Username string
	Attributes                    map[string]string `gorm:"serializer:json"`
	// Cells are the chat's row in the broadcast's sheet. RecipientColumns does not select them.
	Cells map[string]string `gorm:"serializer:json"`
}

// RecipientColumns selects a Recipient from a subscriber, s. Having no attributes is NULL, which costs no decoding.
const RecipientColumns = `s.first_name, s.last_name, s.username, NULLIF(s.attributes, '{}') AS attributes`

// RecipientOf is RecipientColumns for a subscriber who has been read already.
func RecipientOf(s subscriber.Subscriber) Recipient {
	return Recipient{FirstName: s.FirstName, LastName: s.LastName, Username: s.Username, Attributes: s.Attributes}
}

// Values are what the recipient's copy of a broadcast is filled with, but for its unsubscribe button.
func (r Recipient) Values(broadcastID int64, noticeDate time.Time) content.Values {
	return content.Values{
		FirstName: r.FirstName, LastName: r.LastName, Username: r.Username, Attributes: r.Attributes, Row: r.Cells,
		NoticeNumber: broadcastID, NoticeDate: noticeDate,
	}
}

// HasValue is true of s, a row with RecipientColumns and cells, if its Values show something for a personal placeholder.
func HasValue(placeholder string) clause.Expr {
	return models.Shows(ValueOf(placeholder))
}

// ValueOf selects from such a row what it has for a personal placeholder, or NULL.
func ValueOf(placeholder string) clause.Expr {
	if attribute, ok := strings.CutPrefix(placeholder, models.AttributePrefix); ok {
		return gorm.Expr(`(s.attributes ->> ?::text)`, attribute)
	}
	if column, ok := content.ColumnOf(placeholder); ok {
		return gorm.Expr(`(s.cells ->> ?::text)`, column)
	}
	return gorm.Expr(`?`, clause.Column{Table: "s", Name: placeholder})
}
