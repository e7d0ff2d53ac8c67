// Package apidocs draws the API reference.
package apidocs
