package subscriber_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

func TestAttributesAreReadFromJSONAsText(t *testing.T) {
	t.Parallel()
	var got subscriber.Attributes
	require.NoError(t, json.Unmarshal([]byte(`{"a": "old", "a": "\u00e9\ud83d", "b": 1.50, "c": true, "d": null, "e": 12345678901234567890}`), &got))
	assert.Equal(t, subscriber.Attributes{"a": "é\uFFFD", "b": "1.50", "c": "true", "d": "", "e": "12345678901234567890"}, got)
	require.NoError(t, json.Unmarshal([]byte(`null`), &got))
	assert.Empty(t, got)
	for _, text := range []string{`[]`, `"a"`, `{"a": []}`, `{"a": {}}`} {
		assert.Equal(t, models.CodeInvalid, models.CodeOf(json.Unmarshal([]byte(text), &got)), text)
	}
}
