package hermes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/eta/eta/hostabi"
)

// harmless are the kanban settings that bear on logs and notices, and on no task's time.
var harmless = []string{
	"auto_subscribe_on_create", "done_sub_retention_days", "notify_in_gateway",
	"worker_log_backup_count", "worker_log_rotate_bytes",
}

// onByDefault are switches that a forecast takes to be on, as they are unless someone turns them off.
var onByDefault = []string{"auto_promote_children", "reconcile_orphans"}

// dispatchVariables are the dispatcher's settings that live in the environment.
var dispatchVariables = []string{
	"HERMES_KANBAN_CLAIM_TTL_SECONDS", "HERMES_KANBAN_CRASH_GRACE_SECONDS",
	"HERMES_KANBAN_DISPATCH_IN_GATEWAY", "HERMES_KANBAN_RATE_LIMIT_COOLDOWN_SECONDS",
}

const usesDefault = "its default holds"

// dispatchReader reads the kanban section. Like Hermes, it goes on past a value of the wrong form.
type dispatchReader struct {
	kanban   node
	read     []string
	unparsed []string
}

func readDispatch(kanban node) hostabi.Dispatch {
	r := dispatchReader{kanban: kanban}
	if kanban.Kind != yaml.MappingNode && !kanban.unset() {
		r.unparsed = append(r.unparsed, "kanban holds no `key: value` settings, so the defaults hold")
	}
	dispatch := hostabi.Dispatch{
		MaxInProgress:           r.positive("max_in_progress"),
		MaxInProgressPerProfile: r.positive("max_in_progress_per_profile"),
		FailureLimit:            r.positive("failure_limit"),
		AutoDecomposePerTick:    r.positive("auto_decompose_per_tick"),
		MaxSpawn:                r.count("max_spawn", "it counts as not set, though Hermes may start nothing"),
		StaleTimeoutSeconds:     r.staleTimeout(),
		IntervalSeconds:         r.interval(),
		ReviewDispatch:          r.toggle("review_dispatch"),
		InGateway:               r.toggle("dispatch_in_gateway"),
		AutoDecompose:           r.toggle("auto_decompose"),
		DefaultAssignee:         r.name("default_assignee"),
		DispatchProfiles:        r.profiles(),
	}
	dispatch.Unparsed = r.unparsed
	dispatch.Others = r.others()
	return dispatch
}

func (r *dispatchReader) get(key string) node {
	r.read = append(r.read, key)
	return r.kanban.get(key)
}

func (r *dispatchReader) reject(key, form, instead string) {
	value := r.kanban.get(key)
	text := cmp.Or(value.text(), value.ShortTag())
	r.unparsed = append(r.unparsed, fmt.Sprintf("kanban.%s is %.40q and not %s, so %s", key, text, form, instead))
}

// count gives nil for a setting that is not set or is no number. It drops a fraction, as Hermes does.
func (r *dispatchReader) count(key, instead string) *int {
	value := r.get(key)
	if value.unset() {
		return nil
	}
	number, ok := value.number()
	if !ok {
		r.reject(key, "a whole number", instead)
		return nil
	}
	return new(max(int(number), 0))
}

// positive gives zero, which stands for the default, for anything but a number from 1 up.
func (r *dispatchReader) positive(key string) int {
	number := r.count(key, usesDefault)
	if number == nil {
		return 0
	}
	if *number == 0 {
		r.reject(key, "1 or more", usesDefault)
	}
	return *number
}

func (r *dispatchReader) staleTimeout() *int {
	const key = "dispatch_stale_timeout_seconds"
	if r.get(key).unset() {
		return nil
	}
	return cmp.Or(r.count(key, "no run is taken for stale"), new(0))
}

func (r *dispatchReader) interval() float64 {
	const key, shortest = "dispatch_interval_seconds", 1
	value := r.get(key)
	seconds, ok := value.number()
	if !ok && !value.unset() {
		r.reject(key, "a number of seconds", usesDefault)
	}
	if !ok || seconds == 0 {
		return 0
	}
	return max(seconds, shortest)
}

// toggle takes only a bare word for off: to Hermes any text is on, even "false" in quotes.
func (r *dispatchReader) toggle(key string) *bool {
	value := r.get(key)
	switch {
	case value.unset():
		return nil
	case isOn(value.text()):
		return new(true)
	case isOff(value.Value) && value.Style == 0:
		return new(false)
	}
	r.reject(key, "true or false without quotes", "it is on")
	return nil
}

func (r *dispatchReader) name(key string) string {
	value := r.get(key)
	if value.Kind != yaml.ScalarNode && !value.unset() {
		r.reject(key, "a name", usesDefault)
	}
	return value.text()
}

// profiles is nil only when the key is absent. Hermes claims nothing when it is there and empty.
func (r *dispatchReader) profiles() []string {
	const key = "dispatch_profiles"
	value := r.get(key)
	if value.Kind == 0 {
		return nil
	}
	if value.Kind == yaml.MappingNode {
		r.reject(key, "a list of names", "no task is claimed")
	}
	names := []string{}
	for name := range strings.SplitSeq(strings.Join(value.list(), ","), ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// others names whatever else is set, so that a setting which a later Hermes adds is named too.
func (r *dispatchReader) others() (names []string) {
	for _, key := range r.kanban.keys() {
		value := r.kanban.get(key)
		known := slices.Contains(r.read, key) || slices.Contains(harmless, key)
		asAssumed := value.unset() || slices.Contains(onByDefault, key) && isOn(value.text())
		if !known && !asAssumed {
			names = append(names, fmt.Sprintf("kanban.%.60s", key))
		}
	}
	for _, name := range dispatchVariables {
		if variable(name) != "" {
			names = append(names, name)
		}
	}
	return names
}

func (n node) number() (float64, bool) {
	const largest = 1e9
	number, err := strconv.ParseFloat(strings.ReplaceAll(n.text(), "_", ""), 64)
	return number, err == nil && math.Abs(number) < largest
}
