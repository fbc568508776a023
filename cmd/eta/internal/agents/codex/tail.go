package codex

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"time"
)

// A rollout can be hundreds of megabytes, so only its end is read. A turn's end is a short line near the end.
// A command's end may lie behind its output and that of the commands run with it, and a hook
// looks that far back. What shows the countdowns looks often, and so needs only the short tail.
const (
	shortTail = 256 << 10
	longTail  = 4 << 20
)

// tailLine is what a running turn needs of a rollout's line.
type tailLine struct {
	Timestamp time.Time
	Payload   struct {
		Type      string
		TurnID    string `json:"turn_id"`
		Error     any
		CallID    string `json:"call_id"`
		Arguments string
		Output    string
		Item      struct {
			Type     string
			Command  []string
			Duration struct{ Secs, Nanos float64 }
		}
		RateLimits rateLimits `json:"rate_limits"`
	}
}

func (l tailLine) at() float64 { return float64(l.Timestamp.UnixMilli()) }

// readTail gives those of a rollout's last lines that hold one of some words. It passes over any that it cannot read.
func readTail(path string, size int64, words ...string) []tailLine {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // opening a pipe would hang
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	tail := make([]byte, min(size, info.Size()))
	count, err := file.ReadAt(tail, info.Size()-int64(len(tail)))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil
	}
	var lines []tailLine
	for text := range bytes.Lines(tail[:count]) {
		if !slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) }) {
			continue
		}
		var line tailLine
		if unlessMistyped(json.Unmarshal(text, &line)) == nil && !line.Timestamp.IsZero() {
			lines = append(lines, line)
		}
	}
	return lines
}

// unlessMistyped forgives a field that holds another kind of value, since every tool and line has its own fields.
func unlessMistyped(err error) error {
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}
