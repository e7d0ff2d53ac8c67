package simulator

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// drainTime lets a busy client use up its open connections before they are closed under it.
	drainTime = 250 * time.Millisecond
	// rebindTime outlasts another program's brief use of the freed port.
	rebindTime = 5 * time.Second
)

// Server is a Simulator on a TCP port, with a network that can fail.
type Server struct {
	*Simulator
	// URL is the root to give a Bot API client.
	URL string

	address          string
	http             *http.Server
	refusing, silent atomic.Bool
	// unused has the connections that have carried no request yet.
	unused sync.Map

	mu       sync.Mutex
	listener net.Listener
}

// Listen serves a new simulator on address, such as "127.0.0.1:0".
func Listen(address string, options Options) (*Server, error) { return New(options).Listen(address) }

// Listen serves the simulator on address.
func (s *Simulator) Listen(address string) (*Server, error) {
	listener, err := listen(address)
	if err != nil {
		return nil, fmt.Errorf("start the simulator: %w", err)
	}
	server := &Server{Simulator: s, address: listener.Addr().String()}
	server.URL = "http://" + server.address
	server.http = &http.Server{Handler: http.HandlerFunc(server.handle), ReadHeaderTimeout: time.Minute, ConnState: server.noteState}
	server.accept(listener)
	return server, nil
}

// TB is the part of testing.TB that Start needs; importing testing would link it into the product.
type TB interface {
	Fatal(args ...any)
	Cleanup(func())
}

// Start serves a simulator on loopback until the test ends.
func Start(t TB) *Server {
	s, err := Listen("127.0.0.1:0", Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func (s *Server) accept(listener net.Listener) {
	s.listener = listener
	go s.http.Serve(listener) //nolint:errcheck // It ends when the listener is closed.
}

func (s *Server) noteState(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		s.unused.Store(conn, true)
	} else {
		s.unused.Delete(conn)
	}
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	if s.silent.Load() {
		_, _ = io.Copy(io.Discard, r.Body) // Until it is read, the client's leaving goes unnoticed.
		hang(s.life, r)
	}
	if s.refusing.Load() {
		w.Header().Set("Connection", "close")
	}
	s.ServeHTTP(w, r)
}

// RefuseConnections closes the port until Restore. Calls in flight are answered.
func (s *Server) RefuseConnections() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refusing.Swap(true) {
		return
	}
	_ = s.listener.Close() // It fails only if the server is closed already.
	time.Sleep(drainTime)
	s.http.SetKeepAlivesEnabled(false)
	// That spares a connection which a client opened and never used, and which would still take a call.
	for conn := range s.unused.Range {
		_ = conn.(net.Conn).Close() // It may be closed already.
	}
}

// GoSilent has new calls read, never carried out and never answered, until Restore.
func (s *Server) GoSilent() { s.silent.Store(true) }

// Restore ends RefuseConnections and GoSilent. The port stays the same.
func (s *Server) Restore() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.silent.Store(false)
	if !s.refusing.Load() {
		return nil
	}
	for deadline := time.Now().Add(rebindTime); ; time.Sleep(50 * time.Millisecond) {
		listener, err := listen(s.address)
		if err == nil {
			s.refusing.Store(false)
			s.http.SetKeepAlivesEnabled(true)
			s.accept(listener)
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("reopen the simulator's port: %w", err)
		}
	}
}

// Close stops the simulator and drops its connections. It is safe twice.
func (s *Server) Close() {
	s.Simulator.Close()
	_ = s.http.Close() // It can only report a listener that is closed already.
}

func listen(address string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(context.Background(), "tcp", address)
}
