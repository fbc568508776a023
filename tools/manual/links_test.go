package manual_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link         = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
	pathOfPage   = regexp.MustCompile(`\bdocs/[\w-]+\.(?:md|png)(?:#[\w-]+)?`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, p := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(p.prose(), -1) {
			target := match[1]
			switch {
			case strings.Contains(target, "://"):
				continue
			case strings.HasPrefix(target, "#"):
				target = p.path + target
			default:
				target = path.Join(path.Dir(p.path), target)
			}
			if err := follow(target); err != nil {
				t.Errorf("%s: %v", p.path, err)
			}
		}
	}
}

func TestCodeNamesOnlyPagesThatExist(t *testing.T) {
	notSource := []string{"node_modules", "dist", "bin", "__pycache__"}
	found := 0
	check(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(notSource, entry.Name())) {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		for _, target := range pathOfPage.FindAllString(readFile(t, path.Join(root, name)), -1) {
			found++
			if err := follow(target); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		return nil
	}))
	if found == 0 {
		t.Error("no file names a page, so the search is broken")
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := readFile(t, root+"/README.md")
	for _, p := range pages(t) {
		if p.path != "README.md" && !strings.Contains(readme, "]("+p.path+")") {
			t.Errorf("README.md has no link to %s", p.path)
		}
	}
}

func TestBrokenLinksAreCaught(t *testing.T) {
	for _, target := range []string{"MISSING.md", "README.md#no-such-heading"} {
		if follow(target) == nil {
			t.Errorf("%s passed", target)
		}
	}
}

// follow checks a path from the root, and its anchor if it has one.
func follow(target string) error {
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if _, err := os.Stat(path.Join(root, file)); err != nil {
		return fmt.Errorf("%s does not exist", file)
	}
	if !hasAnchor {
		return nil
	}
	text, err := os.ReadFile(path.Join(root, file))
	if err != nil {
		return err
	}
	for _, match := range heading.FindAllStringSubmatch(page{text: string(text)}.prose(), -1) {
		if anchorOf(match[1]) == anchor {
			return nil
		}
	}
	return fmt.Errorf("%s has no heading for #%s", file, anchor)
}

// anchorOf names a heading as GitHub does.
func anchorOf(title string) string {
	return strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}
