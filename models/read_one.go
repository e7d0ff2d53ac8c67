package models

import (
	"errors"

	"gorm.io/gorm"
)

// ReadOne reads the first row of a query, built with GORM or written as SQL.
// It is the one way to learn that there is no such row.
func ReadOne[T any](query *gorm.DB) (row T, found bool, err error) {
	err = query.Take(&row).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return row, false, nil
	}
	return row, err == nil, err
}
