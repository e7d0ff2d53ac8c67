// Package subscribers draws a bot's subscribers, their growth and their segments.
package subscribers
