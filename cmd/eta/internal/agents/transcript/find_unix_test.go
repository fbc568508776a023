//go:build unix

package transcript

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestAwkwardFoldersAreReadOnce(t *testing.T) {
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	err := errors.Join(
		os.WriteFile(in("good.jsonl"), []byte(`{"count":1}`), 0o600),
		os.WriteFile(in("empty.jsonl"), nil, 0o600),
		os.WriteFile(in("notes.txt"), []byte(`{"count":1}`), 0o600),
		os.Symlink(in("good.jsonl"), in("link.jsonl")),
		os.Symlink(folder, in("loop")),
		os.Symlink(in("self.jsonl"), in("self.jsonl")),
		os.Symlink(in("nothing"), in("dangling.jsonl")),
		syscall.Mkfifo(in("pipe.jsonl"), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	formats := []Format{{
		Agent:      "invented",
		Recognizes: func(file *File) bool { return Opens(file, func(line *sampleLine) bool { return line.Count == 1 }) },
		Read:       func(*File) Session { return Session{} },
	}}
	_, report := Read([]string{folder, in("good.jsonl")}, formats, time.Now(), func(_, _ int64) {})
	if report.Files != 1 || report.OtherFiles != 1 || report.UnreadableFiles != 3 {
		t.Errorf("the report is %+v", report)
	}
	if IsTranscript(in("pipe.jsonl"), formats) {
		t.Error("a pipe was taken for a transcript")
	}
}
