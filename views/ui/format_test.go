package ui

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFormats(t *testing.T) {
	t.Parallel()
	for _, test := range [][2]string{
		{"1,204,000", Number(t.Context(), 1204000)},
		{"0%", Percent(0, 0)},
		{"<0.1%", Percent(1, 1e6)},
		{"99.9%", Percent(999999, 1e6)},
		{"100%", Percent(7, 7)},
	} {
		assert.Equal(t, test[0], test[1])
	}
}
