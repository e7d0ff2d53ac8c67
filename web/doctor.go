package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/web/localdb"
)

const checkTimeout = 10 * time.Second

// Doctor checks an installation with a server's settings, and writes a line
// for each check. It migrates nothing and sends nothing. It fails if any check does.
func Doctor(ctx context.Context, config Config, out io.Writer, log *slog.Logger) error {
	config, err := config.checked()
	if err != nil {
		return err
	}
	d := &doctor{config: config, out: out}
	if err := d.checkDatabase(ctx, log); err != nil {
		d.fail("database", err)
	}
	d.checkJournal()
	d.checkPublicURL(ctx)
	if d.failures > 0 {
		return fmt.Errorf("checks that failed: %d", d.failures)
	}
	return nil
}

type doctor struct {
	config   Config
	out      io.Writer
	failures int
}

func (d *doctor) say(result, subject, finding string) {
	fmt.Fprintf(d.out, "%-4s  %s: %s\n", result, subject, strings.Join(strings.Fields(finding), " "))
}

func (d *doctor) pass(subject, finding string) { d.say("ok", subject, finding) }
func (d *doctor) skip(subject, why string)     { d.say("skip", subject, why) }

func (d *doctor) fail(subject string, err error) {
	d.failures++
	d.say("FAIL", subject, err.Error())
}

// checkJournal fails nothing, since a server works without a journal until the day of a restore.
func (d *doctor) checkJournal() {
	if err := mayCreateIn(d.config.Storage.JournalDir()); err != nil {
		d.say("warn", "journal", fmt.Sprintf("It cannot be written (%s), so a restore would lose the opt-outs since its backup. Set SLUICE_DATA_DIR to a lasting directory that this user may write to.", err))
	}
}

// mayCreateIn asks of dir, or of the nearest folder above it that exists. It creates nothing.
func mayCreateIn(dir string) error {
	if dir == "" {
		return errors.New("there is no data directory")
	}
	err := unix.Access(dir, unix.W_OK|unix.X_OK)
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return mayCreateIn(parent)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

func (d *doctor) checkDatabase(ctx context.Context, log *slog.Logger) error {
	if dir, empty := d.config.Storage.emptyDataDir(); empty {
		d.say("warn", "database", dir+" holds none yet, so `sluice serve` would create one. If you have one, correct SLUICE_DATA_DIR or SLUICE_DATABASE_URL.")
		return localdb.CheckInstalled(ctx, dir)
	}
	return d.config.Storage.Open(ctx, log, func(db *models.DB) error {
		server, err := models.CheckServer(db.With(ctx))
		if err != nil {
			return err
		}
		if server.ReadOnly {
			return errors.New(models.ReadOnly.Explain().String())
		}
		d.checkData(ctx, db, server)
		return nil
	})
}

func (d *doctor) checkData(ctx context.Context, db *models.DB, server models.Server) {
	schema, err := models.ReadSchema(db.With(ctx))
	if err := errors.Join(err, schema.RefuseNewer()); err != nil {
		d.fail("database", err)
		return
	}
	if schema.Stored < schema.Known {
		d.pass("database", fmt.Sprintf("It answers: %s. `sluice serve` will migrate it from schema version %d to %d.", server, schema.Stored, schema.Known))
		d.skip("secret key and bots", "They can be checked once it is migrated.")
		return
	}
	d.pass("database", fmt.Sprintf("It answers: %s, schema version %d.", server, schema.Stored))

	config := d.config
	if config.SecretKey, err = config.Storage.existingKey(config.SecretKey); err != nil {
		d.fail("secret key", err)
		return
	}
	bots := newBots(db, config, newClient(db, config, nil))
	if err := bots.CheckKey(ctx); err != nil {
		d.fail("secret key", explainKeyRefusal(err))
	} else {
		d.pass("secret key", "It opens every bot token.")
	}

	if err := config.Storage.refuseStandby(ctx, db); err != nil {
		d.fail("standby", err)
		d.skip("bots", "They can be checked once it is live.")
		return
	}

	known, err := bots.List(ctx, account.Shell())
	switch {
	case err != nil:
		d.fail("bots", err)
	case len(known) == 0:
		d.skip("bots", "None is connected.")
	}
	for _, b := range known {
		if b.Disconnected() {
			d.skip(b.Handle(), "It is disconnected.")
		} else if b.Sandbox {
			d.skip(b.Handle(), "The sandbox lives inside the server.")
		} else if summary, err := d.examine(ctx, db, bots, b); err != nil {
			d.fail(b.Handle(), err)
		} else {
			d.pass(b.Handle(), summary)
		}
	}
}

// refuseStandby fails if the installation is on standby, or would be once a server starts. It changes nothing.
func (s Storage) refuseStandby(ctx context.Context, db *models.DB) error {
	cause, err := s.newWatch(db).Inspect(ctx)
	if err != nil || cause == "" {
		return err
	}
	return errors.New(cause.Explain().String() + " It calls Telegram for nothing until `sluice go-live`.")
}

func (d *doctor) examine(ctx context.Context, db *models.DB, bots *bot.Store, b bot.Bot) (summary string, err error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	diagnosis, err := bots.Diagnose(ctx, account.Shell(), b.ID)
	if err != nil {
		return "", err
	}
	gate, err := lane.GateOf(db.With(ctx), b.ID)
	switch {
	case err != nil:
		return "", err
	case !diagnosis.Healthy:
		return "", errors.New(diagnosis.Summary.String())
	case gate.State == lane.GateHeld:
		return "", errors.New(gate.Reason.String())
	case b.Updates == bot.UpdatesWebhook && !strings.HasPrefix(diagnosis.Webhook.URL, d.config.PublicURL+"/"):
		return "", fmt.Errorf("Its webhook is %s, which is not under SLUICE_PUBLIC_URL. Correct the setting, or save the bot's update mode again.", diagnosis.Webhook.URL)
	}
	return "Telegram accepts the token. " + diagnosis.Summary.String() + " " + gate.Reason.String(), nil
}

func (d *doctor) checkPublicURL(ctx context.Context) {
	if d.config.PublicURL == "" {
		d.skip("public URL", "SLUICE_PUBLIC_URL is not set. Only webhooks need it.")
	} else if err := askIfReady(ctx, d.config.PublicURL); err != nil {
		d.fail("public URL", fmt.Errorf("%w. Check that a server is running, and the name, the certificate and the proxy.", err))
	} else {
		d.pass("public URL", d.config.PublicURL+" answers from this machine, and is ready.")
	}
}

func askIfReady(ctx context.Context, root string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, root+"/readyz", nil)
	if err != nil {
		return err
	}
	// Telegram follows no redirect to a webhook.
	client := http.Client{Timeout: checkTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 64))
	if err == nil && (response.StatusCode != http.StatusOK || string(body) != "ok\n") {
		return fmt.Errorf("%s answers %s, and not as a ready Sluice does", request.URL, response.Status)
	}
	return err
}
