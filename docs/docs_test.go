// Package docs_test keeps the README and the manual true to the code.
package docs_test

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

var repository = os.DirFS("..")

// read returns the files that end in suffix, by path.
func read(t *testing.T, suffix string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(name, suffix):
			return nil
		}
		data, err := fs.ReadFile(repository, name)
		files[name] = strings.ReplaceAll(string(data), "\r\n", "\n")
		return err
	}))
	require.NotEmpty(t, files)
	return files
}

// squeeze drops blank lines and the spacing within lines.
func squeeze(code string) string {
	var b strings.Builder
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			b.WriteString("\n" + strings.Join(words, " "))
		}
	}
	return b.String() + "\n"
}

// quotes reports whether block is a run of the lines of source, in which a line
// "// ..." skips any.
func quotes(block, source string) bool {
	for part := range strings.SplitSeq(squeeze(block), "\n// ...") {
		_, rest, ok := strings.Cut(source, strings.TrimSuffix(part, "\n")+"\n")
		if !ok {
			return false
		}
		source = "\n" + rest
	}
	return true
}

// Every Go block is an excerpt of a file that the tests compile.
func TestCodeIsCompiled(t *testing.T) {
	var sources []string
	for _, code := range read(t, ".go") {
		sources = append(sources, squeeze(code))
	}
	blocks := 0
	for page, text := range read(t, ".md") {
		for _, m := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			blocks++
			assert.True(t, slices.ContainsFunc(sources, func(source string) bool { return quotes(m[1], source) }),
				"%s has code that is in no Go file:\n%s", page, m[1])
		}
	}
	require.Positive(t, blocks)
}

// anchors returns the fragments that GitHub gives to the headings of a page.
func anchors(text string) (fragments []string) {
	text = regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, "")
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		words := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(m[1]), "")
		fragments = append(fragments, strings.ReplaceAll(words, " ", "-"))
	}
	return fragments
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := read(t, ".md")
	for page, text := range pages {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(text, "")
		for _, m := range regexp.MustCompile(`(?:\]\(|<img src=")([^)":#]*)(?:#([^)]*))?[)"]`).FindAllStringSubmatch(prose, -1) {
			target, fragment := page, m[2]
			if m[1] != "" {
				target = path.Join(path.Dir(page), m[1])
			}
			if _, err := fs.Stat(repository, target); assert.NoError(t, err, page) && fragment != "" {
				assert.Contains(t, anchors(pages[target]), fragment, "%s links to a heading of %s", page, target)
			}
		}
		if path.Dir(page) == "docs" {
			assert.Contains(t, pages["README.md"], "("+page+")", "the README lists every page")
		}
	}
}

// A name of ours in backquotes, such as schema.Parse, is one that its package has.
func TestNamesExist(t *testing.T) {
	packages := map[string]string{}
	for file, code := range read(t, ".go") {
		if !strings.HasSuffix(file, "_test.go") && !strings.HasPrefix(file, "examples/") {
			packages[path.Base(path.Dir(file))] += regexp.MustCompile(`//.*`).ReplaceAllString(code, "")
		}
	}
	for page, text := range read(t, ".md") {
		for _, m := range regexp.MustCompile("`[*&]?([a-z]+)\\.([A-Z]\\w*)").FindAllStringSubmatch(text, -1) {
			if code, ours := packages[m[1]]; ours {
				assert.True(t, regexp.MustCompile(`(?m)^(?:func |type |const |var |\t)`+m[2]+`\b`).MatchString(code), "%s names %s.%s", page, m[1], m[2])
			}
		}
	}
}

// The diagram has every move of the engine, but for the endings that it says it leaves out.
func TestDiagramHasTheEnginesMoves(t *testing.T) {
	page := read(t, "workflow.md")["docs/workflow.md"]
	names := map[string]string{}
	for _, m := range regexp.MustCompile(`state "(.*)" as (\w+)`).FindAllStringSubmatch(page, -1) {
		names[m[2]] = m[1]
	}
	var drawn, moves []string
	for _, m := range regexp.MustCompile(`(\w+) --> (\w+)`).FindAllStringSubmatch(page, -1) {
		drawn = append(drawn, cmp.Or(names[m[1]], m[1])+" to "+cmp.Or(names[m[2]], m[2]))
	}
	for _, from := range contracts.States() {
		for _, to := range workflow.Next(from) {
			if to != contracts.StateUnresolved && to != contracts.StateFailed && to != contracts.StateCancelled {
				moves = append(moves, string(from)+" to "+string(to))
			}
		}
	}
	assert.ElementsMatch(t, moves, drawn)
}
