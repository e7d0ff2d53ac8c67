package bot

import (
	"regexp"
	"sync"
	"time"
	_ "time/tzdata" // A container may have no zone files.

	"example.com/sluice/models"
)

var (
	zones sync.Map // name → *time.Location
	// Lower-case names in a zone directory, such as "localtime", differ between machines.
	zoneFormat = regexp.MustCompile(`^[A-Z][A-Za-z0-9_+-]{0,30}(/[A-Z][A-Za-z0-9_+-]{0,30}){0,2}$`)
)

// Zone loads an IANA time zone, or refuses its name as CodeInvalid.
func Zone(name string) (*time.Location, error) {
	if cached, ok := zones.Load(name); ok {
		return cached.(*time.Location), nil //nolint:forcetypeassert // Nothing else is stored.
	}
	if zoneFormat.MatchString(name) && name != "Local" {
		if zone, err := time.LoadLocation(name); err == nil {
			zones.Store(name, zone)
			return zone, nil
		}
	}
	return nil, models.Invalid("timezone", "%q is not a time zone. Use a name such as Europe/Berlin, Asia/Tokyo or UTC.", models.Storable(name, 64))
}
