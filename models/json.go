package models

import (
	"database/sql/driver"
	"encoding/json"
)

// JSON binds a value as one JSON parameter. With jsonb_to_recordset, a slice
// of structs becomes the rows of a batch.
func JSON[T any](value T) driver.Valuer { return jsonParameter[T]{value} }

type jsonParameter[T any] struct{ value T }

func (p jsonParameter[T]) Value() (driver.Value, error) {
	encoded, err := json.Marshal(p.value)
	return string(encoded), err
}
