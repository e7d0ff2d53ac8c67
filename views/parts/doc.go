// Package parts holds what several subjects of the console share: addresses, badges, words, frames
// and the message bubble. Unlike ui, it knows about broadcasts, bots and subscribers. What only one
// subject needs stays with that subject.
package parts
