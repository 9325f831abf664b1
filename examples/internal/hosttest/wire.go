package hosttest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"testing"
)

// A tapped session also sees its responses as they were before the SDK read them.
type tapped struct {
	session Session
	wire    *wire
}

func connect(t *testing.T, dial func(*wire) (Session, error)) (*tapped, error) {
	w := new(wire)
	session, err := dial(w)
	if err != nil {
		return nil, w.take().explain(err)
	}
	t.Cleanup(func() { session.Close() })
	return &tapped{session, w}, nil
}

// send fails if the SDK's client does, unless the host sent a protocol error.
func (s *tapped) send(ctx context.Context, method string, params Params) (Reply, error) {
	s.wire.take()
	err := s.session.Do(ctx, method, params)
	reply := s.wire.take()
	if err == nil || reply.RPCCode() != 0 {
		return reply, nil
	}
	return reply, reply.explain(err)
}

// A wire keeps the last response that a client was sent.
type wire struct {
	mu      sync.Mutex
	last    Reply
	partial []byte
}

func (w *wire) take() (last Reply) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last, w.last = w.last, Reply{}
	return last
}

// Write takes the lines of a stream.
func (w *wire) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for part := range bytes.Lines(p) {
		if w.partial = append(w.partial, part...); bytes.HasSuffix(part, []byte("\n")) {
			w.last, w.partial = Reply{Body: w.partial}, nil
		}
	}
	return len(p), nil
}

func (w *wire) tap(stream io.ReadCloser) io.ReadCloser {
	return struct {
		io.Reader
		io.Closer
	}{io.TeeReader(stream, w), stream}
}

// client returns an HTTP client that sends token and keeps each response in w.
func (w *wire) client(token string) *http.Client {
	return &http.Client{Transport: roundTripper(func(req *http.Request) (*http.Response, error) {
		req = req.Clone(req.Context())
		authorize(req, token)
		resp, err := http.DefaultTransport.RoundTrip(req)
		if err != nil || req.Method != http.MethodPost {
			return resp, err
		}
		reply, err := readReply(resp)
		resp.Body = io.NopCloser(bytes.NewReader(reply.Body))
		w.mu.Lock()
		defer w.mu.Unlock()
		w.last = reply
		return resp, err
	})}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }
