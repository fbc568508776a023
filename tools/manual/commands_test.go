//go:build unix

package manual_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	// callsEta finds eta where a command can stand, and not in a path or another program's arguments.
	callsEta      = regexp.MustCompile(`(?m)(^\s*|[|;&(]\s*|go run \./cmd/)eta(\s|$)`)
	inlineCommand = regexp.MustCompile("`eta((?: [a-z][a-z-]*){0,2})( [^`]*)?`")
	longOption    = regexp.MustCompile(`--[a-z][a-z-]*`)
)

// utilities are the real programs that a block may use. None of them reaches a network.
var utilities = []string{"cat", "date", "ls", "sh", "sleep", "wc", "xargs"}

func TestCommands(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "eta")
	if output, err := exec.Command("go", "build", "-o", binary, root+"/cmd/eta").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	for _, p := range pages(t) {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			reader := newComputer(t, binary)
			for _, b := range p.shellBlocks() {
				if !callsEta.MatchString(b.code) {
					continue
				}
				if err := reader.try(b); err != nil {
					t.Errorf("%s:%d: %v", p.path, b.line, err)
				}
			}
			for _, err := range reader.unknownOptions(p.prose()) {
				t.Errorf("%s: %v", p.path, err)
			}
		})
	}

	t.Run("mistakes are caught", func(t *testing.T) {
		t.Parallel()
		reader := newComputer(t, binary)
		for _, b := range []block{
			{code: "eta writer 14 --no-such-option"},
			{code: "eta serve --no-such-option"},
			{code: "eta import missing.csv | cat"},
			{code: "eta import missing.csv &"},
			{code: "no-such-program && eta version"},
			{code: "eta version", output: "something else\n"},
		} {
			if reader.try(b) == nil {
				t.Errorf("%+v passed", b)
			}
		}
		if wrong := reader.unknownOptions("Run `eta live start --lane x --no-such-option`."); len(wrong) != 1 {
			t.Errorf("want one unknown option, got %v", wrong)
		}
	})
}

// computer is a reader's home and working folder, in which the lane writer has a history.
type computer struct{ home, binary string }

func newComputer(t *testing.T, binary string) computer {
	t.Helper()
	c := computer{home: t.TempDir(), binary: binary}
	fixtures, err := txtar.ParseFile("testdata/fixtures.txtar")
	check(t, err)
	for _, file := range fixtures.Files {
		path := filepath.Join(c.home, file.Name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, file.Data, 0o700))
	}
	for _, name := range utilities {
		program, err := exec.LookPath(name)
		check(t, err)
		check(t, os.Symlink(program, filepath.Join(c.home, "bin", name)))
	}
	check(t, os.CopyFS(filepath.Join(c.home, "work/testdata/imports"), os.DirFS(root+"/testdata/imports")))
	sample := readFile(t, root+"/testdata/sample-runs.csv")
	check(t, os.WriteFile(filepath.Join(c.home, "work/testdata/sample-runs.csv"), []byte(sample), 0o600))
	check(t, c.try(block{code: ". ../set-up"}))
	return c
}

// try runs a block, and compares what it prints with the output that the page shows.
func (c computer) try(b block) error {
	printed, err := c.run(b.code)
	if err == nil && b.output != "" && printed != b.output {
		return fmt.Errorf("it prints\n%sbut the page shows\n%s", printed, b.output)
	}
	return err
}

func (c computer) run(script string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	var complaints strings.Builder
	shell := exec.CommandContext(ctx, "sh", "-e", "-c", script+"\nwait")
	shell.Dir = filepath.Join(c.home, "work")
	shell.Env = []string{"HOME=" + c.home, "PATH=" + filepath.Join(c.home, "bin"), "TZ=UTC", "REAL_ETA=" + c.binary}
	shell.Stderr = &complaints
	shell.WaitDelay = 10 * time.Second
	printed, err := shell.Output()

	// The shell passes over a failure in a pipeline, before && or in the background, but its message is still there.
	hidden := strings.Contains(complaints.String(), "FAILED: eta") || strings.Contains(complaints.String(), ": not found") ||
		strings.Contains(complaints.String(), ": command not found")
	if err != nil || hidden {
		return "", fmt.Errorf("this failed:\n%s\n%s%s", script, printed, &complaints)
	}
	return string(printed), nil
}

// unknownOptions checks commands that stand within a sentence. They may hold placeholders, so they are not run.
func (c computer) unknownOptions(prose string) []error {
	var wrong []error
	for _, match := range inlineCommand.FindAllStringSubmatch(prose, -1) {
		arguments, _, _ := strings.Cut(match[2], " -- ")
		options := longOption.FindAllString(arguments, -1)
		if len(options) == 0 {
			continue
		}
		help, err := c.run("eta" + match[1] + " --help")
		if match[1] == "" || err != nil { // a question, which begins with a lane and not with a command
			help, _ = c.run("eta estimate --help")
		}
		for _, option := range options {
			if !strings.Contains(help, option+" ") && !strings.Contains(help, option+",") {
				wrong = append(wrong, fmt.Errorf("%s has no option %s", match[0], option))
			}
		}
	}
	return wrong
}
