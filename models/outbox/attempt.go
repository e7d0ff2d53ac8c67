package outbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Attempt is a call that did not plainly succeed.
type Attempt struct {
	DeliveryID int64     `json:"delivery_id"`
	ClaimedAt  time.Time `json:"claimed_at"`
	Reason     Reason    `json:"reason"`
	// HTTPStatus is zero if no answer came.
	HTTPStatus  int    `json:"http_status"`
	ErrorCode   int64  `json:"error_code"`
	Description string `json:"description"`
	RetryAfter  int64  `json:"retry_after"`
}

// AttemptsOf returns each delivery's attempts, oldest first.
func AttemptsOf(tx *gorm.DB, deliveries []Delivery) (map[int64][]Attempt, error) {
	ids := make([]int64, len(deliveries))
	for i, delivery := range deliveries {
		ids[i] = delivery.ID
	}
	var rows []Attempt
	err := tx.Table("attempts").Where("delivery_id = ANY (?)", models.Array(ids)).Order("claimed_at").Find(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read attempts: %w", err)
	}
	attempts := map[int64][]Attempt{}
	for _, row := range rows {
		attempts[row.DeliveryID] = append(attempts[row.DeliveryID], row)
	}
	return attempts, nil
}
