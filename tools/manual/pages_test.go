// Package manual_test holds README.md and docs/ to the real program.
//
// Every sh block that calls eta is run, in one temporary home and folder for each page, from the top of the page down.
// Each eta command must succeed. A text block directly under an sh block, with no blank line between them, is what that block
// must print. The commands that need a network or never end (gh, serve and mcp) only have their options parsed.
// A block can reach no program but eta, a few shell utilities and the stand-ins in testdata/fixtures.txtar, which also
// has the files that the blocks name.
package manual_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

// fencedBlock captures a block's language, its text, and any output that is shown directly under it.
var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```\n(?:```text\n(.*?)^```\n)?")

type page struct {
	path string // from the root, with slashes
	text string
}

type block struct {
	line         int
	code, output string
}

func pages(t *testing.T) []page {
	t.Helper()
	paths, err := fs.Glob(os.DirFS(root), "docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d pages: %v", len(paths), err)
	}
	var all []page
	for _, path := range append(paths, "README.md") {
		all = append(all, page{path, readFile(t, root+"/"+path)})
	}
	return all
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p page) shellBlocks() []block {
	var blocks []block
	for _, place := range fencedBlock.FindAllStringIndex(p.text, -1) {
		parts := fencedBlock.FindStringSubmatch(p.text[place[0]:place[1]])
		if parts[1] == "sh" {
			line := 1 + strings.Count(p.text[:place[0]], "\n")
			blocks = append(blocks, block{line: line, code: parts[2], output: parts[3]})
		}
	}
	return blocks
}

// prose is the page without its fenced blocks.
func (p page) prose() string { return fencedBlock.ReplaceAllString(p.text, "") }
