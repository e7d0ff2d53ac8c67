package models

import (
	"fmt"

	"gorm.io/gorm"
)

// OldestPostgreSQL is the oldest major version that Sluice runs on.
const OldestPostgreSQL = 15

const remakeDatabase = "make one with `createdb --encoding UTF8 --locale C.UTF-8 --template template0 NAME`, " +
	"and move any data to it with `sluice backup` and `sluice restore`"

// Server describes PostgreSQL, and the database in it.
type Server struct {
	Major            int
	Encoding, Locale string
	ReadOnly         bool
}

func (s Server) String() string {
	return fmt.Sprintf("PostgreSQL %d, encoding %s, locale %s", s.Major, s.Encoding, s.Locale)
}

// CheckServer refuses a database on which Sluice would fail, or give wrong results. It changes nothing.
func CheckServer(tx *gorm.DB) (Server, error) {
	var server Server
	err := tx.Raw(`
		SELECT current_setting('server_version_num')::integer / 10000 AS major, pg_encoding_to_char(encoding) AS encoding, datctype AS locale,
		       current_setting('transaction_read_only')::boolean AS read_only
		FROM pg_database WHERE datname = current_database()`).Scan(&server).Error
	switch {
	case err != nil:
		return server, fmt.Errorf("read the database's settings: %w", err)
	case server.Major < OldestPostgreSQL:
		return server, fmt.Errorf("the server runs PostgreSQL %d, and Sluice needs %d or newer", server.Major, OldestPostgreSQL)
	case server.Encoding != "UTF8":
		return server, fmt.Errorf("the database's encoding is %s, and Sluice needs UTF8: %s", server.Encoding, remakeDatabase)
	}

	// Locale C knows the case of ASCII letters only, and a Turkish one lowers I to another letter.
	const upper, lower = "IÄЖ", "iäж"
	var lowered string
	if err := tx.Raw(`SELECT lower(?::text)`, upper).Scan(&lowered).Error; err != nil {
		return server, fmt.Errorf("try the database's locale: %w", err)
	}
	if lowered != lower {
		return server, fmt.Errorf("the database's locale, %s, does not take %q and %q for the same letters, so rules and searches would miss people: %s",
			server.Locale, upper, lower, remakeDatabase)
	}
	return server, nil
}
