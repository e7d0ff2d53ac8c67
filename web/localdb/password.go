package localdb

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/sluice/models/scratch"
)

const (
	// Not in the server's home, which every process of its account can read.
	passwordFile = "postgres.password"
	accessRules  = "data/pg_hba.conf"

	invalidPassword = "28P01"
)

// readOrMakePassword gives processes that start together the same password.
func (l layout) readOrMakePassword() (string, error) {
	path := l.path(passwordFile)
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = l.makePassword(path); err == nil || errors.Is(err, fs.ErrExist) {
			stored, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", err
	}
	password := strings.TrimSpace(string(stored))
	if password == "" || strings.ContainsAny(password, "\n'") {
		return "", fmt.Errorf("%s is damaged: delete it, and Sluice makes a new password", path)
	}
	return password, nil
}

func (l layout) makePassword(path string) error {
	err := scratch.Publish(path, func(file io.Writer) error {
		_, err := fmt.Fprintln(file, rand.Text())
		return err
	})
	if err != nil || os.Geteuid() != 0 {
		return err
	}
	// One command run with sudo must not lock the directory's own user out.
	info, err := os.Stat(l.dir)
	if err != nil {
		return err
	}
	return os.Lchown(path, int(statOf(info).Uid), int(statOf(info).Gid))
}

// requirePassword makes a stopped server ask for the password, unless it does.
// That serves new data, data that trusted everyone, and a password file that was lost.
func (s *Server) requirePassword(ctx context.Context, bin string, inherited []*os.File) error {
	// The home is another account's, whose links must not lead root out of it.
	home, err := os.OpenRoot(s.home())
	if err != nil {
		return err
	}
	defer home.Close()
	stamp := fmt.Sprintf("# Sluice rewrites this file unless this line matches its password: %x\n", sha256.Sum256([]byte(s.password)))
	rules, err := home.ReadFile(accessRules)
	if err != nil || bytes.Contains(rules, []byte(stamp)) {
		return err
	}

	// In single-user mode the server opens no socket. It must not quote a statement that fails.
	args := []string{"--single", "-D", s.childPath("data")}
	for _, setting := range append([]string{"exit_on_error=on", "log_min_error_statement=panic", "log_statement=none", "password_encryption=scram-sha-256"}, s.settings...) {
		args = append(args, "-c", setting)
	}
	cmd := s.command(ctx, inherited, filepath.Join(bin, "postgres"), append(args, "postgres")...)
	cmd.Stdin = strings.NewReader(fmt.Sprintf("ALTER ROLE %s PASSWORD '%s'\n", superuser, s.password))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("set its password: %w\n%s", err, bytes.TrimSpace(output))
	}
	// The stamp comes last, so that an interruption anywhere means doing it all again.
	return home.WriteFile(accessRules, []byte("local all all scram-sha-256\nlocal replication all scram-sha-256\n"+stamp), 0o600)
}
