package journal

import "slices"

// withoutTakenBack leaves out each opt-out that a file recorded by mistake, and the undo of its import took back.
// One that the backup holds stays, and so does its import, which can be undone again.
func (lost Lost) withoutTakenBack() Lost {
	type optOut struct {
		botID                int64
		digest, topic, stamp string
	}
	// An entry that takes one back has its time, so it follows it. The same word may be recorded anew after that.
	mistakes := map[optOut]int{}
	var standing Lost
	for _, c := range slices.Backward(lost) {
		switch which := (optOut{c.rowID, string(c.Digest), c.Detail, c.Stamp}); {
		case c.Kind == takenBack:
			mistakes[which]++
		case c.Kind == left && mistakes[which] > 0:
			mistakes[which]--
		default:
			standing = append(standing, c)
		}
	}
	slices.Reverse(standing)
	return standing
}
