// Package download fetches an attachment from a URL that a caller chose.
//
//	n, err := download.Fetch(ctx, file, downloadURL, nil)
//
// The URL is both untrusted and secret. So the address is tested at the moment
// of each connection, size, time and redirects are bounded, and no error says
// anything that came from the URL or the server. What arrives is still
// untrusted: check its format before you use it.
//
// In a backend's Resolve, fetch before you store anything, and return an error
// as the Cause of an mcp.Error such as INVALID_ARGUMENTS. Returned as it is, it
// leaves the call's idempotency key with an unknown outcome.
package download

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
)

// The ways in which a download fails, besides the errors of its context and of
// the file that it is written to.
var (
	ErrURL      = errors.New("download: the URL must be a valid https URL")
	ErrAddress  = errors.New("download: the address is not public")
	ErrRedirect = errors.New("download: too many redirects, or one away from HTTPS")
	ErrStatus   = errors.New("download: the server did not send the file")
	ErrTooLarge = errors.New("download: the file is too large")
	ErrTransfer = errors.New("download: the transfer failed")
)

const maxRedirects = 3

// Options bound a download. A zero field takes its default.
type Options struct {
	MaxBytes int64          // the largest file; the default is 100 MiB
	Timeout  time.Duration  // for all of it, redirects and body too; the default is a minute
	RootCAs  *x509.CertPool // the certificates to trust; the default is the system's

	// Allow reports whether a connection to an address may be made. The default
	// allows those that [contracts.IsPublicAddr] calls public.
	Allow func(netip.AddrPort) bool
}

// Fetch writes the file at url to w and returns its size. Nil options mean the
// defaults. After an error, discard whatever w was given.
func Fetch(ctx context.Context, w io.Writer, url contracts.DownloadURL, opts *Options) (int64, error) {
	opts = cmp.Or(opts, &Options{})
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(opts.Timeout, time.Minute))
	defer cancel()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url.Reveal(), nil)
	if err != nil || req.URL.Scheme != "https" {
		return 0, ErrURL
	}
	resp, err := newClient(opts).Do(req)
	if err != nil {
		return 0, withoutURL(ctx, err)
	}
	defer resp.Body.Close()

	if resp.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%w: status %d", ErrStatus, resp.StatusCode)
	}
	limit := cmp.Or(opts.MaxBytes, 100<<20)
	if resp.ContentLength > limit {
		return 0, ErrTooLarge
	}
	n, err := io.Copy(w, http.MaxBytesReader(nil, resp.Body, limit))
	if err != nil {
		return n, withoutURL(ctx, err)
	}
	// A server that sees us hang up may end the body cleanly, with the file cut short.
	return n, ctx.Err()
}

func newClient(opts *Options) *http.Client {
	allow := opts.Allow
	if allow == nil {
		allow = func(a netip.AddrPort) bool { return contracts.IsPublicAddr(a.Addr()) }
	}
	// Control runs after DNS and before each connection, so neither a redirect
	// nor a name that changes its answer gets past it.
	dialer := &net.Dialer{Timeout: 20 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		if addr, err := netip.ParseAddrPort(address); err != nil || !allow(addr) {
			return ErrAddress
		}
		return nil
	}}
	return &http.Client{
		CheckRedirect: checkRedirect,
		Transport: &http.Transport{
			Proxy:                  nil, // with one, the dialer would test the proxy's address
			DialContext:            dialer.DialContext,
			TLSClientConfig:        &tls.Config{RootCAs: opts.RootCAs},
			TLSHandshakeTimeout:    10 * time.Second,
			DisableCompression:     true,
			DisableKeepAlives:      true,
			MaxResponseHeaderBytes: 64 << 10,
		},
	}
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || req.URL.Scheme != "https" {
		return ErrRedirect
	}
	req.Header.Del("Referer") // net/http has put the secret URL there
	return nil
}

// withoutURL returns the kind of err and drops its text, since the errors of
// net/http quote the URL, the host or what the server sent.
func withoutURL(ctx context.Context, err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return ErrTooLarge
	}
	if fileErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fileErr
	}
	for _, kind := range []error{ErrAddress, ErrRedirect} {
		if errors.Is(err, kind) {
			return kind
		}
	}
	return cmp.Or(ctx.Err(), ErrTransfer)
}
