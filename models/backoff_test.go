package models_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models"
)

func TestABackoffDoublesUpToItsLongestPause(t *testing.T) {
	t.Parallel()
	backoff := models.Backoff{First: 5 * time.Second, Longest: time.Minute}
	for failures, seconds := range map[int]int{0: 5, 1: 10, 3: 40, 4: 60, math.MaxInt: 60} {
		assert.Equal(t, time.Duration(seconds)*time.Second, backoff.After(failures), "after %d earlier failures", failures)
	}
}
