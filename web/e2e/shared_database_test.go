package e2e

import (
	"archive/zip"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

// Another program's tables, with a sequence and a foreign key, and the table in which goose records its migrations.
const (
	shopTables = `
		CREATE TABLE shop_orders (id serial PRIMARY KEY, follows int REFERENCES shop_orders);
		INSERT INTO shop_orders DEFAULT VALUES`
	shopVersions = `
		CREATE TABLE goose_db_version (id serial PRIMARY KEY, version_id bigint NOT NULL, is_applied boolean NOT NULL, tstamp timestamp DEFAULT now());
		INSERT INTO goose_db_version (version_id, is_applied) VALUES (0, true), (1, true), (2, true), (3, true)`
	describeShop = `
		SELECT t::text FROM shop_orders t UNION ALL SELECT t::text FROM goose_db_version t
		UNION ALL SELECT last_value::text FROM shop_orders_id_seq
		UNION ALL SELECT oid::text FROM pg_constraint WHERE conrelid = 'shop_orders'::regclass ORDER BY 1`
)

func TestBackupHoldsOnlySluicesTablesAndRestoresBesideOthers(t *testing.T) {
	t.Parallel()
	site, file := newSite(t), filepath.Join(t.TempDir(), "sluice.zip")
	site.token("admin")
	site.backstage().exec(shopTables + `; INSERT INTO shop_orders DEFAULT VALUES`)
	site.output("backup", file)

	archive, err := zip.OpenReader(file)
	require.NoError(t, err)
	defer archive.Close()
	for _, entry := range archive.File {
		require.NotContains(t, entry.Name, "shop")
	}

	target := newSiteOn(t, dbtest.EmptyURL(t))
	database := target.backstage()
	database.exec(shopTables + ";" + shopVersions)
	shop := query[[]string](database, describeShop)
	target.output("restore", file)
	require.Equal(t, 1, query[int](database, `SELECT count(*) FROM api_tokens`))
	require.Equal(t, shop, query[[]string](database, describeShop))
}

func TestAnotherProgramsMigrationsAreNotTakenForSluices(t *testing.T) {
	t.Parallel()
	site := newSiteOn(t, dbtest.EmptyURL(t))
	database := site.backstage()
	database.exec(shopTables + ";" + shopVersions)
	shop := query[[]string](database, describeShop)

	require.Contains(t, site.run("backup", "-").stderr, "holds no Sluice data")
	requireKnows(site.serve(), site.token("admin"))
	require.Equal(t, shop, query[[]string](database, describeShop))
}

func TestReleasedDatabaseThatSharedItsVersionTableIsBackedUpAndAdopted(t *testing.T) {
	t.Parallel()
	site, file := newSiteAtRelease(t, "v0.1"), filepath.Join(t.TempDir(), "sluice.zip")
	database := site.backstage()
	database.exec(shopTables + `; INSERT INTO goose_db_version (version_id, is_applied) VALUES (20260101120000, true)`)
	shop := query[[]string](database, describeShop)

	site.output("backup", file)
	newSiteOn(t, dbtest.EmptyURL(t)).output("restore", file)

	for _, server := range site.serveTogether(2) {
		requireKnows(server, site.token("admin"))
	}
	require.Equal(t, shop, query[[]string](database, describeShop))
}
