package ui

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestFormats(t *testing.T) {
	t.Parallel()
	for _, test := range [][2]string{
		{"1,204,000", Number(1204000)},
		{"1 copy", Plural(1, "copy", "copies")},
		{"0 copies", Plural(0, "copy", "copies")},
		{"0%", Percent(0, 0)},
		{"<0.1%", Percent(1, 1e6)},
		{"99.9%", Percent(999999, 1e6)},
		{"100%", Percent(7, 7)},
		{"0 s", Duration(-time.Minute)},
		{"1 s", Duration(time.Millisecond)},
		{"1 min", Duration(59500 * time.Millisecond)},
		{"2 h 5 min", Duration(125 * time.Minute)},
		{"1 d 1 h", Duration(25 * time.Hour)},
	} {
		assert.Equal(t, test[0], test[1])
	}
}
