package hermes

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// keptExecutions is how many of a job's executions the core looks at.
const keptExecutions = 50

// CronPath gives the folder of this profile's scheduler.
func (h Home) CronPath() string { return filepath.Join(h.Path, "cron") }

// HasCron reports whether this profile has a list of jobs or a ledger of their executions.
func (h Home) HasCron() bool { return !missing(h.jobsPath()) || !missing(h.ledgerPath()) }

func (h Home) jobsPath() string   { return filepath.Join(h.CronPath(), "jobs.json") }
func (h Home) ledgerPath() string { return filepath.Join(h.CronPath(), "executions.db") }

// Cron lists every job, with the executions of those that the query could mean.
func (h Home) Cron(query hostabi.CronQuery) (hostabi.Cron, error) {
	if !h.HasCron() {
		return hostabi.Cron{}, unavailable("%s has no jobs.json or executions.db; "+
			"each profile has its own jobs, so name the job's profile with HERMES_HOME or --hermes-home", h.CronPath())
	}
	jobs, unparsed, err := readJobs(h.jobsPath())
	if err == nil && !missing(h.ledgerPath()) {
		err = ReadDatabase(h.ledgerPath(), BusyWait, func(db Database) error {
			jobs, err = addExecutions(&cells{Database: db}, jobs, query.Job)
			return err
		})
	}
	if err != nil {
		return hostabi.Cron{}, err
	}
	cron := hostabi.Cron{Jobs: jobs, Unparsed: unparsed}
	cron.HeartbeatAt, err = readHeartbeat(filepath.Join(h.CronPath(), "ticker_heartbeat"))
	if err != nil {
		cron.Unparsed = append(cron.Unparsed, err.Error()+", so the scheduler may have stopped")
	}
	return cron, nil
}

// readHeartbeat takes a time, alone or before the scheduler's process id. With no file it gives zero.
func readHeartbeat(path string) (hostabi.Instant, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, fmt.Errorf("ticker_heartbeat cannot be read (%w)", err)
	}
	text := withoutBOM(data)
	at, ok := parseInstant(text)
	if !ok {
		at, _ = parseInstant(strings.Fields(text)[0])
	}
	if at <= 0 {
		return 0, fmt.Errorf("ticker_heartbeat holds %.40q and not a time", strings.TrimSpace(text))
	}
	return at, nil
}

func addExecutions(c *cells, jobs []hostabi.CronJob, asked string) ([]hostabi.CronJob, error) {
	columns, err := c.Columns("executions", "job_id", "status", "claimed_at", "finished_at")
	if err != nil {
		return nil, err
	}
	listed := len(jobs)
	if !slices.ContainsFunc(jobs, func(job hostabi.CronJob) bool { return job.ID == asked }) {
		jobs = append(jobs, hostabi.CronJob{ID: asked}) // a removed job stays in the ledger
	}
	for i, job := range jobs {
		if job.ID == asked || strings.EqualFold(job.Name, asked) {
			jobs[i].Executions, err = readExecutions(c, columns, job.ID)
			if err != nil {
				return nil, err
			}
		}
	}
	if len(jobs) > listed && jobs[listed].Executions == nil {
		jobs = jobs[:listed]
	}
	return jobs, nil
}

// readExecutions sorts here, because SQLite would take a time with no offset for UTC.
func readExecutions(c *cells, columns Columns, jobID string) (executions []hostabi.Execution, err error) {
	list := columns.Select("status", "claimed_at", "started_at", "finished_at", "progress_at")
	err = c.each("SELECT "+list+" FROM executions WHERE job_id = ?1 ORDER BY claimed_at DESC", func(row *sqlite3.Stmt) {
		executions = append(executions, hostabi.Execution{
			Status: validText(row, 0), ClaimedAt: c.instant(row, 1), StartedAt: c.instant(row, 2),
			FinishedAt: c.instant(row, 3), ProgressAt: c.instant(row, 4),
		})
	}, jobID)
	slices.SortStableFunc(executions, func(a, b hostabi.Execution) int { return cmp.Compare(b.ClaimedAt, a.ClaimedAt) })
	return executions[:min(len(executions), keptExecutions)], err
}

// readJobs takes a list of jobs or a map of them by id, either bare or under "jobs".
func readJobs(path string) (jobs []hostabi.CronJob, unparsed []string, err error) {
	jobs = []hostabi.CronJob{}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return jobs, nil, nil
	} else if err != nil {
		return nil, nil, fmt.Errorf("cannot read the cron jobs (%w); make that file readable", err)
	}
	var stored any
	text := withoutBOM(data)
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber() // an id may be all digits
	// A decoder alone would stop after the first value and miss whatever follows.
	if err := cmp.Or(decoder.Decode(&stored), json.Unmarshal([]byte(text), new(json.RawMessage))); err != nil {
		return nil, nil, fmt.Errorf("%s is not valid JSON (%w); correct it or restore a backup", path, err)
	}
	if wrapper, _ := stored.(map[string]any); wrapper["jobs"] != nil {
		stored = wrapper["jobs"]
	}
	add := func(entry any, key string) {
		if fields, ok := entry.(map[string]any); ok {
			jobs = append(jobs, jobOf(fields, key))
		} else if entry != nil {
			unparsed = []string{"jobs.json lists something that is no job, which is left out"}
		}
	}
	switch stored := stored.(type) {
	case []any:
		for _, entry := range stored {
			add(entry, "")
		}
	case map[string]any:
		for _, id := range slices.Sorted(maps.Keys(stored)) {
			add(stored[id], id)
		}
	default:
		return nil, nil, unavailable("%s holds no list of jobs, so this eta does not recognise it; correct it, or upgrade eta", path)
	}
	return jobs, unparsed, nil
}

func jobOf(fields map[string]any, key string) hostabi.CronJob {
	text := func(name string) string {
		if fields[name] == nil {
			return ""
		}
		return strings.TrimSpace(fmt.Sprint(fields[name]))
	}
	job := hostabi.CronJob{ID: cmp.Or(text("id"), key), Name: text("name"), State: text("state")}
	reject := func(name, instead string) {
		label := cmp.Or(job.Name, job.ID)
		job.Unparsed = append(job.Unparsed, fmt.Sprintf("%s of job %.40q is %.40q, so %s", name, label, text(name), instead))
	}
	switch enabled := text("enabled"); {
	case isOff(enabled):
		job.Enabled = new(false)
	case enabled != "" && !isOn(enabled):
		reject("enabled", "it counts as enabled")
	}
	var isTime bool
	job.NextRunAt, isTime = parseInstant(text("next_run_at"))
	if !isTime {
		reject("next_run_at", "its next run is not known")
	}
	job.PausedAt, isTime = parseInstant(text("paused_at"))
	if !isTime && !isOff(text("paused_at")) {
		job.State = "paused"
		reject("paused_at", "it counts as paused")
	}
	return job
}
