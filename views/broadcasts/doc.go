// Package broadcasts draws the list of broadcasts and the pages of one, from its audience and
// launch to its correction or recall.
package broadcasts
