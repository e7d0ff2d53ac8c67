package e2e

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

func TestDoctorPassesASoundSiteAndNamesEachFault(t *testing.T) {
	t.Parallel()
	address := freeAddress(t)
	site := newSite(t, "SLUICE_LISTEN="+address, "SLUICE_PUBLIC_URL=http://"+address)
	news := site.openChannel(site.serve(), channelSpec{settings: botSettings{Updates: "webhook"}})
	handle := "@" + news.bot.Username()
	require.Regexp(t, `^ok +database: .*\nok +secret key: .*\nok +`+handle+`: .*webhook.*\nok +public URL: .*\n$`, site.output("doctor"))

	requireFinds := func(finding string, env ...string) {
		t.Helper()
		got := site.with(env...).run("doctor")
		require.Equal(t, 1, got.exitCode, finding)
		require.Regexp(t, `FAIL +`+finding, got.stdout)
		require.NotContains(t, got.stdout+got.stderr, news.bot.Token())
		require.NotContains(t, got.stdout+got.stderr, "hunter2")
	}
	requireFinds("database: SLUICE_DATABASE_URL", "SLUICE_DATABASE_URL=postgres://sluice:hunter2@/sluice?host="+t.TempDir())
	requireFinds("secret key: wrong secret key", "SLUICE_SECRET_KEY="+otherSecretKey)
	requireFinds("public URL: .* not as a ready Sluice", "SLUICE_PUBLIC_URL="+site.telegram.URL)
	requireFinds(handle+": Its webhook is", "SLUICE_PUBLIC_URL="+site.telegram.URL)
	dir := t.TempDir()
	requireFinds("secret key: .* does not exist", "SLUICE_SECRET_KEY=", "SLUICE_DATA_DIR="+dir)
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, files, "the doctor made a key")

	news.bot.RevokeToken()
	requireFinds(handle + ": .*token")
}

func TestDoctorMigratesNothing(t *testing.T) {
	t.Parallel()
	site := newSiteOn(t, dbtest.EmptyURL(t))
	require.Contains(t, site.output("doctor"), "will migrate it from schema version 0")
	require.Empty(t, query[[]string](site.backstage(), `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`))
}
