package ui

import (
	"errors"
	"testing"

	"github.com/a-h/templ"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"

	"example.com/sluice/models/i18n"
)

func TestASentenceWithMarkupKeepsItsArgumentsText(t *testing.T) {
	t.Parallel()
	type name string
	const hostile, escaped = `<b>"`, "&lt;b&gt;&#34;"
	for arg, want := range map[string]struct {
		arg  any
		html string
	}{
		"String":    {hostile, escaped},
		"NamedType": {name(hostile), escaped},
		"Text":      {i18n.T("Of %s", hostile), "Of " + escaped},
		"Error":     {errors.New(hostile), escaped},
		"Slice":     {[]string{hostile}, "[" + escaped + "]"},
		"Count":     {i18n.Count(1200), "1,200"},
		"Component": {templ.Raw("<time></time>"), "<time></time>"},
	} {
		html, err := templ.ToGoHTML(t.Context(), HTMLN(2, "<em>%d</em> %v", "<em>%d</em> %v", want.arg))
		require.NoError(t, err)
		assert.EqualValues(t, "<em>2</em> "+want.html, html, arg)
	}
}

func TestAPageIsInItsViewersLanguage(t *testing.T) {
	t.Parallel()
	words := catalog.NewBuilder()
	require.NoError(t, words.SetString(language.Russian, "Pause", "Пауза"))
	require.NoError(t, words.SetString(language.Russian, "Press <em>%s</em>.", "Нажмите <em>%s</em>."))
	ctx := WithRequest(t.Context(), Request{Language: i18n.NewLanguage(language.Russian, words)})

	html, err := templ.ToGoHTML(ctx, HTML("Press <em>%s</em>.", i18n.T("Pause")))
	require.NoError(t, err)
	assert.EqualValues(t, "Нажмите <em>Пауза</em>.", html)
	assert.Equal(t, "Пауза", T(ctx, "Pause"))
}
