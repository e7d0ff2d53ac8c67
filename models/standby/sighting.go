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

// sighting is what the database has stored of itself, beside what it is now.
type sighting struct {
	Identity, IdentityNow   string
	Timeline, TimelineNow   string
	Directory, DirectoryNow string
	Synchronous             bool
	// Streamed says that this server was a streaming replica, and not recovered from an archive.
	Streamed     bool
	Last         installation.Pulse `gorm:"embedded"`
	PulsedAt     time.Time
	StandbyCause installation.Cause
	// Witnessed is the highest pulse of this term that the process knows of, or zero.
	Witnessed int64 `gorm:"-"`
}

func (w *Watch) see(tx *gorm.DB, lock string) (seen sighting, err error) {
	// First, or a later pulse of a process that shares the directory would look like a loss.
	witnessed := w.witness.recall()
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
	seen.Witnessed = witnessed[seen.Last.Term]
	if seen.TimelineNow == "replica" {
		return seen, errors.New("the database is a replica, which cannot be written to")
	}
	return seen, nil
}

func (s sighting) unchanged() bool {
	return s.Identity == s.IdentityNow && s.Timeline == s.TimelineNow && !s.inOtherDirectory() && (s.Directory != "" || s.DirectoryNow == "")
}

// inOtherDirectory compares a path only with a path, and a file with a file.
func (s sighting) inOtherDirectory() bool {
	was, _, _ := strings.Cut(s.Directory, " ")
	is, _, _ := strings.Cut(s.DirectoryNow, " ")
	return was == is && s.Directory != s.DirectoryNow
}

// doubt returns the cause for a standby that has not begun, if there is one.
func (s sighting) doubt() installation.Cause {
	if s.Identity == "" || s.StandbyCause != "" {
		return ""
	}
	switch {
	case s.Identity != s.IdentityNow:
		return installation.Copied
	case s.Timeline != s.TimelineNow:
		// Without a witness this could be a clone, promoted beside a primary that runs on.
		if s.Synchronous && s.Streamed && s.Witnessed > 0 && s.Witnessed <= s.Last.Pulse {
			return ""
		}
		return installation.FailedOver
	case s.inOtherDirectory():
		return installation.Copied
	case s.Witnessed > s.Last.Pulse:
		return installation.Rewound
	}
	return ""
}
