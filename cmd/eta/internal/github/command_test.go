package github_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
)

// midway has 10 minutes to go.
var midway = run{id: 900, state: "in_progress", ago: 5, jobs: []job{
	pipeline[0], {"test (linux)", "in_progress", 2, 0}, {"test (mac)", "in_progress", 2, 0},
}}

// wantMinutes checks the likely time of eta gh, to a fifth.
func (s *standIn) wantMinutes(arguments string, want float64) core.Answer {
	s.Helper()
	var answer core.Answer
	output := s.eta("gh --json "+arguments, 0)
	if err := json.Unmarshal([]byte(output), &answer); err != nil || answer.LikelySeconds == nil {
		s.Fatalf("no range (%v): %s", err, output)
	}
	if got := *answer.LikelySeconds / 60; math.Abs(got-want) > want/5 {
		s.Errorf("likely in %.1f min, want about %v: %s", got, want, answer.Answer)
	}
	return answer
}

func TestARunIsForecastFromEarlierOnesWhichAreFetchedOnce(t *testing.T) {
	s := newStandIn(t)
	s.putHistory("ci.yml", 1, 6, pipeline)
	s.put(run{id: 50, state: "cancelled", ago: 100, jobs: pipeline[:1], fields: object{"head_sha": "0"}})
	s.put(midway)

	answer := s.wantMinutes("--by 12:30", 10)
	if !slices.Equal(answer.Chain, []string{"test (mac)", "deploy"}) || *answer.ChanceByDeadline < 0.8 {
		t.Errorf("chain %q, chance %v", answer.Chain, *answer.ChanceByDeadline)
	}
	if got := s.asked(); got != 3+6 {
		t.Errorf("the first call made %d requests, want 3 and one for each earlier run", got)
	}
	s.eta("gh", 0, "topic at abcdef0", "1 of 4 done", "test (mac) → deploy")
	if got := s.asked(); got != 3 {
		t.Errorf("the second call made %d requests, want 3", got)
	}
	s.put(run{id: 60, state: "success", ago: 90, jobs: pipeline, fields: object{"head_sha": "0"}})
	s.eta("gh 900", 0, "ci.yml on topic, run 900")
	if got := s.asked(); got != 4 {
		t.Errorf("with one new run there were %d requests, want 4", got)
	}
}

func TestRunsThatTheStoreTrimsAreNotFetchedAgain(t *testing.T) {
	s := newStandIn(t)
	s.eta("config keep_runs 100", 0)
	s.putHistory("ci.yml", 1, 4, matrix(40))
	s.put(midway)
	s.eta("gh", 0)
	s.asked()
	s.eta("gh", 0)
	if got := s.asked(); got != 3 {
		t.Errorf("the second call made %d requests, want 3", got)
	}
}

func matrix(size int) (jobs []job) {
	for i := range size {
		jobs = append(jobs, job{fmt.Sprintf("shard (%d)", i), "success", 0, 3})
	}
	return jobs
}

func TestAFinishedRunIsStoredAsImportWouldAndGivesTheExitCode(t *testing.T) {
	s := newStandIn(t)
	s.put(run{id: 7, state: "success", ago: 60, jobs: matrix(230)})
	s.eta("gh", 0, "done, in 3 min", "230 of 230 done")
	s.eta("export", 0, "gh:octo/app/ci.yml", "shard (229)", "push", "topic")
	jobs, _ := json.Marshal(object{"jobs": s.jobs["7"]})
	if err := os.WriteFile("jobs.json", jobs, 0o600); err != nil {
		t.Fatal(err)
	}
	s.eta("import jobs.json --lane gh:octo/app/ci.yml", 0, "Already stored: 230.")

	s.put(run{id: 8, state: "failure", ago: 30, jobs: []job{{"build\x1b[2J", "failure", 0, 1}, {"test", "skipped", 1, 1}}})
	if output := s.eta("gh", 1, "failed jobs: build", "1 of 1 done, 1 failed"); strings.Contains(output, "\x1b") {
		t.Errorf("a job's name reached the terminal as a control: %q", output)
	}
	s.put(run{id: 9, state: "cancelled", ago: 20, jobs: []job{{"build", "cancelled", 0, 1}}})
	s.eta("gh", 1, "was cancelled")
	s.eta("gh --notify printenv>facts", 1)
	if facts, _ := os.ReadFile("facts"); !strings.Contains(string(facts), "ETA_EVENT=failed") {
		t.Error("--notify was not told of the failure")
	}
	s.eta("gh --json", 1, `"Not green: ci.yml was cancelled."`)
	s.eta("gh http://github.localhost/octo/app/actions/runs/7/job/7001?pr=3", 0, "run 7")
}

func TestSeveralWorkflowsEndWhenTheLastDoes(t *testing.T) {
	s := newStandIn(t)
	s.putHistory("ci.yml", 1, 5, pipeline)
	s.putHistory("e2e.yml", 11, 5, []job{{"browsers", "success", 0, 35}})
	s.put(midway)
	s.put(run{901, "e2e.yml", "in_progress", 5, []job{{"browsers", "in_progress", 0, 0}}, nil})
	s.put(run{902, "lint.yml", "failure", 5, []job{{"vet", "failure", 0, 1}}, nil})
	s.put(run{903, "nightly.yml", "in_progress", 1, nil, object{"event": "schedule"}})

	answer := s.wantMinutes("--by 12:20", 30)
	if *answer.ChanceByDeadline > 0.3 {
		t.Errorf("the chance is %v, though e2e.yml needs 30 min", *answer.ChanceByDeadline)
	}
	s.eta("gh", 0, "2 of 6 done, 1 failed", "e2e.yml does most to decide", "lint.yml: failed", "ci.yml: test (mac)")
}

func TestJobsThatAreNotRunning(t *testing.T) {
	s := newStandIn(t)
	s.putHistory("ci.yml", 1, 5, pipeline)

	s.put(run{id: 900, state: "queued"})
	s.wantMinutes("", 15)

	s.put(run{id: 900, state: "in_progress", ago: 5, jobs: []job{pipeline[0], midway.jobs[1], {"test (mac)", "queued", 2, 0}}})
	s.wantMinutes("", 3+13) // after 3 minutes in a queue that is usually empty, about as long again
	s.eta("gh", 0, "queued: test (mac)")

	s.put(run{id: 900, state: "in_progress", ago: 3, jobs: []job{
		pipeline[0], {"test", "skipped", 2, 2}, {"deploy", "in_progress", 2, 0},
	}})
	s.wantMinutes("", 2)

	const twoHoursAgo = -120
	s.put(run{id: 900, state: "in_progress", ago: 1, fields: object{"run_attempt": 2}, jobs: []job{
		{"build", "success", twoHoursAgo, twoHoursAgo + 2}, {"test (linux)", "success", twoHoursAgo + 2, twoHoursAgo + 6},
		{"test (mac)", "in_progress", 0, 0},
	}})
	s.wantMinutes("", 12)
	s.eta("gh", 0, "attempt 2", "2 of 4 done · 1 min so far")

	s.put(run{id: 900, state: "waiting", ago: 13, jobs: append(pipeline[:3:3], job{"deploy", "waiting", 12, 0})})
	s.eta("gh", 0, "No honest ETA", "approval", "waiting: deploy")
	s.put(run{id: 900, state: "action_required", ago: 13})
	s.eta("gh --json", 0, "blocked_on_person", "approval")

	s.put(run{id: 900, state: "in_progress", ago: 15, jobs: pipeline})
	s.eta("gh", 0, "4 of 4 done")
}

func TestAWorkflowsFirstRun(t *testing.T) {
	s := newStandIn(t)
	s.put(run{id: 900, state: "queued"})
	s.eta("gh", 0, "No honest ETA")
	s.put(midway)
	s.eta("gh", 0, "test (mac)")
}

func TestWhichRunsBelongToTheBranch(t *testing.T) {
	s := newStandIn(t)
	const branch = "fix/a&b#{owner}+$(x)"
	s.git("checkout", "--quiet", "-b", branch)
	s.put(run{id: 1, state: "success", ago: 60, jobs: pipeline, fields: object{"head_branch": branch}})

	s.push(branch)
	s.eta("gh", 0, "No run has appeared")
	t.Setenv("GIT_COMMITTER_DATE", noon.Format(time.RFC3339))
	commit := s.push(branch)
	s.eta("gh", 1, "no runs for "+commit[:7], "eta gh 1")

	s.put(run{id: 2, state: "failure", ago: 30, jobs: pipeline, fields: object{"head_branch": branch, "head_sha": commit}})
	fork := object{"head_branch": branch, "head_repository": object{"full_name": "other/app"}}
	s.put(run{id: 3, state: "success", ago: 20, jobs: pipeline, fields: fork})
	s.eta("gh", 1, branch+" at "+commit[:7]+": failed")

	s.git("commit", "--quiet", "--allow-empty", "--message=unpushed")
	s.eta("gh", 1, "your checkout is at")
	s.git("checkout", "--quiet", commit)
	s.eta("gh", 1, "HEAD at "+commit[:7])
}

func TestRepositoriesAsPeopleNameThem(t *testing.T) {
	s := newStandIn(t)
	s.put(run{id: 7, state: "success", ago: 60, jobs: pipeline})
	t.Chdir(t.TempDir())
	t.Setenv("CLICOLOR_FORCE", "1")
	t.Setenv("GH_FORCE_TTY", "80")
	for _, name := range []string{
		"octo/app", "github.localhost/octo/app", "http://github.localhost/octo/app/", "git@github.localhost:octo/app.git",
	} {
		s.eta("gh 7 -R "+name, 0, "4 of 4 done")
	}
	s.eta("gh 7 --repo app", 1, "OWNER/REPO")
	s.eta("gh main", 1, "not a run's id or URL")
	s.eta("gh 7", 1, "no GitHub repository here", "--repo")
	s.eta("gh", 1, "not a git repository")
}

func TestEachFaultNamesItsFix(t *testing.T) {
	s := newStandIn(t)
	s.eta("gh", 1, `no runs for "topic"`, "push it")
	s.eta("gh 404", 1, "no such run")

	usedUp := func(w http.ResponseWriter, r *http.Request) {
		reset := fmt.Sprint(time.Now().Add(30 * time.Minute).Unix())
		refuse(403, "API rate limit exceeded", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset)(w, r)
	}
	for text, fault := range map[string]http.HandlerFunc{
		"rate limit is reached; it lifts in 30 min": usedUp,
		"rate limit is reached; it lifts in 2 min":  refuse(429, "Slow down", "Retry-After", "90"),
		"rate limit is reached; it lifts in 1 min":  refuse(403, "You have exceeded a secondary rate limit"),
		"gh auth login":     refuse(401, "Bad credentials"),
		"read Actions":      refuse(403, "Resource not accessible by personal access token"),
		"HTTP 502":          refuse(502, ""),
		"check the network": hangUp,
	} {
		s.failWith(fault)
		s.eta("gh 1", 1, text)
	}

	t.Setenv("GH_TOKEN", "")
	t.Setenv("GH_ENTERPRISE_TOKEN", "")
	t.Setenv("GH_HOST", "")
	s.eta("gh 1", 1, "not logged in", "gh auth login")

	eta, _ := exec.LookPath("eta")
	t.Setenv("PATH", filepath.Dir(eta))
	s.eta("gh 1", 1, "is not on PATH; install it")
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
