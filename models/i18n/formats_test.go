package i18n_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/i18n"
)

// formatCalls gives the position of the first format in each call that takes one.
var formatCalls = map[string]int{
	"i18n.T": 0, "ui.T": 1, "ui.HTML": 0,
	"models.Refuse": 1, "models.Invalid": 1, "models.Conflict": 0, "models.NotFound": 0,
}

// pluralCalls is formatCalls for those that take a singular and then a plural.
var pluralCalls = map[string]int{"i18n.N": 1, "ui.N": 2, "ui.HTMLN": 1}

// A format that is put together while the program runs is a key that no translator ever sees.
// go vet holds a format against its arguments, but cannot do that for a plural.
func TestEveryFormatIsWrittenOutAndEveryPluralFitsItsArguments(t *testing.T) {
	t.Parallel()
	checked := 0
	eachCall(t, "../..", func(place token.Position, name string, args []ast.Expr) {
		if at, ok := formatCalls[name]; ok {
			checked++
			_, written := literal(args[at])
			assert.True(t, written || isPassedOn(args[at]), "%s: the format of %s is not a literal", place, name)
		}
		if at, ok := pluralCalls[name]; ok && !isPassedOn(args[at]) {
			for _, arg := range args[at : at+2] {
				format, written := literal(arg)
				assert.True(t, written, "%s: a format of %s is not a literal", place, name)
				others := slices.Repeat([]any{anyValue{}}, len(args)-at-2)
				assert.NotContains(t, i18n.N(2, "", format, others...).String(), "%!", "%s", place)
			}
		}
	})
	assert.Greater(t, checked, 100, "the sources were not found")
}

// anyValue suits every verb.
type anyValue struct{}

func (anyValue) Format(fmt.State, rune) {}

// isPassedOn knows the parameters of a function that wraps one of the calls.
func isPassedOn(arg ast.Expr) bool {
	return slices.Contains([]string{"format", "singular", "plural"}, types.ExprString(arg))
}

func literal(arg ast.Expr) (string, bool) {
	switch arg := arg.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(arg.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, leftWritten := literal(arg.X)
		right, rightWritten := literal(arg.Y)
		return left + right, leftWritten && rightWritten
	}
	return "", false
}

// eachCall visits every call outside the tests, named with its package.
func eachCall(t *testing.T, root string, visit func(place token.Position, name string, args []ast.Expr)) {
	t.Helper()
	files := token.NewFileSet()
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				name := types.ExprString(call.Fun)
				if !strings.Contains(name, ".") {
					name = file.Name.Name + "." + name
				}
				visit(files.Position(call.Pos()), name, call.Args)
			}
		}
		return nil
	}))
}
