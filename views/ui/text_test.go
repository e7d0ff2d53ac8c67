package ui

import (
	"errors"
	"testing"
	"time"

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

func TestATimeInATextIsDrawnForTheViewersZone(t *testing.T) {
	t.Parallel()
	at := i18n.Time(time.Date(2026, time.March, 4, 5, 6, 0, 0, time.UTC))
	html, err := templ.ToGoHTML(t.Context(), ShowWithTimes(i18n.Sentences(i18n.T("Left %s on %s.", "<b>", at), i18n.T("No more."))))
	require.NoError(t, err)
	assert.EqualValues(t, `Left &lt;b&gt; on <time datetime="2026-03-04T05:06:00Z" data-local="minute">4 Mar 2026, 05:06 UTC</time>. No more.`, html)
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
	assert.Equal(t, "1\u00a0204", Number(ctx, 1204))
}
