package models_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

func jsonList(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func jsonMembers(n int) string { return "{" + strings.Repeat(`"a":{},`, n-1) + `"a":1}` }

func TestJSONThatWouldBlowUpIsRefusedWithItsLimit(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text, want string
		code       models.Code
	}{
		{jsonList("{}", 10_001), "the limit is 1,000 a call", models.CodeTooLarge},
		{jsonList("0", 10_001), "the limit is 1,000 a call", models.CodeTooLarge},
		{`{"audience":{"include":` + jsonList("{}", 10_001) + `}}`, `"audience.include" has more than 10,000 items`, models.CodeInvalid},
		{`[{"attributes":` + jsonMembers(10_001) + `}]`, `"attributes" has more than 10,000 items`, models.CodeInvalid},
		{jsonMembers(10_001), "an object of more than 10,000 items", models.CodeInvalid},
		{jsonList(jsonList("0", 250), 1000), "more than 250,000 values", models.CodeTooLarge},
		{`{"` + strings.Repeat("x", 1<<20) + `":1}`, "the limit is 1,048,576", models.CodeInvalid},
		{strings.Repeat(`{"a":[`, 101), "nested more than 200 deep", models.CodeInvalid},
	} {
		err := models.CheckJSONShape([]byte(c.text), models.MaxTextBytes)
		require.ErrorContains(t, err, c.want)
		assert.Equal(t, c.code, models.CodeOf(err), c.want)
	}
}

func TestJSONWithinTheLimitsOrBrokenIsLeftToItsDecoder(t *testing.T) {
	t.Parallel()
	fullest := jsonList(fmt.Sprintf(`{"chat_id":1,"topics":%s,"attributes":%s}`, jsonList(`"a"`, 90), jsonMembers(50)), models.MaxBatch)
	for _, text := range []string{jsonList("{}", 10_000), jsonMembers(10_000), fullest, strings.Repeat("[", 200), `{"a":`, "]", ""} {
		assert.NoError(t, models.CheckJSONShape([]byte(text), models.MaxTextBytes), "%.20s", text)
	}
}
