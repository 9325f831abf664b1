package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
)

// Annotations returns GitHub's workflow commands, one to a line: an error for
// what fails, a warning for what might, and a notice for a safe change. Repeats
// at one path are a single annotation, on the first of them.
func (r *Report) Annotations() (lines []string) {
	for _, g := range worstFirst(groups(r.Open)) {
		for _, row := range g {
			item, level := row[0], "warning"
			if item.Fails {
				level = "error"
			} else if diff.Class(item.Level).Safe() {
				level = "notice"
			}
			message := item.String()
			if len(row) > 1 {
				message += " Also in " + subjects(row[1:], strconv.Quote) + "."
			}
			lines = append(lines, annotation(level, item.Location, fmt.Sprintf("assetmcp %s (%s)", r.Command, item.Rule), message))
		}
	}
	for _, e := range r.Stale {
		lines = append(lines, annotation("warning", source.Location{File: r.Policy}, "assetmcp policy", fmt.Sprintf("%s: %v", staleWords, e)))
	}
	return lines
}

// GitHub reads these escapes. Visible has taken out the line breaks.
var (
	inMessage  = strings.NewReplacer("%", "%25")
	inProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func annotation(level string, at source.Location, title, message string) string {
	var place string
	if at.File != "" {
		place = fmt.Sprintf("file=%s,line=%d,", inProperty.Replace(Visible(at.File)), max(at.Line, 1))
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", level, place, inProperty.Replace(title), inMessage.Replace(Visible(message)))
}
