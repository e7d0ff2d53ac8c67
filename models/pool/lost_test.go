package pool_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

func TestAConnectionThatIsCutWhileInUseIsAnOutage(t *testing.T) {
	t.Parallel()
	proxy := dbtest.NewProxy(t, dbtest.URL(t), 0)
	db := dbtest.Open(t, proxy.URL())
	for name, rest := range map[string]func(*gorm.DB) error{
		"a statement": func(tx *gorm.DB) error { return tx.Exec(`SELECT 1`).Error },
		"a query": func(tx *gorm.DB) error {
			_, err := models.Now(tx)
			return err
		},
		"the commit": func(*gorm.DB) error { return nil },
	} {
		proxy.SetHangsUp(false)
		err := db.Tx(patient(t), func(tx *gorm.DB) error {
			proxy.SetHangsUp(true)
			return rest(tx)
		})
		require.Equal(t, models.Unreachable, models.OutageOf(err), "%s: %v", name, err)
	}
	require.Empty(t, models.OutageOf(io.ErrUnexpectedEOF), "an upload that broke off is no outage")
}
