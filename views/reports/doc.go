// Package reports draws the results of a broadcast.
package reports
