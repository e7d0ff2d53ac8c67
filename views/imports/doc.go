// Package imports draws the upload of a list of subscribers and the steps that import it.
package imports
