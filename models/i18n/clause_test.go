package i18n_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"

	"example.com/sluice/models/i18n"
)

func TestAClauseLosesItsCapitalOnlyInEnglish(t *testing.T) {
	t.Parallel()
	translations := catalog.NewBuilder()
	require.NoError(t, translations.SetString(language.German, "Copies wait.", "Kopien warten."))
	german := i18n.NewLanguage(language.German, translations)

	clause := i18n.Clause(i18n.T("Copies wait."))
	assert.Equal(t, "copies wait", clause.String())
	assert.Equal(t, "Kopien warten", clause.In(german))
	assert.Equal(t, "Telegram refused it", i18n.Clause(i18n.T("Telegram refused it.")).String())
	assert.True(t, i18n.Clause(i18n.Text{}).IsZero())
}
