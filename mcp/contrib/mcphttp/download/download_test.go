package download_test

import (
	"bytes"
	"context"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp/download"
)

const secret, file = "s3cr3t", "0123456789"

// A server is the test's own, on loopback. Every URL here points at one.
type server struct {
	*httptest.Server
	connections atomic.Int32
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := &server{Server: httptest.NewUnstartedServer(handler)}
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	s.StartTLS()
	t.Cleanup(s.Close)
	return s
}

// options allows s and nothing else, and a file of exactly the test's size.
func (s *server) options() *download.Options {
	roots := x509.NewCertPool()
	roots.AddCert(s.Certificate())
	return &download.Options{
		MaxBytes: int64(len(file)),
		RootCAs:  roots,
		Allow:    func(a netip.AddrPort) bool { return a.String() == s.Listener.Addr().String() },
	}
}

func (s *server) fetch(t *testing.T, opts *download.Options) (string, error) {
	url := contracts.NewDownloadURL(s.URL + "/0?signature=" + secret)
	var got bytes.Buffer
	n, err := download.Fetch(t.Context(), &got, url, opts)
	assert.EqualValues(t, got.Len(), n)
	assert.LessOrEqual(t, got.Len(), len(file))
	if err != nil {
		assert.NotContains(t, err.Error(), secret)
		assert.NotContains(t, err.Error(), s.Listener.Addr().String())
	}
	return got.String(), err
}

func sendFile(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, file) }

func redirects(times int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch hop, _ := strconv.Atoi(r.URL.Path[1:]); {
		case r.Referer() != "":
			http.Error(w, "the URL leaked", http.StatusBadRequest)
		case hop < times:
			http.Redirect(w, r, "/"+strconv.Itoa(hop+1), http.StatusFound)
		default:
			sendFile(w, r)
		}
	}
}

func TestFetch(t *testing.T) {
	for name, tc := range map[string]struct {
		handler http.HandlerFunc
		want    error
	}{
		"at the size limit": {sendFile, nil},
		"three redirects":   {redirects(3), nil},
		"four redirects":    {redirects(4), download.ErrRedirect},
		"not found":         {http.NotFound, download.ErrStatus},
		"redirect to HTTP": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "http://"+r.Host+r.RequestURI, http.StatusFound)
		}, download.ErrRedirect},
		"malformed redirect": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/%zz"+secret)
			w.WriteHeader(http.StatusFound)
		}, download.ErrTransfer},
		"declared too large": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "11")
		}, download.ErrTooLarge},
		"too large, undeclared": {func(w http.ResponseWriter, _ *http.Request) {
			w.(http.Flusher).Flush()
			_, _ = io.WriteString(w, file+"!")
		}, download.ErrTooLarge},
		"cut short": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "10")
			_, _ = io.WriteString(w, file[:5])
		}, download.ErrTransfer},
		"huge header": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Padding", strings.Repeat("x", 128<<10))
		}, download.ErrTransfer},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, tc.handler)
			got, err := s.fetch(t, s.options())
			require.ErrorIs(t, err, tc.want)
			if tc.want == nil {
				assert.Equal(t, file, got)
			}
		})
	}
}

func TestFetchRefusesLoopbackByDefault(t *testing.T) {
	s := serve(t, sendFile)
	_, err := s.fetch(t, nil)
	require.ErrorIs(t, err, download.ErrAddress)
	assert.Zero(t, s.connections.Load())
}

func TestFetchTestsTheAddressOfARedirect(t *testing.T) {
	private := serve(t, sendFile)
	public := serve(t, http.RedirectHandler(private.URL, http.StatusFound).ServeHTTP)
	_, err := public.fetch(t, public.options())
	require.ErrorIs(t, err, download.ErrAddress)
	assert.Zero(t, private.connections.Load())
}

func TestFetchVerifiesTheCertificate(t *testing.T) {
	s := serve(t, sendFile)
	opts := s.options()
	opts.RootCAs = x509.NewCertPool()
	_, err := s.fetch(t, opts)
	require.ErrorIs(t, err, download.ErrTransfer)
}

func TestFetchGivesUpOnAStalledBody(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	opts := s.options()
	opts.Timeout = 100 * time.Millisecond
	_, err := s.fetch(t, opts)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestFetchReportsAFileThatCannotBeWritten(t *testing.T) {
	s := serve(t, sendFile)
	url := contracts.NewDownloadURL(s.URL)
	closed, err := os.CreateTemp(t.TempDir(), "")
	require.NoError(t, err)
	require.NoError(t, closed.Close())
	_, err = download.Fetch(t.Context(), closed, url, s.options())
	require.ErrorIs(t, err, os.ErrClosed)
}

func TestFetchRefusesBadURLs(t *testing.T) {
	s := serve(t, sendFile)
	for _, url := range []string{"", s.URL + "/%zz" + secret, strings.Replace(s.URL, "https", "http", 1)} {
		_, err := download.Fetch(t.Context(), io.Discard, contracts.NewDownloadURL(url), s.options())
		assert.Same(t, download.ErrURL, err)
	}
	assert.Zero(t, s.connections.Load())
}
