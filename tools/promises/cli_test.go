package promises_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	listedCommand = regexp.MustCompile(`(?m)^   ([a-z][a-z-]*)  `)
	listedOption  = regexp.MustCompile(`(?m)(?:^   |(?:value|[A-Z]), )(--[a-z-]+)`)
	sharedOptions = regexp.MustCompile(`(?s)On every command:\n\n.*?(\n\n|$)|--help`)
	route         = regexp.MustCompile(`Handle\("(.*?)", only\(http.Method(\w+)`)
)

func TestCommandLineSurface(t *testing.T) {
	home := t.TempDir()
	features := commandFeatures(home, nil)
	var settings map[string]string
	decode(t, eta(home, "config", "--json"), &settings)
	for key := range settings {
		features = append(features, "setting "+key)
	}
	for _, match := range route.FindAllStringSubmatch(string(must(os.ReadFile("../../cmd/eta/internal/serve/routes.go"))), -1) {
		features = append(features, "route "+strings.ToUpper(match[2])+" "+match[1])
	}
	keepsSurface(t, "cli.txt", features)
}

// commandFeatures reads a command's help, and that of the commands under it.
func commandFeatures(home string, path []string) []string {
	name := strings.Join(append([]string{"eta"}, path...), " ")
	usage, options, _ := strings.Cut(eta(home, slices.Concat(path, []string{"--help"})...), "OPTIONS:\n")
	if path != nil {
		options = sharedOptions.ReplaceAllString(options, "")
	}
	features := []string{name}
	for _, match := range listedOption.FindAllStringSubmatch(options, -1) {
		features = append(features, name+" "+match[1])
	}
	_, commands, _ := strings.Cut(usage, "COMMANDS:\n")
	for _, match := range listedCommand.FindAllStringSubmatch(commands, -1) {
		features = append(features, commandFeatures(home, slices.Concat(path, match[1:]))...)
	}
	return features
}
