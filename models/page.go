package models

import "strconv"

const (
	defaultPageSize = 100
	maxPageSize     = 1000
)

// PageRequest asks for part of a list. Lists are paged by key, not by offset,
// so the last page of a million rows costs as little as the first.
type PageRequest struct {
	// Limit is the most items to return; zero means 100.
	Limit int
	// After is the Next of the page before; empty means the first page.
	After string
}

// Page is part of a list. Next is empty on the last one.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next"`
}

// ReadPage calls read for the items after the request's key, or after start
// on the first page. It refuses a bad limit or key as CodeInvalid.
func ReadPage[T any](request PageRequest, start int64, key func(T) int64, read func(after int64, limit int) ([]T, error)) (Page[T], error) {
	size, after := request.Limit, start
	if size == 0 {
		size = defaultPageSize
	}
	if size < 0 || size > maxPageSize {
		return Page[T]{}, Invalid("limit", "The limit must be between 1 and %d.", maxPageSize)
	}
	if request.After != "" {
		var err error
		if after, err = strconv.ParseInt(request.After, 10, 64); err != nil {
			return Page[T]{}, Invalid("after", `"after" must be the "next" of an earlier page.`)
		}
	}
	items, err := read(after, size+1)
	if err != nil {
		return Page[T]{}, err
	}
	if len(items) <= size {
		return Page[T]{Items: append([]T{}, items...)}, nil
	}
	return Page[T]{Items: items[:size], Next: strconv.FormatInt(key(items[size-1]), 10)}, nil
}

// PageOf pages a list that is small enough to read whole. Its keys are positions.
func PageOf[T any](request PageRequest, items []T) (Page[T], error) {
	var end int64
	return ReadPage(request, 0, func(T) int64 { return end }, func(after int64, limit int) ([]T, error) {
		rest := items[min(max(after, 0), int64(len(items))):]
		// ReadPage asks for one more than it returns, and wants the key of only the last that it returns.
		end = int64(len(items) - len(rest) + limit - 1)
		return rest[:min(limit, len(rest))], nil
	})
}
