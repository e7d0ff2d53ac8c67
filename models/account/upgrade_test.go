package account

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/argon2"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

func TestUpgradeKeepsPasswords(t *testing.T) {
	t.Parallel()
	const firstRelease = 9
	// The user "made-up" of the stored release has this hash.
	const released = "argon2id m=19456 t=2 58424f475a4f5342575a445553345232584a555656594b563437 b2a874c85f32e433b6dba09ad6559d265edff623465735c47c04ce3ff1e62ba9"
	// PostgreSQL breaks the base64 of this salt into lines.
	longSalt := bytes.Repeat([]byte{0xfb}, 64)
	long := fmt.Sprintf("argon2id m=64 t=1 %x %x", longSalt, argon2.IDKey([]byte(password), longSalt, 1, 64, 1, 32))

	db := dbtest.Open(t, dbtest.EmptyURL(t))
	require.NoError(t, db.Tx(t.Context(), func(tx *gorm.DB) error { return models.MigrateWithin(tx, firstRelease) }))
	f := fixture{NewStore(db), t}
	f.exec(`INSERT INTO users (username, password_hash, role) VALUES ('released', ?, 'admin'), ('long', ?, 'admin'), ('none', '', 'admin')`, released, long)

	require.NoError(t, db.Migrate(t.Context()))

	require.Equal(t, accepted, f.try("released", "a made-up password for tests", home))
	require.Equal(t, models.CodeInvalid, f.try("released", password, home))
	require.Equal(t, accepted, f.try("long", password, home))
	require.Equal(t, models.CodeInvalid, f.try("none", "", home))

	journalledChanges := func() (count int) {
		require.NoError(t, db.With(t.Context()).Raw(`SELECT count(*) FROM journal_entries WHERE kind = 'password_changed'`).Scan(&count).Error)
		return count
	}
	require.Zero(t, journalledChanges(), "a later restore would end these passwords")
	f.exec(`UPDATE users SET password_hash = 'another' WHERE username = 'long'`)
	require.Equal(t, 1, journalledChanges())
}

func TestNewHashIsAPHCString(t *testing.T) {
	t.Parallel()
	hash, err := newHasher().hash(t.Context(), password)
	require.NoError(t, err)
	require.Regexp(t, `^\$argon2id\$v=19\$m=19456,t=2,p=1\$[A-Za-z0-9+/]{22}\$[A-Za-z0-9+/]{43}$`, hash)
}
