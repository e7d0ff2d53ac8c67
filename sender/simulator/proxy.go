package simulator

import (
	"io"
	"net/http"
	"time"
)

// Proxy is what stands between a client and the Bot API. The zero value lets everything through.
type Proxy struct {
	// User and Password, if there is a user, are required as basic authentication.
	User, Password string
	// UploadSpeed is the bytes a second at which each request is read. Zero sets no limit.
	UploadSpeed int
}

// SetProxy puts a proxy in front of the Bot API.
func (s *Simulator) SetProxy(proxy Proxy) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.proxy = proxy
}

// passProxy reports whether a request goes on to the Bot API. If not, it has been answered.
func (s *Simulator) passProxy(w http.ResponseWriter, r *http.Request) bool {
	s.mu.RLock()
	proxy := s.proxy
	s.mu.RUnlock()
	if user, password, _ := r.BasicAuth(); proxy.User != "" && (user != proxy.User || password != proxy.Password) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Bot API"`)
		ProxyPage(http.StatusUnauthorized).answer.write(w)
		return false
	}
	if proxy.UploadSpeed > 0 {
		r.Body = &slowBody{ReadCloser: r.Body, speed: proxy.UploadSpeed, due: time.Now()}
	}
	return true
}

type slowBody struct {
	io.ReadCloser
	speed int
	// due is when what has been read would have arrived.
	due time.Time
}

func (b *slowBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.due = b.due.Add(time.Duration(n) * time.Second / time.Duration(b.speed))
	time.Sleep(time.Until(b.due))
	return n, err
}
