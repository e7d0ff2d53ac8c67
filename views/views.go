// Package views holds the console's screens, a file for each. Their shared parts are in ui.
package views
