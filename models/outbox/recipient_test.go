package outbox_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/web/localdb/dbtest"
)

func TestTheDatabaseAndATemplateAgreeOnWhoHasAValue(t *testing.T) {
	t.Parallel()
	tx := dbtest.New(t).With(t.Context())
	names := []string{"attr.plan", "attr.Plan"}
	for _, builtIn := range content.BuiltIns() {
		if builtIn.Personal {
			names = append(names, builtIn.Name)
		}
	}
	for _, name := range names {
		template, err := content.Compile(content.Content{Variants: map[string]content.Variant{"en": {Text: "Hi {{" + name + "}}"}}})
		require.NoError(t, err)
		for _, value := range []string{"", " ", "\u200b", "\u3164", "\u0301", "\u202e", "\u0301a", "Ann", "😀"} {
			var row struct {
				outbox.Recipient
				HasValue bool
			}
			require.NoError(t, tx.Raw(`
				SELECT s.*, ? AS has_value FROM (
					SELECT `+outbox.RecipientColumns+` FROM (
						SELECT v AS first_name, v AS last_name, v AS username, jsonb_build_object('plan', v) AS attributes FROM (SELECT ?::text AS v) given
					) s
				) s`, outbox.HasValue(name), value).Scan(&row).Error)
			assert.Equal(t, len(template.Gaps("en", row.Values(1, time.Time{}))) == 0, row.HasValue, "%s is %+q", name, value)
		}
	}
}
