package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
)

const sampleHome = "../../../shared/hermes-home"

// buildSampleHome gives the tables in the sample's README, and a way to ask the real command about it.
func buildSampleHome(t *testing.T) (readme string, ask func(args ...string) core.Answer) {
	text, err := os.ReadFile(filepath.Join(sampleHome, "README.md"))
	if err != nil {
		t.Skip("there is no sample Hermes home beside the repository")
	}
	home := t.TempDir()
	if output, err := exec.Command("python3", filepath.Join(sampleHome, "build.py"), home).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(text), func(args ...string) (answer core.Answer) {
		command := exec.Command("eta", append(args, "--json", "--now", "2026-06-15T19:00:00Z")...)
		command.Env = []string{"HERMES_HOME=" + home, "ETA_HOME=" + t.TempDir()}
		output, err := command.CombinedOutput()
		if err != nil || json.Unmarshal(output, &answer) != nil {
			t.Fatalf("eta %v: %v\n%s", args, err, output)
		}
		return answer
	}
}

func tableRows(t *testing.T, readme, header string) (rows [][]string) {
	_, rest, _ := strings.Cut(readme, "\n"+header)
	table, _, _ := strings.Cut(rest, "\n\n")
	lines := strings.Split(table, "\n")
	if len(lines) < 3 {
		t.Fatalf("no table starts with %q", header)
	}
	for _, line := range lines[2:] {
		rows = append(rows, strings.Split(strings.Trim(line, "| "), " | "))
	}
	return rows
}

// wantRow writes each figure as the README does.
func wantRow(t *testing.T, want []string, figures ...any) {
	t.Helper()
	var got []string
	for _, figure := range figures {
		data, err := json.Marshal(figure)
		if err != nil {
			t.Fatal(err)
		}
		cell := strings.NewReplacer("null", "", "true", "yes", "false", "no", ",", ", ").Replace(strings.Trim(string(data), `"[]`))
		got = append(got, cmp.Or(cell, "-"))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// corrected holds, by column, the figures in which the sample takes a crash's date for a length, or a
// task in triage for one that never starts.
var corrected = map[string]map[int]string{"flaky": {9: "7"}, "planner": {12: "ok"}}

func orZero(count *int) int { return *cmp.Or(count, new(0)) }

func TestSampleHomeKanban(t *testing.T) {
	readme, ask := buildSampleHome(t)
	for _, row := range tableRows(t, readme, "| Board | Assignee |") {
		for column, figure := range corrected[row[1]] {
			row[column] = figure
		}
		for _, method := range []string{"formula", "simulation"} {
			answer := ask("@"+row[1], row[0], "--method", method)
			n, k := answer.KeyNumbers, answer.KeyNumbers.Kanban
			wantRow(t, row, k.Board, answer.Lane, k.Remaining, k.Blocked, k.Gated, k.Succeeded, k.Failed, k.Neither,
				orZero(n.FailStreak), k.MedianRunMinutes, n.RunningElapsedMinutes, n.Lanes, answer.Status)
		}
	}
	if likely := *ask("@publisher").LikelySeconds; likely < 26*60 {
		t.Errorf("publisher is done in %v s, sooner than its chain allows", likely)
	}
}

func TestSampleHomeCron(t *testing.T) {
	readme, ask := buildSampleHome(t)
	for _, row := range tableRows(t, readme, "| Job id | Name |") {
		for column, figure := range corrected[row[1]] {
			row[column] = figure
		}
		for _, job := range row[:2] {
			// The table is hermes-eta's, which takes a job's failed run to be retried.
			answer := ask("cron", job, "--method", "formula")
			n, c := answer.KeyNumbers, answer.KeyNumbers.Cron
			var next *float64
			if c.NextRunAt != nil {
				at, _ := time.Parse(time.RFC3339, *c.NextRunAt) // a bad time fails the row
				next = new(float64(at.Unix()-1781550000) / 60)
			}
			wantRow(t, row, row[0], row[1], c.Succeeded, c.Failed, c.Skipped, orZero(n.Runs24h), orZero(n.FailStreak),
				c.MedianRunMinutes, n.RunningElapsedMinutes, c.Quiet, next, answer.Status)
		}
	}
	if answer := ask("cron", "backup-sync"); answer.Status != "ok" {
		t.Errorf("a failing job is not retried, and so has a range: %s", answer.Answer)
	}
}
