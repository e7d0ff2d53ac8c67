package models

import "strings"

// The callback data of Sluice's own buttons begins with one of these.
const (
	JoinPrefix     = "join:"
	LeavePrefix    = "leave:"
	LanguagePrefix = "language:"
	UndoPrefix     = "undo:"
)

// OwnButtonPrefix returns the beginning by which Sluice would take callback data for its own, or "".
func OwnButtonPrefix(data string) string {
	for _, prefix := range []string{JoinPrefix, LeavePrefix, LanguagePrefix, UndoPrefix} {
		if strings.HasPrefix(data, prefix) {
			return prefix
		}
	}
	return ""
}
