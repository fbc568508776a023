package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/hostabi"
)

// runNames says which work a run is.
type runNames struct {
	item, batch string
	tags        hostabi.Tags
}

// withNameFlags adds the flags of a command that records one run.
func withNameFlags(flags ...cli.Flag) []cli.Flag {
	return append(flags,
		&cli.StringSliceFlag{Name: "item", Usage: "the `NAME` of this piece of work, such as a test or a job"},
		tagFlag("what is known of the run before it starts"),
		&cli.StringFlag{Name: "batch", Usage: "an `ID` shared by the runs that were started together"},
	)
}

func tagFlag(usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: "tag", Usage: usage + ", as `KEY=VALUE`; a number is a size; repeat it for each"}
}

func (in invocation) runNames() (runNames, error) {
	items := in.StringSlice("item")
	if len(items) > 1 {
		return runNames{}, errors.New("a run is one item, so give --item once; use --tag for anything more")
	}
	tags, err := parseTags(in.StringSlice("tag"))
	return runNames{item: strings.Join(items, ""), batch: in.String("batch"), tags: tags}, err
}

func parseTags(pairs []string) (hostabi.Tags, error) {
	values := map[string]any{}
	for _, pair := range pairs {
		key, value, found := strings.Cut(pair, "=")
		key = strings.TrimSpace(key)
		if !found || key == "" {
			return hostabi.Tags{}, fmt.Errorf("--tag %.60q must be KEY=VALUE, such as event=push or frames=240", pair)
		}
		if _, twice := values[key]; twice {
			return hostabi.Tags{}, fmt.Errorf("--tag %.60q is given twice; a tag has one value", key)
		}
		values[key] = tagValue(strings.TrimSpace(value))
	}
	tags, err := hostabi.NewTags(values)
	if err != nil {
		return tags, fmt.Errorf("--tag: %w", err)
	}
	return tags, nil
}

// plainNumber leaves out what is more likely an id: 007, 12e3456, and more digits than a float holds.
const plainNumber = `^-?((0|[1-9]\d{0,14})(\.\d+)?|\.\d+)$`

// tagValue takes double quotes to mean text, so that a version such as "3.10" can be a category.
func tagValue(text string) any {
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	size, err := strconv.ParseFloat(text, 64)
	if err != nil || !regexp.MustCompile(plainNumber).MatchString(text) {
		return text
	}
	return size
}
