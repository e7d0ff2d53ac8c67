package api

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
)

// answerOptions differ from encoding/json in one thing: an empty list or map is
// never null, so a script can always walk it.
var answerOptions = json.JoinOptions(jsonv1.DefaultOptionsV1(), json.FormatNilSliceAsNull(false), json.FormatNilMapAsNull(false))

// seenHeader gives a record's facts with an answer. A script that sends it back
// with a change has the change refused if they no longer hold.
const seenHeader = "Sluice-Seen"

// answerContext is a context that writes JSON with answerOptions, and a record's facts in seenHeader.
type answerContext struct{ echo.Context }

func (c answerContext) JSON(status int, value any) error { return c.write(status, value) }

func (c answerContext) JSONPretty(status int, value any, indent string) error {
	return c.write(status, value, jsontext.WithIndent(indent))
}

func (c answerContext) write(status int, value any, layout ...json.Options) error {
	body, err := json.Marshal(value, answerOptions, json.JoinOptions(layout...))
	if err != nil {
		return fmt.Errorf("encode the answer: %w", err)
	}
	if record, ok := value.(interface{ Facts() models.Facts }); ok {
		c.Response().Header().Set(seenHeader, string(record.Facts().Seen()))
	}
	return c.JSONBlob(status, append(body, '\n'))
}
