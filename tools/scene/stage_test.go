//go:build linux

package scene

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
)

const (
	patience  = 60 * time.Second
	pollEvery = 200 * time.Millisecond
)

// stage is one agent in a terminal, with an empty home, a project and a scripted model.
type stage struct {
	*testing.T
	root, home, project string
	env                 []string
	model               *model
	modelURL            string
	began               time.Time

	hooksAwaited int      // how many hooks awaitHook has passed
	stored       []Run    // what the scene has expected so far
	moments      []Moment // the checks, and any changes to files that a replay needs
	unsaved      bool     // the scene cannot be replayed
}

func newStage(t *testing.T, scripts scripts) *stage {
	root, err := os.MkdirTemp("", "scene") // t.TempDir is too long a path for a socket
	must(t, err)
	s := &stage{T: t, root: root, home: root + "/home", project: root + "/shop", began: time.Now()}
	s.model = &model{scripts: scripts, failures: map[*step]int{}}
	server := httptest.NewServer(s.model)
	s.modelURL = server.URL
	s.env = []string{
		"HOME=" + s.home, "PATH=" + root + "/bin:" + systemPath, "TMPDIR=" + root + "/tmp",
		"SHELL=/bin/bash", "TERM=xterm-256color", "LANG=C.UTF-8",
	}
	for _, folder := range []string{"home", "shop", "bin", "tmp", "hooks"} {
		must(t, os.Mkdir(filepath.Join(root, folder), 0o700))
	}
	s.run("git", "init", "--quiet")
	t.Cleanup(s.finish)
	return s
}

func (s *stage) finish() {
	hooks := s.hooks()
	for _, hook := range hooks {
		s.Logf("%5.1f hook %s", hook.Time.Sub(s.began).Seconds(), summary(hook))
	}
	screen, _ := s.try(s.tmux("capture-pane", "-p")...)
	_, _ = s.try(s.tmux("kill-server")...) // a headless scene has none
	if s.Failed() {
		s.Logf("the scene's files are in %s, and its screen was:\n%s", s.root, strings.TrimSpace(screen))
		return
	}
	if *saveFolder != "" && !s.unsaved {
		s.save(append(hooks, s.moments...))
	}
	_ = os.RemoveAll(s.root) // the agent may still be writing as it dies
}

func (s *stage) note(format string, args ...any) {
	s.Helper()
	s.Logf("%5.1f %s", time.Since(s.began).Seconds(), fmt.Sprintf(format, args...))
}

// write makes a file, and the folders above it.
func (s *stage) write(path, content string) {
	s.Helper()
	must(s.T, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.T, os.WriteFile(path, []byte(content), 0o700))
}

// try runs a program in the project and returns its standard output.
func (s *stage) try(argv ...string) (string, error) {
	limited, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	var complaints strings.Builder
	command := exec.CommandContext(limited, argv[0], argv[1:]...)
	command.Dir = s.project
	command.Env = s.env
	command.Stderr = &complaints
	command.WaitDelay = time.Second
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%v: %w\n%s%s", argv, err, output, &complaints)
	}
	return string(output), err
}

// run is try for a program that must succeed.
func (s *stage) run(argv ...string) string {
	s.Helper()
	output, err := s.try(argv...)
	must(s.T, err)
	return output
}

func (s *stage) eta(args ...string) string {
	s.Helper()
	return s.run(append([]string{*etaProgram}, args...)...)
}

func (s *stage) tmux(args ...string) []string {
	return append([]string{"tmux", "-u", "-f", "/dev/null", "-S", s.root + "/tmux"}, args...)
}

// open starts a program in the terminal, in place of any that is there.
func (s *stage) open(argv ...string) {
	s.Helper()
	command := shellquote.Join(argv...) + "; echo 'The program has ended.'; sleep infinity"
	if _, err := s.try(s.tmux("respawn-pane", "-k", command)...); err != nil {
		s.run(s.tmux("new-session", "-d", "-x", "120", "-y", "50", command)...)
	}
}

func (s *stage) screen() string { return s.run(s.tmux("capture-pane", "-p")...) }

// press sends keys by their tmux names, such as Enter, Escape and C-c.
func (s *stage) press(keys ...string) {
	s.Helper()
	s.run(s.tmux(append([]string{"send-keys"}, keys...)...)...)
	s.note("pressed %v", keys)
}

// say types a line and sends it.
func (s *stage) say(text string) {
	s.Helper()
	s.run(s.tmux("send-keys", "-l", text)...)
	s.awaitScreen(regexp.QuoteMeta(text))
	s.pause(0.5) // an Enter that comes sooner is taken as part of a paste
	s.run(s.tmux("send-keys", "Enter")...)
	s.note("said %q", text)
}

func (s *stage) pause(seconds float64) { time.Sleep(duration(seconds)) }

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func (s *stage) await(what string, happened func() bool) {
	s.Helper()
	s.awaitWithin(patience, what, happened)
}

func (s *stage) awaitWithin(limit time.Duration, what string, happened func() bool) {
	s.Helper()
	deadline := time.Now().Add(limit)
	for !happened() {
		if time.Now().After(deadline) {
			s.Fatalf("waited %v for %s", limit, what)
		}
		time.Sleep(pollEvery)
	}
}

// awaitScreen waits until the terminal matches a regular expression.
func (s *stage) awaitScreen(pattern string) {
	s.Helper()
	wanted := regexp.MustCompile(pattern)
	s.await("the screen to show "+pattern, func() bool { return wanted.MatchString(s.screen()) })
}

// expect checks how many countdowns there are, and which runs were stored since it was last called.
// It allows a few seconds for that to come true.
func (s *stage) expect(running int, added ...Run) {
	s.Helper()
	s.stored = append(s.stored, added...)
	check := Check{Stored: slices.Clone(s.stored), Running: running}
	deadline := time.Now().Add(4 * time.Second)
	for {
		stored, err := check.Verify(s.eta)
		if err == nil {
			s.note("%d running, stored %v", running, stored)
			s.recordStatusLine()
			s.moments = append(s.moments, Moment{Time: time.Now(), Check: &check})
			return
		}
		if time.Now().After(deadline) {
			s.Fatal(err)
		}
		time.Sleep(2 * pollEvery)
	}
}

func turn(seconds float64) Run { return Run{Lane: "session", Seconds: seconds} }

func subagent(kind string, seconds float64) Run {
	return Run{Lane: "subagent/" + kind, Seconds: seconds}
}

func failed(run Run) Run {
	run.Failed = true
	return run
}
