// Package settings draws the installation's settings (users, API tokens, alerts, the audit log and
// standby) and a person's own account.
package settings
