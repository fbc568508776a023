// Package evidence asks the host for what a question rests on, and makes the question a plan.
// It is the only caller of a Host.
package evidence

import (
	"errors"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Source is one request's view of the host, with the clock read once.
type Source struct {
	Now      time.Time
	Settings request.Settings
	// WholeLanes has a question read all of its lanes, so that either method can answer from the same evidence.
	WholeLanes bool
	host       hostabi.Host
}

func (s Source) now() hostabi.Instant { return hostabi.InstantOf(s.Now) }

// over gives a source that answers every query for runs with one reply. It spares a host that has sent
// everything from being asked again.
func (s Source) over(reply hostabi.History) Source {
	s.host = repeatingHost{s.host, reply}
	return s
}

type repeatingHost struct {
	hostabi.Host
	reply hostabi.History
}

func (h repeatingHost) Runs(hostabi.RunsQuery) (hostabi.History, error) {
	return hostabi.History{Runs: h.reply.Runs, Import: h.reply.Import}, nil
}

// Open lays a request's world and overrides over the host, which may be nil.
func Open(host hostabi.Host, context request.Context) (Source, error) {
	if err := request.CheckContext(context); err != nil {
		return Source{}, err
	}
	if host == nil || context.World != nil {
		host = hostabi.Unavailable{}
	}
	if context.World != nil {
		world := *context.World
		if world.Runs == nil {
			world.Runs = hostabi.Runs{}
		}
		host = &overlay{World: world, under: host}
	}
	if context.Overrides != nil {
		host = &overlay{World: *context.Overrides, under: host}
	}
	now, err := host.Now()
	if err != nil {
		return Source{}, hostError("the clock", err)
	}
	if err := request.CheckNow(hostabi.Instant(now.Unix()), "the host's clock"); err != nil {
		return Source{}, err
	}
	return Source{Now: hostabi.InstantOf(now).Time(), Settings: context.Settings, host: host}, nil
}

func hostError(what string, err error) error {
	if errors.Is(err, hostabi.ErrUnavailable) {
		return request.Errorf(request.Unavailable, "%s: %w", what, err)
	}
	return request.Errorf(request.HostFailed, "%w", err)
}

// overlay is a Host that answers from a World where it can and asks the host under it otherwise.
type overlay struct {
	request.World
	under hostabi.Host
}

func (o *overlay) next(source string) hostabi.Host {
	if slices.Contains(o.Off, source) {
		return hostabi.Unavailable{}
	}
	return o.under
}

func (o *overlay) has(source string, given bool) bool {
	return given && !slices.Contains(o.Off, source)
}

func (o *overlay) Now() (time.Time, error) {
	if o.has("now", o.World.Now != nil) {
		return o.World.Now.Time(), nil
	}
	return o.next("now").Now()
}

func (o *overlay) Timezone() (hostabi.Zone, error) {
	if o.has("timezone", o.World.Timezone != "") {
		return hostabi.Zone{Name: o.World.Timezone}, nil
	}
	return o.next("timezone").Timezone()
}

func (o *overlay) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	if o.has("runs", o.World.Runs != nil) {
		return hostabi.History{Runs: o.World.Runs}, nil
	}
	return o.next("runs").Runs(query)
}

// AppendRun keeps the run for the rest of this request when the runs are the overlay's own.
func (o *overlay) AppendRun(run hostabi.Run) error {
	if !o.has("runs", o.World.Runs != nil) {
		return o.next("runs").AppendRun(run)
	}
	// Clipped, so that the caller's slice is never written to.
	o.World.Runs = append(slices.Clip(o.World.Runs), run)
	return nil
}

func (o *overlay) Kanban(query hostabi.KanbanQuery) (hostabi.Board, error) {
	if o.has("kanban", o.World.Kanban != nil) {
		board := *o.World.Kanban
		if board.Dispatch == nil {
			// Hermes's tools list a board without its settings. A host that lacks them too leaves the defaults.
			settings, err := o.under.Kanban(hostabi.KanbanQuery{Board: query.Board, DispatchOnly: true})
			if err != nil && !errors.Is(err, hostabi.ErrUnavailable) {
				return board, err
			}
			board.Dispatch = settings.Dispatch
		}
		return board, nil
	}
	return o.next("kanban").Kanban(query)
}

func (o *overlay) Cron(query hostabi.CronQuery) (hostabi.Cron, error) {
	if o.has("cron", o.World.Cron != nil) {
		return *o.World.Cron, nil
	}
	return o.next("cron").Cron(query)
}
