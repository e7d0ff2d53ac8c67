package ui

import (
	"go/ast"
	goparser "go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/a-h/templ/parser/v2"
	"github.com/a-h/templ/parser/v2/visitor"
	"github.com/stretchr/testify/require"
)

var (
	word   = regexp.MustCompile(`\pL{2}`)
	entity = regexp.MustCompile(`&\w+;`)
	// Class names and addresses are strings too, so Go code is judged by what only English looks like.
	labelOrSentence = regexp.MustCompile(`^[A-Z][a-z]+( |$|[.,:!?'])|[a-z]+ [a-z]+[.?!]$|^ [a-z]+ ?|[a-z] $`)
	timeLayout      = regexp.MustCompile(`\bJan(uary)?\b|15:04`)

	untranslatedElements = []string{"code", "kbd", "pre", "script", "style"}
	spokenAttributes     = []string{"alt", "aria-label", "placeholder", "title", "data-label"}
	textCalls            = []string{"T", "N", "HTML", "HTMLN", "Verbatim"}
	// sameInEveryLanguage are names, keys and commands.
	sameInEveryLanguage = []string{"Sluice", "Alex", "Sample", "Control", "Ctrl", "/start "}
)

func TestTemplatesSayNothingExceptThroughAText(t *testing.T) {
	t.Parallel()
	for _, path := range sources(t, "../*/*.templ") {
		template, err := parser.Parse(path)
		require.NoError(t, err)
		walk := visitor.New()
		enter := walk.Element
		walk.Element = func(element *parser.Element) error {
			if slices.Contains(untranslatedElements, element.Name) {
				return nil
			}
			return enter(element)
		}
		walk.Text = func(text *parser.Text) error {
			if word.MatchString(entity.ReplaceAllString(text.Value, "")) && !slices.Contains(sameInEveryLanguage, text.Value) {
				t.Errorf("%s:%d: %q", path, text.Range.From.Line+1, text.Value)
			}
			return nil
		}
		walk.ConstantAttribute = func(attribute *parser.ConstantAttribute) error {
			if slices.Contains(spokenAttributes, attribute.Key.String()) && word.MatchString(attribute.Value) {
				t.Errorf("%s: %s", path, attribute)
			}
			return nil
		}
		require.NoError(t, template.Visit(walk))
	}
}

func TestViewsHoldNoEnglishOutsideAText(t *testing.T) {
	t.Parallel()
	for _, path := range sources(t, "../*/*.go") {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := goparser.ParseFile(token.NewFileSet(), path, nil, goparser.SkipObjectResolution)
		require.NoError(t, err)
		allowed := map[ast.Node]bool{}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && (makesText(call) || writesMarkup(call)) {
				allowFormats(call, allowed)
			}
			if literal, ok := node.(*ast.BasicLit); ok && !allowed[node] {
				if text, _ := strconv.Unquote(literal.Value); looksEnglish(text) {
					t.Errorf("%s: %s", path, literal.Value)
				}
			}
		}
	}
}

func looksEnglish(text string) bool {
	return labelOrSentence.MatchString(text) && !timeLayout.MatchString(text) && !slices.Contains(sameInEveryLanguage, text)
}

func makesText(call *ast.CallExpr) bool {
	name := types.ExprString(call.Fun)
	return slices.Contains(textCalls, name[strings.LastIndex(name, ".")+1:])
}

// writesMarkup knows the call that templ generates for a template's own HTML.
func writesMarkup(call *ast.CallExpr) bool {
	return types.ExprString(call.Fun) == "templruntime.WriteString"
}

func allowFormats(call *ast.CallExpr, allowed map[ast.Node]bool) {
	for _, arg := range call.Args {
		ast.Inspect(arg, func(node ast.Node) bool {
			allowed[node] = true
			_, joined := node.(*ast.BinaryExpr)
			return joined
		})
	}
}

func sources(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}
