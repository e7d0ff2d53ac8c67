package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/bot"
)

// official is a simulator that passes for Telegram's own server.
type official struct{ bot.Telegram }

func (official) IsOfficial() bool { return true }

func TestAnAddressThatTelegramWillNotCallIsRefusedBeforeAsking(t *testing.T) {
	f := setup(t)
	b := f.connect(bot.UpdatesPoll)
	assert.True(t, f.WebhookObstacle().IsZero(), "a self-hosted server may call loopback")
	f.config.Telegram = official{f.config.Telegram}
	_, err := bot.NewStore(f.db, f.config).SetUpdates(t.Context(), admin, b.ID, bot.UpdateChoice{Updates: bot.UpdatesWebhook})
	assert.ErrorContains(t, err, "443, 80, 88 or 8443")
	assert.Empty(t, f.webhookURL())

	// These are only judged, never called.
	for address, taken := range map[string]bool{
		"https://sluice.example.com": true, "https://example.com:8443": true, "https://203.0.113.7:88": true,
		"http://example.com": false, "https://example.com:8080": false, "https://localhost": false, "https://box.local": false,
		"https://192.168.1.5": false, "https://127.0.0.1": false, "https://[2001:db8::1]": false,
	} {
		f.config.PublicURL = address
		assert.Equal(t, taken, bot.NewStore(f.db, f.config).WebhookObstacle().IsZero(), address)
	}
}
