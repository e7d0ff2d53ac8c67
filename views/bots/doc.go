// Package bots draws the list of bots and the pages that connect and manage one.
package bots
