package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
)

const maxQuotedLength = 100

// decode reads the body as one JSON value with no fields beyond those of T.
func decode[T any](c echo.Context) (T, error) { return readJSON[T](c, false) }

// decodeOptional is decode for a route whose body may be left out. That gives the zero T.
func decodeOptional[T any](c echo.Context) (T, error) { return readJSON[T](c, true) }

func readJSON[T any](c echo.Context, optional bool) (value T, err error) {
	body, err := io.ReadAll(c.Request().Body)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return value, models.Invalid("", "The body ended before its stated length.")
	}
	if err != nil {
		return value, fmt.Errorf("read the body: %w", err)
	}
	// Editors on Windows save a byte order mark.
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if len(body) == 0 || string(body) == "null" {
		if optional {
			return value, nil
		}
		return value, models.Invalid("", "This route needs a JSON body.")
	}
	// The decoder would swap bad bytes for U+FFFD without a word.
	if !utf8.Valid(body) {
		return value, models.Invalid("", "The body is not UTF-8.")
	}
	err = decodeInto(body, &value)
	return value, err
}

// decodeInto leaves alone the fields of value that body does not name.
func decodeInto[T any](body []byte, value *T) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return explainJSON(err)
	}
	if decoder.InputOffset() < int64(len(body)) {
		return models.Invalid("", "The body goes on after its JSON value.")
	}
	return nil
}

func explainJSON(err error) error {
	if models.CodeOf(err) != "" {
		return err
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return models.Invalid("", "The body must be %s.", jsonKind(mismatch.Type))
		}
		return models.Invalid(mismatch.Field, "The field %q takes %s.", mismatch.Field, jsonKind(mismatch.Type))
	}
	if badTime, ok := errors.AsType[*time.ParseError](err); ok {
		return models.Invalid("", "%q is not an RFC 3339 time such as 2030-01-31T09:00:00Z.", models.Storable(badTime.Value, maxQuotedLength))
	}
	// encoding/json has no type for this error.
	if quoted, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		field := models.Storable(strings.Trim(quoted, `"`), maxQuotedLength)
		return models.Invalid(field, "This route has no field %q.", field)
	}
	return models.Invalid("", "The body is not valid JSON: %s.", err)
}

func jsonKind(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return fmt.Sprintf("a whole number of at most %d bits", t.Bits())
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Slice:
		return "an array"
	}
	return "an object"
}
