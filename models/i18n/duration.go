package i18n

import "time"

// Duration gives the two largest units, rounded up to a second: "2 h 5 min".
func Duration(d time.Duration) Text {
	total := int64((max(d, 0) + time.Second - 1) / time.Second)
	days, hours, minutes, seconds := total/86400, total/3600%24, total/60%60, total%60
	switch {
	case days > 0 && hours > 0:
		return T("%d d %d h", days, hours)
	case days > 0:
		return T("%d d", days)
	case hours > 0 && minutes > 0:
		return T("%d h %d min", hours, minutes)
	case hours > 0:
		return T("%d h", hours)
	case minutes > 0 && seconds > 0:
		return T("%d min %d s", minutes, seconds)
	case minutes > 0:
		return T("%d min", minutes)
	}
	return T("%d s", seconds)
}
