package ui

import (
	"context"
	"fmt"

	"example.com/sluice/models/i18n"
)

// Number groups digits as the viewer's language does: 1,204,000. It is for counts, not for ids.
func Number[I i18n.Integer](ctx context.Context, n I) string { return T(ctx, "%d", i18n.Count(n)) }

// Percent gives a share to one decimal. Only all reads as 100%, and only none as 0%.
func Percent(part, whole int64) string {
	switch {
	case part <= 0 || whole <= 0:
		return "0%"
	case part*1000 < whole:
		return "<0.1%"
	}
	return fmt.Sprintf("%g%%", float64(part*1000/whole)/10)
}
