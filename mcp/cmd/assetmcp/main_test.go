package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const beCommand = "ASSETMCP_TEST_RUN_MAIN"

// TestMain lets the test binary stand in for the command, so that the tests go
// through main with real streams and a real exit status.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == beServer {
		serve(os.Args[2])
		return
	}
	if os.Getenv(beCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

type outcome struct {
	status         int
	stdout, stderr string
}

// assetmcp runs the command in dir. The line is split at spaces.
func assetmcp(t *testing.T, dir, line, stdin string) outcome {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(line)...)
	cmd.Env = append(os.Environ(), beCommand+"=1", "GORACE=atexit_sleep_ms=0")
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		require.ErrorAs(t, err, new(*exec.ExitError))
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// inProcess is for tests with too many cases to start a process for each.
func inProcess(stdin []byte, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := run(args, bytes.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// A call is one row of a table. Each stream must contain the text given for it,
// and be empty if none is.
type call struct {
	name, line, stdin string
	status            int
	stdout, stderr    string
}

func (c call) check(t *testing.T, dir string) outcome {
	t.Helper()
	got := assetmcp(t, dir, c.line, c.stdin)
	assert.Equal(t, c.status, got.status, c.line)
	for _, stream := range [][2]string{{got.stdout, c.stdout}, {got.stderr, c.stderr}} {
		if stream[1] == "" {
			assert.Empty(t, stream[0], c.line)
		}
		assert.Contains(t, stream[0], stream[1], c.line)
		assert.NotContains(t, stream[0], secret, c.line)
		assertHarmless(t, stream[0])
	}
	if strings.Contains(c.line, "--format json") && got.status != exitTrouble {
		assert.True(t, json.Valid([]byte(got.stdout)), got.stdout)
	}
	return got
}

// secret is planted in inputs, and must never come out.
const secret = "s3cr3t"

func assertHarmless(t *testing.T, output string) {
	t.Helper()
	assert.False(t, strings.ContainsFunc(output, func(r rune) bool {
		return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
	}), "control character in %q", output)
}

func runCalls(t *testing.T, files map[string]string, calls []call) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		writeFile(t, filepath.Join(dir, name), content)
	}
	for _, c := range calls {
		t.Run(c.name, func(t *testing.T) { c.check(t, dir) })
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
}

const (
	requestSpec = "{\n  \"query\": \"chaise café 🪑\",\n  \"revision\": 0\n}\n"
	oneTool     = "{\"tools\": [\n  {\"name\": \"café 🪑\", \"inputSchema\": {\"type\": \"object\"}}\n]}\n"
)

func TestCommandLine(t *testing.T) {
	runCalls(t, map[string]string{"spec.json": requestSpec, "--odd.json": requestSpec}, []call{
		{"no command", "", "", 2, "", "Examples:"},
		{"unknown command", "exprot", "", 2, "", "choose from tools, export, diff, lint, validate"},
		{"help", "--help", "", 0, "Examples:", ""},
		{"help on a command", "help export", "", 0, "--check", ""},
		{"help after a file", "validate spec.json -h", "", 0, "pvox-resolution", ""},
		{"help on no command", "help nothing", "", 2, "", "unknown command"},
		{"unknown flag", "lint --strict", "", 2, "", "see assetmcp lint --help"},
		{"flag without its value", "validate spec.json --record", "", 2, "", "needs an argument"},
		{"unknown format", "tools --format yaml", "", 2, "", "text or json"},
		{"flags after the file", "validate spec.json --record request-spec --format json", "", 0, `"valid": true`, ""},
		{"flags around the file", "validate -record=request-spec spec.json -format=json", "", 0, `"valid": true`, ""},
		{"file after two dashes", "validate --record request-spec -- --odd.json", "", 0, "café", ""},
		{"no file", "validate --record request-spec", requestSpec, 0, "café", ""},
		{"dash", "validate - --record request-spec", requestSpec, 0, "café", ""},
		{"two files", "validate --record request-spec spec.json spec.json", "", 2, "", "one file"},
		{"missing file", "lint absent.json", "", 2, "", "absent.json: "},
		{"folder as file", "validate --record request-spec .", "", 2, "", "assetmcp: .: "},
		{"JSON as file", `validate --record request-spec {"query":"` + secret + `"}`, "", 2, "", "standard input"},
		{"escape in a file name", "lint a\x1b[2J.json", "", 2, "", `a\u001b[2J.json`},
	})
}

// Each example is run on no files: it may fail to read them, but is no wrong call.
func TestHelpExamplesAreRightCalls(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, cmd := range commands() {
		_, examples, _ := strings.Cut(inProcess(nil, cmd.name, "--help").stdout, "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		require.NotEmpty(t, examples, cmd.name)
		for example := range strings.Lines(examples) {
			example, _, _ = strings.Cut(example, " > ")
			stdin, _, piped := strings.Cut(strings.TrimPrefix(example, "  echo '"), "' | ")
			got := inProcess([]byte(stdin), strings.Fields(example[strings.LastIndex(example, "assetmcp "):])[1:]...)
			assert.NotContains(t, got.stderr, "--help", example)
			if piped {
				assert.Equal(t, exitOK, got.status, example)
			}
		}
	}
}

func encodeUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestWindowsFiles(t *testing.T) {
	for line, clean := range map[string]string{"validate --record request-spec": requestSpec, "lint": oneTool} {
		want := assetmcp(t, "", line, clean)
		require.Contains(t, want.stdout, "café 🪑")
		for name, saved := range map[string]string{
			"CRLF":     crlf(clean),
			"BOM":      "\ufeff" + clean,
			"UTF-16LE": encodeUTF16(binary.LittleEndian, "\ufeff"+crlf(clean)),
			"UTF-16BE": encodeUTF16(binary.BigEndian, "\ufeff"+clean),
		} {
			assert.Equal(t, want, assetmcp(t, "", line, saved), "%s: %s", line, name)
		}
	}
}

func TestBrokenJSON(t *testing.T) {
	const line, comma = "validate --record request-spec", "{\n  \"query\": \"é" + secret + "\" \"revision\": 0\n}"
	runCalls(t, map[string]string{"comma.json": comma, "tools.json": oneTool}, []call{
		{"validate", line, comma, 2, "", "standard input: line 2, column 22: invalid JSON"},
		{"lint", "lint comma.json", "", 2, "", "comma.json: line 2, column 22"},
		{"diff", "diff tools.json comma.json --format json", "", 2, "", "comma.json: line 2, column 22"},
		{"in UTF-16", line, encodeUTF16(binary.LittleEndian, "\ufeff"+crlf(comma)), 2, "", "line 2, column 22"},
		{"empty", "validate --tool list_model_search_rankers", "", 2, "", "line 1, column 1: the input is empty"},
		{"cut short", line, `{"query": "` + secret, 2, "", "ends too soon"},
		{"comment", line, "// mine\n" + requestSpec, 2, "", "line 1, column 1: JSON has no comments"},
		{"fence", line, "```json\n" + requestSpec + "```", 2, "", "Markdown fence"},
		{"NaN", line, `{"revision": NaN}`, 2, "", "column 14: JSON has no NaN"},
		{"last comma of an object", line, "{\"revision\": 0,\n}", 2, "", "no comma after the last item"},
		{"last comma of a list", line, `{"exclusions": ["a", ]}`, 2, "", "no comma after the last item"},
		{"two values", line, requestSpec + requestSpec, 2, "", "line 5, column 1: more follows"},
		{"Latin-1", line, "{\"query\": \"caf\xe9\", \"revision\": 0}", 2, "", "line 1, column 15: not UTF-8"},
		{"Latin-1 after a BOM", line, "\ufeff{\"query\": \"caf\xe9\", \"revision\": 0}", 2, "", "line 1, column 15: not UTF-8"},
		{"UTF-16 without a BOM", line, encodeUTF16(binary.LittleEndian, requestSpec), 2, "", "not UTF-8"},
		{"repeated key", line, `{"query": "a", "query": "b"}`, 1, "line 1, column 16 (duplicateKey)", ""},
		{"nested without end", line, strings.Repeat("[", 1<<20), 2, "", "nested too deeply"},
	})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	var stderr bytes.Buffer
	assert.Equal(t, exitTrouble, run([]string{"lint"}, endless{}, io.Discard, &stderr))
	assert.Contains(t, stderr.String(), "64 MiB")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestFailedWriteIsNoSuccess(t *testing.T) {
	var stderr bytes.Buffer
	assert.Equal(t, exitTrouble, run([]string{"tools"}, nil, fullDisk{}, &stderr))
	assert.Contains(t, stderr.String(), "no space left")
}

func FuzzInput(f *testing.F) {
	for _, seed := range []string{requestSpec, oneTool, hostileListing, `{"jsonrpc":"2.0","result":{"content":[],"structuredContent":{}}}`, "\xff\xfe{\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, line := range []string{"lint", "portable", "validate --tool get_model_resolution --output", "validate --tool search_model_catalog --repair", "validate --record request-spec"} {
			got := inProcess(data, append(strings.Fields(line), "--format", "json")...)
			assertHarmless(t, got.stdout+got.stderr)
			assert.Equal(t, got.status != exitTrouble, json.Valid([]byte(got.stdout)), line)
		}
	})
}
