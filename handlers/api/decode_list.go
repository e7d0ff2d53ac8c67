package api

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
)

// encodedList keeps the items of a JSON array as text, and decodes each when it is asked for.
type encodedList[T any] [][]byte

func (l encodedList[T]) Len() int { return len(l) }

func (l encodedList[T]) Item(index int) (item T, err error) {
	err = decodeInto(l[index], &item)
	return item, err
}

// decodeList refuses what decode would refuse as a []T, but never holds all the items decoded.
func decodeList[T any](c echo.Context) (encodedList[T], error) {
	body, err := readBody(c, models.MaxTextBytes)
	if err != nil {
		return nil, err
	}
	if body == nil {
		return nil, errNoBody
	}
	if err := decodeInto(body, new([]anyValue)); err != nil {
		return nil, err
	}
	items, err := splitArray(body)
	if err != nil {
		return nil, fmt.Errorf("split the body: %w", err)
	}
	list := encodedList[T](items)
	for i := range list {
		if _, err := list.Item(i); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// anyValue takes any JSON, and keeps nothing of it.
type anyValue struct{}

func (*anyValue) UnmarshalJSON([]byte) error { return nil }

// splitArray returns slices of array, not copies.
func splitArray(array []byte) (items [][]byte, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(array), decodeOptions)
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	for decoder.PeekKind() != ']' {
		item, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		items = append(items, array[end-len(item):end])
	}
	return items, nil
}
