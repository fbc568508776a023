package runfile

import (
	"strconv"
	"strings"
)

func refineSlurm(r record, e *entry) {
	if strings.Contains(r.named("jobid")+r.named("jobidraw"), ".") {
		e.verdict = jobStep
	}
	if id := trim(r.named("jobid")); id != "" {
		e.identity = "slurm-" + wholeNumber(id)
	}
	if array, _, isTask := strings.Cut(r.named("jobid"), "_"); isTask {
		e.batch = array
	}
}

func slurmTags(r record) []tag { return []tag{{"cpus", slurmCPUs(r)}, {"limit", slurmLimit(r)}} }

// slurmCPUs prefers the request, which is all that a waiting job has.
func slurmCPUs(r record) any {
	for _, key := range []string{"reqcpus", "alloccpus", "ncpus"} {
		if count, err := strconv.Atoi(trim(r.named(key))); err == nil && count > 0 {
			return float64(count)
		}
	}
	return nil
}

// slurmLimit gives seconds, or nil for a word such as UNLIMITED.
func slurmLimit(r record) any {
	if minutes, err := strconv.Atoi(trim(r.named("timelimitraw"))); err == nil && minutes > 0 {
		return float64(minutes) * 60
	}
	clock := trim(r.named("timelimit"))
	if !strings.Contains(clock, ":") {
		return nil
	}
	seconds, _, err := new(numbers).length(clock, 1)
	if err != nil || seconds <= 0 {
		return nil
	}
	return seconds
}
