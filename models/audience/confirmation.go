package audience

// WithinOnePercent reports whether a count is still the one that somebody confirmed. A large list never holds still.
func WithinOnePercent(confirmed, actual int64) bool {
	smaller, larger := min(confirmed, actual), max(confirmed, actual)
	return smaller >= 0 && larger-smaller <= larger/100
}
