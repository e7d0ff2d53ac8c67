// Package delivery draws the pages that tell what became of deliveries: review, failures and look-
// up.
package delivery
