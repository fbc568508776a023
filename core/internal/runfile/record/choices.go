package record

import (
	"strings"

	"github.com/eta/eta/core/internal/request"
)

// Choices are what the user said of the columns.
type Choices struct {
	// Columns names each role's column, or is empty to have it found.
	Columns [NamedRoles]string
	// Tags lists columns, with commas between them.
	Tags string
	// DurationUnit is in seconds, or 0.
	DurationUnit float64
}

func (c Choices) column(r Role) string {
	if r >= NamedRoles {
		return ""
	}
	return c.Columns[r]
}

// TagColumns gives the names in the list of tags.
func (c Choices) TagColumns() (names []string) {
	if IsNone(c.Tags) {
		return nil
	}
	for name := range strings.SplitSeq(c.Tags, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// TagOption names, for a message, the option that chooses the tags.
func TagOption() string { return request.Arg("tag_column") }

// IsNone is true of the word by which an option says that there is no such column.
func IsNone(option string) bool { return strings.EqualFold(option, "none") }
