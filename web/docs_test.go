package web

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var sourcePath = regexp.MustCompile("`((?:handlers|models|sender|static|views|web)/[\\w./-]+)`")

// The architecture page leads a newcomer from file to file, and files move.
func TestEveryFileThatTheDocsNameExists(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	named := 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, match := range sourcePath.FindAllSubmatch(text, -1) {
			named++
			_, err := os.Stat(filepath.Join("..", string(match[1])))
			assert.NoError(t, err, page)
		}
	}
	assert.Positive(t, named)
}
