package github_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/eta/eta/cmd/eta/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"eta": func() { os.Exit(cli.Main(os.Args)) }})
}

// noon is "now" for every forecast. All runs and jobs here are invented.
var noon = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

type object = map[string]any

// standIn answers as GitHub's REST API does. The real gh reaches it as the proxy for github.localhost, and reaches nothing else.
type standIn struct {
	*testing.T
	mutex    sync.Mutex
	runs     []object // newest first
	jobs     map[string][]object
	requests []string
	// fault, unless nil, answers in place of the API.
	fault http.HandlerFunc
}

// newStandIn also makes the current folder a clone that is on the branch "topic".
func newStandIn(t *testing.T) *standIn {
	t.Helper()
	for _, program := range []string{"gh", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	s := &standIn{T: t, jobs: map[string][]object{}}
	server := httptest.NewServer(s.handler())
	t.Cleanup(server.Close)

	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{"GH_", "GITHUB_", "GIT_", "XDG_", "HERMES_"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "") // restores it afterwards
				_ = os.Unsetenv(name)
			}
		}
	}
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "ETA_HOME": filepath.Join(home, "eta"), "GH_CONFIG_DIR": filepath.Join(home, "gh"), "TZ": "UTC",
		"GH_HOST": "github.localhost", "GH_TOKEN": "made-up", "GH_ENTERPRISE_TOKEN": "made-up",
		"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false", "DO_NOT_TRACK": "true",
		"HTTP_PROXY": server.URL, "HTTPS_PROXY": server.URL, "NO_PROXY": "", "no_proxy": "",
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(home, "no-keyring"), "GIT_CONFIG_NOSYSTEM": "1",
	} {
		t.Setenv(name, value)
	}
	t.Chdir(t.TempDir())
	s.git("init", "--quiet", "--initial-branch=topic")
	s.git("remote", "add", "origin", "http://github.localhost/octo/app.git")
	return s
}

func (s *standIn) handler() http.Handler {
	const actions = "GET api.github.localhost/repos/octo/app/actions/"
	routes := http.NewServeMux()
	routes.HandleFunc(actions+"runs", s.listRuns)
	routes.HandleFunc(actions+"workflows/{workflow}/runs", s.listRuns)
	routes.HandleFunc(actions+"runs/{run}/jobs", func(w http.ResponseWriter, r *http.Request) {
		writePage(w, r, "jobs", s.jobs[r.PathValue("run")])
	})
	routes.HandleFunc(actions+"runs/{run}", func(w http.ResponseWriter, r *http.Request) {
		found := slices.IndexFunc(s.runs, func(run object) bool { return fmt.Sprint(run["id"]) == r.PathValue("run") })
		if found < 0 {
			refuse(http.StatusNotFound, "Not Found")(w, r)
			return
		}
		_ = json.NewEncoder(w).Encode(s.runs[found])
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if r.Host != "api.github.localhost" || r.Method != http.MethodGet {
			s.Errorf("gh tried %s %s", r.Method, r.Host)
		}
		s.requests = append(s.requests, r.URL.Path)
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		if s.fault != nil {
			s.fault(w, r)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

func (s *standIn) listRuns(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	runs := slices.Clone(s.runs)
	for field, wanted := range map[string]string{
		"workflow_id": r.PathValue("workflow"), "head_branch": query.Get("branch"),
		"head_sha": query.Get("head_sha"), "status": query.Get("status"),
	} {
		runs = slices.DeleteFunc(runs, func(run object) bool { return wanted != "" && fmt.Sprint(run[field]) != wanted })
	}
	writePage(w, r, "workflow_runs", runs)
}

func writePage(w http.ResponseWriter, r *http.Request, key string, all []object) {
	query := r.URL.Query()
	size, err := strconv.Atoi(query.Get("per_page"))
	if err != nil {
		size = 30
	}
	size = min(size, 100)
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(page, 1)
	if page*size < len(all) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	shown := all[min((page-1)*size, len(all)):min(page*size, len(all))]
	_ = json.NewEncoder(w).Encode(object{"total_count": len(all), key: append([]object{}, shown...)})
}

// refuse takes headers as names and values in turn.
func refuse(status int, message string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(object{"message": message})
	}
}

func (s *standIn) failWith(fault http.HandlerFunc) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.fault = fault
}

// asked counts the requests since the last call.
func (s *standIn) asked() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	count := len(s.requests)
	s.requests = nil
	return count
}

// job has its start and end in minutes from its run's start. Its state is a status, or a conclusion.
type job struct {
	name, state string
	from, to    float64
}

// run began some minutes before noon, in ci.yml unless it says otherwise. Its fields replace the usual ones.
type run struct {
	id       int
	workflow string
	state    string
	ago      float64
	jobs     []job
	fields   object
}

func withState(fields object, state string) object {
	fields["status"], fields["conclusion"] = "completed", state
	if slices.Contains([]string{"queued", "in_progress", "waiting"}, state) {
		fields["status"], fields["conclusion"] = state, nil
	}
	return fields
}

// put adds a run, or replaces the one with its id.
func (s *standIn) put(r run) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at := func(minutes float64) time.Time {
		return noon.Add(time.Duration((minutes - r.ago) * float64(time.Minute)))
	}
	if r.workflow == "" {
		r.workflow = "ci.yml"
	}
	fields := withState(object{
		"id": r.id, "name": fmt.Sprint("A run-name for ", r.id), "path": ".github/workflows/" + r.workflow,
		"workflow_id": int(r.workflow[0]), "event": "push", "head_branch": "topic", "head_sha": "abcdef0123", "run_attempt": 1,
		"created_at": at(0), "run_started_at": at(0), "head_repository": object{"full_name": "octo/app"},
		"html_url": fmt.Sprint("http://github.localhost/octo/app/actions/runs/", r.id),
	}, r.state)
	for name, value := range r.fields {
		fields[name] = value
	}
	s.runs = slices.DeleteFunc(s.runs, func(old object) bool { return old["id"] == r.id })
	s.runs = slices.Insert(s.runs, 0, fields)

	var jobs []object
	for i, j := range r.jobs {
		listed := withState(object{
			"id": 1000*r.id + i, "run_id": r.id, "run_attempt": fields["run_attempt"], "name": j.name,
			"head_branch": fields["head_branch"], "workflow_name": fields["name"],
			"created_at": at(j.from), "started_at": at(j.from), "completed_at": nil, "steps": []object{},
		}, j.state)
		if listed["status"] == "completed" {
			listed["completed_at"] = at(j.to)
		}
		jobs = append(jobs, listed)
	}
	s.jobs[strconv.Itoa(r.id)] = jobs
}

// pipeline takes 15 minutes.
var pipeline = []job{
	{"build", "success", 0, 2},
	{"test (linux)", "success", 2, 6}, {"test (mac)", "success", 2, 12},
	{"deploy", "success", 12, 15},
}

// putHistory adds runs on main, one a day, at paces within 2% of each other.
func (s *standIn) putHistory(workflow string, firstID, count int, jobs []job) {
	for i := range count {
		pace := 1 + float64(i%3-1)/50
		paced := slices.Clone(jobs)
		for j := range paced {
			paced[j].from *= pace
			paced[j].to *= pace
		}
		s.put(run{firstID + i, workflow, "success", float64(count-i) * 24 * 60, paced, object{"head_branch": "main", "head_sha": "0"}})
	}
}

func (s *standIn) git(arguments ...string) string {
	s.Helper()
	author := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	output, err := exec.CommandContext(s.Context(), "git", append(author, arguments...)...).CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
	return strings.TrimSpace(string(output))
}

// push commits, and leaves git as a push to that branch would.
func (s *standIn) push(branch string) (commit string) {
	s.git("commit", "--quiet", "--allow-empty", "--message=work")
	s.git("update-ref", "refs/remotes/origin/"+branch, "HEAD")
	return s.git("rev-parse", "HEAD")
}

// eta runs the real command at noon, and checks its exit code and that it printed each text.
func (s *standIn) eta(arguments string, code int, texts ...string) string {
	s.Helper()
	var output bytes.Buffer
	command := exec.CommandContext(s.Context(), "eta", append(strings.Fields(arguments), "--now", noon.Format(time.RFC3339))...)
	command.Stdout, command.Stderr = &output, &output
	_ = command.Run() // the exit code tells
	if got := command.ProcessState.ExitCode(); got != code {
		s.Errorf("eta %s exited with %d, want %d:\n%s", arguments, got, code, &output)
	}
	for _, text := range texts {
		if !strings.Contains(output.String(), text) {
			s.Errorf("eta %s did not print %q:\n%s", arguments, text, &output)
		}
	}
	return output.String()
}
