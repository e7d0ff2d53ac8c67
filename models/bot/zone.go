package bot

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // A container may have no zone files.

	"gorm.io/gorm"

	"example.com/sluice/models"
)

const maxZoneLength = 64

var (
	zones sync.Map // name → *time.Location
	// Lower-case names in a zone directory, such as "localtime", differ between machines.
	zoneFormat   = regexp.MustCompile(`^[A-Z][A-Za-z0-9_+-]{0,30}(/[A-Z][A-Za-z0-9_+-]{0,30}){0,2}$`)
	offsetFormat = regexp.MustCompile(`^(?:utc|gmt)?([+-])(\d\d?)(?::?(\d\d))?$`)
	// zoneKey forgives the spaces of "new york" and "UTC + 3", and a typographer's minus.
	zoneKey = strings.NewReplacer(" ", "", "_", "", "−", "-", "–", "-")
)

// zonesOffTheHour keep their offset all year. The database has fixed zones only for whole hours.
var zonesOffTheHour = map[string]string{
	"-9:30": "Pacific/Marquesas", "+3:30": "Asia/Tehran", "+4:30": "Asia/Kabul", "+5:30": "Asia/Kolkata",
	"+5:45": "Asia/Kathmandu", "+6:30": "Asia/Yangon", "+8:45": "Australia/Eucla", "+9:30": "Australia/Darwin",
}

var zonesByKey = sync.OnceValue(func() map[string]string {
	// PostgreSQL reads these four as offsets without summer time, so the zones that they link to stand in.
	names := map[string]string{"cet": "Europe/Brussels", "met": "Europe/Brussels", "eet": "Europe/Athens", "wet": "Europe/Lisbon"}
	for name := range strings.FieldsSeq(cityZones) {
		names[keyOfZone(path.Base(name))] = name
	}
	for name := range strings.FieldsSeq(cityZones + otherZones) {
		names[keyOfZone(name)] = name
	}
	return names
})

func keyOfZone(typed string) string {
	return zoneKey.Replace(strings.ToLower(strings.TrimSpace(typed)))
}

// ParseZone reads "europe/berlin", "Moscow" or "UTC+3", and returns the zone's IANA
// name, which Go and PostgreSQL read alike. None is empty. It refuses as CodeInvalid.
func ParseZone(typed string) (string, error) {
	if models.MeansNothing(typed) {
		return "", nil
	}
	key := keyOfZone(typed)
	if offset := offsetFormat.FindStringSubmatch(key); offset != nil {
		hours, _ := strconv.Atoi(offset[2]) // The pattern admits only digits.
		return zoneAtOffset(offset[1], hours, cmp.Or(offset[3], "00"))
	}
	if name, ok := zonesByKey()[key]; ok {
		return name, nil
	}
	return "", notAZone(typed)
}

func zoneAtOffset(sign string, hours int, minutes string) (string, error) {
	offset := fmt.Sprintf("%s%d:%s", sign, hours, minutes)
	name := zonesOffTheHour[offset]
	if minutes == "00" {
		if hours == 0 {
			return "UTC", nil
		}
		name = zonesByKey()[keyOfZone(fixedZonePrefix+flipSign.Replace(sign)+strconv.Itoa(hours))]
	}
	if name == "" {
		return "", models.Invalid("timezone", "No place keeps UTC%s all year. Name a city, such as Adelaide or America/St_Johns.", offset)
	}
	return name, nil
}

// The database counts its fixed zones westwards: Etc/GMT-3 is three hours ahead of UTC.
const fixedZonePrefix = "Etc/GMT"

var flipSign = strings.NewReplacer("+", "-", "-", "+")

// ZoneLabel spells a zone for people, in a way that ParseZone reads back.
func ZoneLabel(name string) string {
	if offset, fixed := strings.CutPrefix(name, fixedZonePrefix); fixed && strings.ContainsAny(offset, "+-") {
		return "UTC" + flipSign.Replace(offset)
	}
	return name
}

// Zone loads a zone by its stored name, or refuses that as CodeInvalid.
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
	return nil, notAZone(name)
}

// TypedZone loads the zone that a person named. Naming none is refused.
func TypedZone(typed string) (*time.Location, error) {
	name, err := ParseZone(typed)
	if err != nil {
		return nil, err
	}
	if name == "" {
		return nil, notAZone(typed)
	}
	return Zone(name)
}

func notAZone(typed string) error {
	return models.Invalid("timezone", "%q is not a time zone. Use a name such as Europe/Berlin, a city such as Tokyo, or an offset such as UTC+3.", models.Storable(typed, maxZoneLength))
}

// FindZone returns a bot's time zone.
func FindZone(tx *gorm.DB, botID int64) (*time.Location, error) {
	owner, err := Find(tx, botID)
	if err != nil {
		return nil, err
	}
	return Zone(owner.Timezone)
}
