package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/tools/scene"
)

// TestReplays plays what real agents sent in the scenes (docs/contributing.md#scenes), on the clock of the recording.
func TestReplays(t *testing.T) {
	recordings, err := filepath.Glob("testdata/scenes/*.jsonl")
	if err != nil || len(recordings) == 0 {
		t.Fatalf("found %d recordings: %v", len(recordings), err)
	}
	for _, path := range recordings {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".jsonl"), func(t *testing.T) {
			t.Parallel()
			replay := sceneReplay{T: t, root: filepath.ToSlash(t.TempDir())}
			replay.must(os.MkdirAll(replay.root+"/shop/.git", 0o700))
			recording, err := os.ReadFile(path)
			replay.must(err)
			for line := range strings.Lines(strings.ReplaceAll(string(recording), scene.Root, replay.root)) {
				var moment scene.Moment
				replay.must(json.Unmarshal([]byte(line), &moment))
				replay.play(moment)
			}
		})
	}
}

type sceneReplay struct {
	*testing.T
	root string
}

func (r sceneReplay) play(moment scene.Moment) {
	switch {
	case moment.Hook != "":
		if output := r.eta(moment, "hook", moment.Hook); output != "" {
			r.Errorf("the hook at %v printed %q", moment.Time, output)
		}
	case moment.StatusLine != nil:
		moment.Input = moment.StatusLine
		r.eta(moment, "statusline")
	case moment.File != "":
		r.change(moment)
	default:
		_, err := moment.Check.Verify(func(args ...string) string { return r.eta(moment, args...) })
		if err != nil {
			r.Fatalf("at %v: %v", moment.Time, err)
		}
	}
}

func (r sceneReplay) change(moment scene.Moment) {
	content := []byte(moment.Content)
	if moment.Append != nil {
		earlier, _ := os.ReadFile(moment.File) // the first line makes the file
		content = []byte(string(earlier) + string(moment.Append) + "\n")
	}
	r.must(os.MkdirAll(filepath.Dir(moment.File), 0o700))
	r.must(os.WriteFile(moment.File, content, 0o600))
	r.must(os.Chtimes(moment.File, moment.Time, moment.Time))
}

func (r sceneReplay) eta(moment scene.Moment, args ...string) string {
	command := exec.Command("eta", append(args, "--now", moment.Time.Format(time.RFC3339Nano))...)
	command.Dir = r.root + "/shop"
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.root + "/home", "ETA_HOME=" + r.root + "/eta"}
	command.Stdin = strings.NewReader(string(moment.Input))
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil || moment.Hook != "" && complaints.Len() > 0 {
		r.Fatalf("eta %v: %v\n%s", args, err, &complaints)
	}
	return string(output)
}

func (r sceneReplay) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
