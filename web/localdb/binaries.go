package localdb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/sluice/models"
)

// Debian and Homebrew keep the server's programs off PATH.
var installPatterns = []string{
	"/usr/lib/postgresql/*/bin/postgres",
	"/usr/pgsql-*/bin/postgres",
	"/opt/homebrew/opt/postgresql*/bin/postgres",
	"/usr/local/opt/postgresql*/bin/postgres",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin/postgres",
}

var majorVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// CheckInstalled fails unless a PostgreSQL that can run in dir is installed. It creates nothing.
func CheckInstalled(ctx context.Context, dir string) error {
	_, err := findBinaries(ctx, ClusterDir(dir))
	return err
}

// findBinaries returns the folder of the PostgreSQL that made dataDir, since no
// other major version reads its files, or the newest one if there is no data yet.
func findBinaries(ctx context.Context, dataDir string) (string, error) {
	installed := installations(ctx)

	stored, err := os.ReadFile(filepath.Join(dataDir, "PG_VERSION"))
	if errors.Is(err, fs.ErrNotExist) {
		newest := 0
		for major := range installed {
			newest = max(newest, major)
		}
		if newest < models.OldestPostgreSQL {
			return "", fmt.Errorf("PostgreSQL %d or newer is not installed: run `apt install postgresql` or `brew install postgresql@18`, "+
				"install conda-forge's postgresql, or set SLUICE_DATABASE_URL to a server elsewhere", models.OldestPostgreSQL)
		}
		return installed[newest], nil
	}
	if err != nil {
		return "", err
	}

	major, err := strconv.Atoi(strings.TrimSpace(string(stored)))
	if err != nil {
		return "", fmt.Errorf("read PG_VERSION in %s: %w", dataDir, err)
	}
	if installed[major] == "" {
		return "", fmt.Errorf("the data in %s needs PostgreSQL %d, which is not installed: run `apt install postgresql-%[2]d` or `brew install postgresql@%[2]d`", dataDir, major)
	}
	return installed[major], nil
}

// installations maps major versions to their folders. PATH wins a tie.
func installations(ctx context.Context) map[int]string {
	var programs []string
	if program, err := exec.LookPath("postgres"); err == nil {
		programs = append(programs, program)
	}
	for _, pattern := range installPatterns {
		matches, _ := filepath.Glob(pattern) // It fails only on a malformed pattern.
		programs = append(programs, matches...)
	}

	found := map[int]string{}
	for _, link := range programs {
		// initdb lies beside the real program, not beside a link to it.
		program, err := filepath.EvalSymlinks(link)
		if err != nil {
			continue
		}
		version, _ := exec.CommandContext(ctx, program, "--version").Output() // A broken one prints no version.
		match := majorVersion.FindSubmatch(version)
		if match == nil {
			continue
		}
		if major, _ := strconv.Atoi(string(match[1])); found[major] == "" {
			found[major] = filepath.Dir(program)
		}
	}
	return found
}
