package standby

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/fileid"
)

// observation is what the database has stored about itself, beside what is true now.
type observation struct {
	Identity, IdentityNow   string
	Timeline, TimelineNow   string
	Directory, DirectoryNow string
	Synchronous             bool
	// Streamed says that this server was a streaming replica, and not recovered from an archive.
	Streamed     bool
	Last         installation.Pulse `gorm:"embedded"`
	PulsedAt     time.Time
	StandbyCause installation.Cause
	// KnownPulse is the highest pulse of this term that the process knows of, or zero.
	KnownPulse int64 `gorm:"-"`
}

func (w *Watch) observe(tx *gorm.DB, lock string) (seen observation, err error) {
	// Read before the database: another process that shares the directory may write a
	// later pulse in between, and the database would then seem to have lost data.
	knownPulses := w.pulses.recall()
	// Only a privileged role is shown the server's directory.
	err = tx.Raw(`
		SELECT *, database_identity() AS identity_now, database_timeline() AS timeline_now,
		       (SELECT 'path ' || setting FROM pg_settings WHERE name = 'data_directory') AS directory_now,
		       pg_last_wal_receive_lsn() IS NOT NULL AS streamed
		FROM installation ` + lock).Scan(&seen).Error
	if err == nil && w.place.ClusterDir != "" {
		// PostgreSQL rewrites this file in place and often, so even rsync makes it anew.
		seen.DirectoryNow, err = fileid.Of(filepath.Join(w.place.ClusterDir, "global", "pg_control"))
		seen.DirectoryNow = "file " + seen.DirectoryNow
	}
	if err != nil {
		return seen, fmt.Errorf("read the database's identity: %w", err)
	}
	seen.KnownPulse = knownPulses[seen.Last.Term]
	if seen.TimelineNow == "replica" {
		return seen, errors.New("the database is a replica, which cannot be written to")
	}
	return seen, nil
}

func (s observation) unchanged() bool {
	return s.Identity == s.IdentityNow && s.Timeline == s.TimelineNow && !s.inOtherDirectory() && (s.Directory != "" || s.DirectoryNow == "")
}

// inOtherDirectory compares two values only if they are of one sort, "path …" or "file …".
func (s observation) inOtherDirectory() bool {
	was, _, _ := strings.Cut(s.Directory, " ")
	is, _, _ := strings.Cut(s.DirectoryNow, " ")
	return was == is && s.Directory != s.DirectoryNow
}

// newCause returns why a standby must begin now, and nothing if none must.
func (s observation) newCause() installation.Cause {
	if s.Identity == "" || s.StandbyCause != "" {
		return ""
	}
	switch {
	case s.Identity != s.IdentityNow:
		return installation.Copied
	case s.Timeline != s.TimelineNow:
		// Without a remembered pulse this could be a clone, promoted beside a primary that runs on.
		if s.Synchronous && s.Streamed && s.KnownPulse > 0 && s.KnownPulse <= s.Last.Pulse {
			return ""
		}
		return installation.FailedOver
	case s.inOtherDirectory():
		return installation.Copied
	case s.KnownPulse > s.Last.Pulse:
		return installation.Rewound
	}
	return ""
}
