// Package native is eta's host on a real computer: the system clock and time zone, the user's
// settings, a SQLite store of runs (docs/install.md#the-store) and Hermes's files (docs/hermes.md).
package native

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/store"
)

// A reader of a Hermes home's store waits less, because an agent's turn waits for it.
const defaultStoreWait, hermesReadWait = 10 * time.Second, 700 * time.Millisecond

// Options overrides what a Host would find for itself. The zero value uses the environment and the user's settings.
type Options struct {
	// Store is the store's path. It wins over every other choice.
	Store string
	// HermesHome selects that Hermes home's store, boards and cron jobs. It wins over HERMES_HOME.
	HermesHome string
	// StoreWait is how long a call waits for a locked store or live session; 0 means 10 seconds.
	StoreWait time.Duration
	// Now stops the clock at that time, unless it is zero.
	Now time.Time
	// Timezone comes before every other choice of zone.
	Timezone string
	// Ask hands on a question for the decision model, and must not wait for the answer. If it is nil,
	// [Host.AskModel] runs in a goroutine, which suits a long-lived program.
	Ask func(core.ModelAsk)
	// CatchUp, if set, gives the events that a running session has missed, and changes nothing.
	// [Host.Sessions] applies them first.
	CatchUp func(core.LiveState) []core.LiveEvent
}

// Host implements [hostabi.Host]. It is safe for concurrent use and sees what other processes store.
// It holds no file open between calls, so there is nothing to close.
type Host struct {
	options Options
	store   store.Store // its Path is empty when the only choice was the missing folder

	// With no home folder, calls that need none of eta's files still work and others give noFolder.
	folder   string
	noFolder error

	// Likewise, with no home folder and no Hermes home named, reading Hermes's files gives noHermes.
	hermes   hermes.Home
	noHermes error
	// storeHome is the home whose own store was chosen, if any. Another profile may be the active one.
	storeHome hermes.Home

	hermesWork hermesWork

	mutex sync.Mutex
	saved machine.Settings // as last read
}

var _ hostabi.Host = (*Host)(nil)

// Open reads the settings and chooses the store, which it neither opens nor creates.
func Open(options Options) (*Host, error) {
	h := newHost(options)
	if err := h.reload(); err != nil {
		return nil, err
	}
	if err := h.settleStore(); err != nil {
		return nil, err
	}
	return h, nil
}

func newHost(options Options) *Host {
	h := &Host{options: options}
	h.folder, h.noFolder = machine.Folder()
	h.hermes, h.noHermes = hermes.FindHome(options.HermesHome)
	return h
}

// settleStore chooses the store. One that lies in a Hermes home also names that home, if nothing else does.
func (h *Host) settleStore() error {
	path, err := h.chooseStore(h.options)
	if err != nil {
		return err
	}
	if home, ok := hermes.HomeOfStore(path); ok && !h.hermes.Named {
		h.hermes, h.noHermes = home, nil
	}
	h.store = store.Store{Path: path, Wait: cmp.Or(h.options.StoreWait, defaultStoreWait)}
	if h.noHermes == nil && path == h.hermes.StorePath() {
		h.storeHome = h.hermes
	}
	h.followProfile()
	return nil
}

func (h *Host) chooseStore(options Options) (string, error) {
	setting := h.saved.Text(storeKey)
	switch {
	case options.Store != "":
		return machine.Absolute(options.Store)
	case h.hermes.Named:
		return h.hermes.StorePath(), h.noHermes
	case setting == "":
		return h.defaultStore(), nil
	case filepath.IsAbs(setting) || strings.HasPrefix(setting, "~"):
		return machine.Absolute(setting)
	}
	// Only a hand-edited setting is relative; it must not move with the working directory.
	return filepath.Join(h.folder, setting), nil
}

func (h *Host) defaultStore() string {
	if h.noFolder != nil {
		return ""
	}
	return filepath.Join(h.folder, "data.db")
}

// Folder gives eta's own folder, which need not exist. It is empty when there is no home folder to put it in.
func (h *Host) Folder() string { return h.folder }

// StorePath gives the absolute path of the store that [Open] chose, which need not exist.
func (h *Host) StorePath() string { return h.store.Path }

// Now reads the system clock.
func (h *Host) Now() (time.Time, error) { return h.now(), nil }

func (h *Host) now() time.Time {
	if h.options.Now.IsZero() {
		return time.Now()
	}
	return h.options.Now
}

// Timezone gives the choices of zone in order: the option, the Hermes plugin's setting, eta's setting,
// Hermes's zone, then the computer's own.
func (h *Host) Timezone() (hostabi.Zone, error) {
	zone := machine.LocalZone(h.now())
	prefer := func(name, source string) {
		if name != "" {
			zone = hostabi.Zone{Name: name, Source: source, Fallback: new(zone)}
		}
	}
	setting, err := h.Setting(timezoneKey)
	pluginZone, hermesZone := h.hermesZones()
	prefer(hermesZone, "hermes")
	prefer(setting, "plugin setting")
	prefer(pluginZone, "plugin setting")
	prefer(h.options.Timezone, "argument")
	return zone, err
}

// Runs reads stored runs, by lane and then by start. A store that does not exist has none.
// A query with Items gives each item's latest 500 runs in each lane.
// The first read of a Hermes home's store also brings in that home's past subagent runs.
func (h *Host) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	past, reader := h.pastRuns(), h.store
	if h.usesHermesStore() {
		reader = h.impatientStore(hermesReadWait)
	}
	runs, err := readRuns(reader, query)
	history := hostabi.History{Runs: runs, Import: past}
	if query.Lane != "" {
		history.Usage = h.usageReadings()
		history.RunningSeconds = h.runningSeconds(query.Lane)
	}
	return history, err
}

func readRuns(from store.Store, query hostabi.RunsQuery) (hostabi.Runs, error) {
	runs, err := from.Runs(query)
	if name := storedName(query.Lane); err == nil && len(runs) == 0 && name != query.Lane {
		query.Lane = name
		return from.Runs(query)
	}
	return runs, err
}

// storedName is tried after the name as given, under which an earlier eta or hermes-eta may have stored runs.
func storedName(lane string) string {
	if lane == "" {
		return ""
	}
	return core.LaneName(lane)
}

func (h *Host) impatientStore(wait time.Duration) store.Store {
	return store.Store{Path: h.store.Path, Wait: min(h.store.Wait, wait)}
}

// AppendRun stores a run durably and trims its lane to the keep_runs setting.
func (h *Host) AppendRun(run hostabi.Run) error { return h.appendTo(h.store, run) }

func (h *Host) appendTo(runs store.Store, run hostabi.Run) error {
	run, err := core.StorableRun(run)
	if err != nil {
		return err
	}
	keep, err := h.prepareToStore()
	if err != nil {
		return err
	}
	return runs.Append(run, keep, hostabi.InstantOf(h.now()))
}

// Forget removes every run of that lane, and of no lane whose name only starts so.
func (h *Host) Forget(lane string) (removed int, err error) {
	removed, err = h.store.Forget(lane)
	if name := storedName(lane); err == nil && removed == 0 && name != lane {
		return h.store.Forget(name)
	}
	return removed, err
}

// prepareToStore reads keep_runs afresh, lest a long-lived Host trim what the user has since chosen to keep.
func (h *Host) prepareToStore() (keep int, err error) {
	if h.store.Path == "" {
		return 0, h.noFolder
	}
	if h.usesHermesStore() && absent(h.store.Path) {
		if err := owner.Require(h.store.Path); err != nil {
			return 0, err
		}
	}
	value, err := h.Setting(keepRunsKey)
	if err != nil {
		return 0, err
	}
	return parseKeepRuns(value)
}
