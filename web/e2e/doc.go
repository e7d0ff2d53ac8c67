// Package e2e holds the tests and benchmarks that drive the real binary, or a
// browser. The files named harness_*_test.go are what they all build on.
package e2e
