package web

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// Outer bounds, in which an import or an export of a million rows fits over
	// a slow link. Each route sets tighter deadlines of its own.
	requestTimeout  = 15 * time.Minute
	responseTimeout = 30 * time.Minute
	maxHeaderBytes  = 64 << 10

	// requestGrace is how long a stop waits for the requests under way.
	requestGrace = 10 * time.Second
)

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, badSetting("SLUICE_LISTEN", fmt.Errorf("%w; give a free port on an address of this machine", err))
	}
	return listener, nil
}

// localURL is the address at which a browser on this machine reaches listener.
func localURL(listener net.Listener) string {
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", address.Port)
	}
	return "http://" + listener.Addr().String()
}

// serveHTTP answers requests until ctx ends, then gives those under way a little time.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      responseTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve HTTP: %w", err)
	case <-ctx.Done():
	}

	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestGrace)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		log.WarnContext(ctx, "cutting off the requests that are still under way")
		return server.Close()
	}
	return nil
}
