// Package sandboxchat draws the sandbox's simulated chat.
package sandboxchat
