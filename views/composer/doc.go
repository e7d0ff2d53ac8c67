// Package composer draws the Write step, where a broadcast's message is edited.
package composer
