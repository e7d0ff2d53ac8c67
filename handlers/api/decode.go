package api

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const maxQuotedLength = 100

// decodeOptions accept what encoding/json does, such as a name in any case or
// given twice, but refuse an unknown name, and give errors that have types.
var decodeOptions = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false), json.RejectUnknownMembers(true))

// decode reads the body as one JSON value with no fields beyond those of T.
func decode[T any](c echo.Context) (T, error) { return readJSON[T](c, false, models.MaxTextBytes) }

// decodeOptional is decode for a route whose body may be left out. That gives the zero T.
func decodeOptional[T any](c echo.Context) (T, error) {
	return readJSON[T](c, true, models.MaxTextBytes)
}

// decodeFiles is decodeOptional for a body whose strings hold whole files.
func decodeFiles[T any](c echo.Context) (T, error) { return readJSON[T](c, true, math.MaxInt) }

func readJSON[T any](c echo.Context, optional bool, maxString int) (value T, err error) {
	body, err := readBody(c, maxString)
	switch {
	case err != nil, body == nil && optional:
	case body == nil:
		err = errNoBody
	default:
		err = decodeInto(body, &value)
	}
	return value, err
}

var errNoBody = models.Invalid("", "This route needs a JSON body.")

// readBody returns JSON that is safe to decode, or nil if there is none.
func readBody(c echo.Context, maxString int) ([]byte, error) {
	body, err := readAll(c.Request())
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, models.Invalid("", "The body ended before its stated length.")
	}
	if err != nil {
		return nil, fmt.Errorf("read the body: %w", err)
	}
	// The JSON decoder's own check of UTF-8 would also refuse an escape such as \ud83d,
	// which a script sends when it cuts an emoji in half.
	if !utf8.Valid(body) {
		return nil, models.Invalid("", "The body is not UTF-8.")
	}
	// Editors on Windows save a byte order mark.
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if len(body) == 0 || string(body) == "null" {
		return nil, nil
	}
	return body, models.CheckJSONShape(body, maxString)
}

// readAll takes no more memory than a body of a stated length, which the route has limited.
func readAll(request *http.Request) ([]byte, error) {
	if request.ContentLength <= 0 {
		return io.ReadAll(request.Body)
	}
	body := make([]byte, request.ContentLength)
	_, err := io.ReadFull(request.Body, body)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return body, err
}

// decodeInto leaves alone the fields of value that body does not name.
func decodeInto[T any](body []byte, value *T) error {
	// The syntax is checked first, so that a broken body is not blamed on one of its fields.
	first, err := jsontext.NewDecoder(bytes.NewBuffer(body), decodeOptions).ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return models.Invalid("", "The body is not valid JSON: %s.", models.Storable(syntax.Err.Error(), maxQuotedLength))
	}
	if err == nil {
		err = json.Unmarshal(first, value, decodeOptions)
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		return explainMismatch(reflect.TypeFor[T](), mismatch)
	}
	if err != nil {
		return fmt.Errorf("decode the body: %w", err)
	}
	if len(first) < len(body) {
		return models.Invalid("", "The body goes on after its JSON value.")
	}
	return nil
}

// explainMismatch says why valid JSON does not fit the type of a route's input.
func explainMismatch(input reflect.Type, mismatch *json.SemanticError) error {
	// An UnmarshalJSON method words its own refusal.
	if models.CodeOf(mismatch.Err) != "" {
		return mismatch.Err
	}
	if errors.Is(mismatch.Err, json.ErrUnknownName) {
		name := models.Storable(mismatch.JSONPointer.LastToken(), maxQuotedLength)
		return models.Invalid(name, "This route has no field %q.", name)
	}
	if badTime, ok := errors.AsType[*time.ParseError](mismatch.Err); ok {
		return models.Invalid("", "%q is not an RFC 3339 time such as 2030-01-31T09:00:00Z.", models.Storable(badTime.Value, maxQuotedLength))
	}
	field := fieldPath(input, mismatch.JSONPointer)
	switch {
	case mismatch.GoType == reflect.TypeFor[time.Time]():
		return models.Invalid("", "The field %q takes an RFC 3339 time such as 2030-01-31T09:00:00Z.", field)
	case field == "":
		return models.Invalid("", "The body must be %s.", jsonKind(mismatch.GoType))
	}
	return models.Invalid(field, "The field %q takes %s.", field, jsonKind(mismatch.GoType))
}

// fieldPath names a place in a value of type t by its declared fields, without
// array indexes and map keys: /variants/en/TEXT is "variants.text".
func fieldPath(t reflect.Type, place jsontext.Pointer) string {
	var path []string
	for token := range place.Tokens() {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
			t = t.Elem()
		} else if t.Kind() == reflect.Struct {
			for _, field := range reflect.VisibleFields(t) {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); strings.EqualFold(name, token) {
					path, t = append(path, name), field.Type
					break
				}
			}
		}
	}
	return strings.Join(path, ".")
}

func jsonKind(t reflect.Type) i18n.Text {
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return i18n.T("a whole number of at most %d bits", t.Bits())
	case zero.CanFloat():
		return i18n.T("a number")
	case t.Kind() == reflect.Bool:
		return i18n.T("true or false")
	case t.Kind() == reflect.String:
		return i18n.T("a string")
	case t.Kind() == reflect.Slice:
		return i18n.T("an array")
	}
	return i18n.T("an object")
}
