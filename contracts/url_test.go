package contracts_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

const (
	signature = "c2VjcmV0%2Fc2ln"
	signedURL = "https://files.example.com/uploads/7c1f04?expires=9&signature=" + signature
)

func TestDownloadURLIsNeverShown(t *testing.T) {
	file := contracts.SourceFile{DownloadURL: contracts.NewDownloadURL(signedURL), FileID: "file-1"}
	type holder struct {
		Exported   contracts.SourceFile
		unexported contracts.SourceFile
		pointer    *contracts.DownloadURL
	}
	var shown bytes.Buffer
	for _, v := range []any{file.DownloadURL, &file.DownloadURL, file, &file, holder{file, file, &file.DownloadURL}, []any{file}} {
		for _, verb := range strings.Fields("v +v #v s q x X d p T w c U 80v") {
			fmt.Fprintf(&shown, "%"+verb, v)
		}
		slog.New(slog.NewTextHandler(&shown, nil)).Info("call", "v", v)
		slog.New(slog.NewJSONHandler(&shown, nil)).Info("call", "v", v)
		require.NoError(t, json.NewEncoder(&shown).Encode(v))
	}
	redacted, err := schema.Marshal(file)
	require.NoError(t, err)
	shown.Write(redacted)
	require.NotContains(t, shown.String(), "example.com")
	require.NotContains(t, strings.ToLower(shown.String()), fmt.Sprintf("%x", "example.com"))

	_, err = schema.Parse[contracts.SourceFile](redacted)
	require.Equal(t, []string{"/download_url placeholder"}, conformance.Faults(t, err))

	revealed, err := schema.MarshalRevealed(file)
	require.NoError(t, err)
	parsed, err := schema.Parse[contracts.SourceFile](revealed)
	require.NoError(t, err)
	require.Equal(t, signedURL, parsed.DownloadURL.Reveal())
}

func TestScrub(t *testing.T) {
	u := contracts.NewDownloadURL(signedURL)
	for message, want := range map[string]string{
		(&url.Error{Op: "Get", URL: signedURL, Err: fmt.Errorf("EOF")}).Error(): `Get "[redacted]": EOF`,
		"redirected to HTTP://cdn.example.net/x?k=1 twice":                      "redirected to [redacted] twice",
		"GET /uploads/7c1f04?expires=9&signature=" + signature:                  "GET /[redacted]?[redacted]",
		"bad signature c2VjcmV0/c2ln":                                           "bad signature [redacted]",
		"proxy?u=" + url.QueryEscape(signedURL):                                 "proxy?u=[redacted]",
		"9 bytes short":                                                         "9 bytes short",
	} {
		require.Equal(t, want, u.Scrub(message))
	}
	require.Equal(t, signedURL, contracts.DownloadURL{}.Scrub(signedURL))
}

func TestScrubFindsEachPartInAnySpelling(t *testing.T) {
	u := contracts.NewDownloadURL("https://k7qhostlabel.files.example.com:8443/download/Zk3qSegment/caf%C3%A9%20Pq81x/Nm44stem0.glb" +
		"?BareToken77&sig=ab%2Bcd%2Fef%2Fgh%3D&long=0123456789abcdefghijklmnop&as=attachment%3B%20filename%3Da#k=Frag9Ment")
	for _, secret := range []string{
		"k7qhostlabel.files.example.com", "K7QHOSTLABEL", "Zk3qSegment", "Nm44stem0", "BareToken77", "Frag9Ment",
		"café Pq81x", "caf%c3%a9+Pq81x", `caf\u00e9 Pq81x`, `caf\xc3\xa9 Pq81x`, "download/Zk3qSegment/café Pq81x/Nm44stem0.glb",
		"ab+cd/ef/gh=", `ab+cd\/ef\/gh=`, `ab\u002bcd\\\/ef\\\/gh\u003d`, "ab%252Bcd%252Fef%252Fgh%253D", "ab&#43;cd&#x2F;ef&#x2F;gh=",
		"0123456789abcdefg", `BareToken77\u0026sig=ab%2Bcd`,
		`https:\/\/cdn.example.net\/other`, "https%3A%2F%2Fcdn.example.net%2Fother", strings.ReplaceAll(u.Reveal(), "/", `\/`),
	} {
		require.Equal(t, "100% of [redacted] & [redacted]", u.Scrub("100% of "+secret+" & "+secret), secret)
	}
	const ordinary = `/sourceFile/download_url: the attachment at C:\files has 50%25 &amp; more`
	require.Equal(t, ordinary, u.Scrub(ordinary))
}

func FuzzScrub(f *testing.F) {
	f.Add("a%2F\\u00e9&#38;", `\x`)
	f.Fuzz(func(t *testing.T, path, message string) {
		const secret = "Zk3qSegment"
		clean := contracts.NewDownloadURL("https://example.com/" + secret + "/" + path).Scrub(message + " " + secret + " " + path)
		require.NotContains(t, clean, secret)
	})
}

func FuzzURL(f *testing.F) {
	for _, s := range []string{signedURL, `https://EXAMPLE.com:0443/a/%2E./b\é?"#<`, "HTTPS://[2a00::1]:8/%41", "https://8.8.8.8/", "https://0x7f.1/"} {
		f.Add(s)
	}
	rewritten := conformance.Normalizer(schema.Parse[contracts.URL])
	public := conformance.Normalizer(schema.Parse[contracts.PublicURL])
	f.Fuzz(func(t *testing.T, s string) {
		input, err := json.Marshal(s)
		require.NoError(t, err)
		for _, normalize := range []conformance.Op{rewritten, public} {
			output, err := normalize(t, input)
			if err != nil {
				continue
			}
			// Whatever is accepted, net/url finds the same host in it.
			require.NoError(t, json.Unmarshal(output, &s))
			host, _, _ := strings.Cut(s[len("https://"):], "/")
			parsed, err := url.Parse(s[:len("https://")] + host)
			require.NoError(t, err)
			require.Equal(t, host, parsed.Host)
		}
		_, err = schema.Normalize(contracts.NewDownloadURL(s + " " + signature))
		require.Error(t, err)
		require.NotContains(t, err.Error(), signature)
	})
}
