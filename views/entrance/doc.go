// Package entrance draws the pages that need no session: set-up, sign-in and the page that explains
// a problem.
package entrance
