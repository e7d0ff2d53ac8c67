// Package overview draws the console's first page: what needs attention, and what is being sent.
package overview
