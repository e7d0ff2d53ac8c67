package web

import (
	"errors"
	"io"
	"log/slog"
)

// Logging holds the settings of the log.
type Logging struct {
	LogLevel  string `env:"SLUICE_LOG_LEVEL" default:"info" help:"Least level that is logged: debug, info, warn or error."`
	LogFormat string `env:"SLUICE_LOG_FORMAT" default:"text" help:"Form of the log: text or json."`
}

func (l Logging) newLogger(out io.Writer) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(l.LogLevel)) != nil {
		return nil, badSetting("SLUICE_LOG_LEVEL", errors.New("give debug, info, warn or error"))
	}
	options := &slog.HandlerOptions{Level: level}
	switch l.LogFormat {
	case "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(out, options)), nil
	default:
		return nil, badSetting("SLUICE_LOG_FORMAT", errors.New("give text or json"))
	}
}
