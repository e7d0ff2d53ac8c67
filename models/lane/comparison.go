package lane

const (
	// fade is what each wait leaves of the earlier ones in a comparison's sums.
	fade = 0.9
	// Slowing down is in vain once it has met fewestInVain waits that it should have avoided.
	fewestInVain = 2
	// Slowing down has paid once a stretch lasts paidOff times its wait.
	paidOff = 20
	// After slowing down in vain, firstPatience waits are let pass. That doubles each time, up to mostPatience.
	firstPatience = 4
	mostPatience  = 64
)

// comparison tells whether slowing down pays, by what got through at the full pace, waits included.
// No limit is below that. So waits that still come at a lower pace come by chance, and no cut will stop them.
type comparison struct {
	// Messages and Seconds sum the recent stretches at the full pace, each with its wait.
	Messages float64 `json:"messages,omitzero"`
	Seconds  float64 `json:"seconds,omitzero"`
	// InVain counts the waits met since then at a pace below theirs.
	InVain int `json:"in_vain,omitzero"`
	// Patience is how many waits were to be let pass after the last cut in vain, and PatienceLeft how many still are.
	Patience     int `json:"patience,omitzero"`
	PatienceLeft int `json:"patience_left,omitzero"`
}

func (c *comparison) add(wait judgedWait) {
	switch s := wait.After; {
	case s.Alone:
		// It may be about one chat.
	case wait.LimitBefore == 0:
		c.Messages, c.Seconds = c.Messages*fade+float64(s.Messages), c.Seconds*fade+s.Seconds+wait.Seconds
		c.InVain = 0
	case s.Seconds > paidOff*wait.Seconds:
		c.InVain, c.Patience = 0, 0
	case s.Pace*c.Seconds < c.Messages:
		c.InVain++
	}
}

func (c *comparison) favoursFullPace() bool { return c.InVain >= fewestInVain }

// startOver measures the full pace anew, and for longer than the last time.
func (c *comparison) startOver() {
	patience := min(max(2*c.Patience, firstPatience), mostPatience)
	*c = comparison{Patience: patience, PatienceLeft: patience}
}
