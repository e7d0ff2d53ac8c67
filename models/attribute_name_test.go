package models_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models"
)

func TestAHeadingMakesAnAttributeNameThatCanBeTyped(t *testing.T) {
	t.Parallel()
	for heading, want := range map[string]string{
		" Sign-up Date ":         "sign_up_date",
		"Город (2)":              "город_2",
		"पूरा नाम":               "पूरा_नाम",
		strings.Repeat("é", 100): strings.Repeat("é", models.MaxAttributeName),
	} {
		name := models.NameFromHeading(heading)
		assert.Equal(t, want, name)
		assert.True(t, models.IsAttributeName(name), name)
		assert.Equal(t, name, models.TypedAttributeName(name))
	}
}
