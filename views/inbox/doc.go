// Package inbox draws what people write to the bots, and the team's answers.
package inbox
