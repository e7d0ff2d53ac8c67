// Package delivery draws the pages that tell what became of deliveries: Review, Failures and Look up.
package delivery
