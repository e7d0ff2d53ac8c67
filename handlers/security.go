package handlers

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
)

var securityHeaders = map[string]string{
	"Content-Security-Policy":    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
	"Cross-Origin-Opener-Policy": "same-origin",
	"Referrer-Policy":            "same-origin",
	"X-Content-Type-Options":     "nosniff",
	"X-Frame-Options":            "DENY",
	// Pages hold personal data and new tokens. Assets set their own.
	"Cache-Control": "no-store",
}

func secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		for name, value := range securityHeaders {
			c.Response().Header().Set(name, value)
		}
		return next(c)
	}
}

// refuseCrossOrigin stops other sites from posting with a user's cookie.
// Programs send neither Origin nor Sec-Fetch-Site, and pass.
func refuseCrossOrigin(publicURL string) echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	// Behind a proxy that rewrites Host, Sluice's own pages would look foreign.
	if public, err := url.Parse(publicURL); err == nil && public.Host != "" {
		_ = protection.AddTrustedOrigin(public.Scheme + "://" + public.Host) // One it refuses just stays untrusted.
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if protection.Check(c.Request()) != nil {
				return models.Refuse(models.CodeForbidden, "This request came from another site, so Sluice did not act on it.")
			}
			return next(c)
		}
	}
}
