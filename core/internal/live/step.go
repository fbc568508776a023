package live

import (
	"cmp"
	"reflect"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Reply is a session after a step.
type Reply struct {
	// State is nil once there is nothing left to keep.
	State *State `json:"state"`
	// Views are the session's runEstimates, and Readouts what each shows now.
	Views    []View    `json:"views"`
	Readouts []Readout `json:"readouts"`
	// Effects are for the host to carry out, in order.
	Effects []Effect `json:"effects"`
	// NextTickAt is when the state next needs a tick event; nil with no state.
	NextTickAt *float64 `json:"nextTickAt"`
	// HistoryError says why this step could not read the host's runs, and so estimated without them.
	HistoryError string `json:"historyError,omitempty"`
}

// Effect is one thing for the host to do: append Run, delete the stored run with the lane and id of Retract,
// save (or delete) the state, send Signal, or send Ask.
type Effect struct {
	Type   string       `json:"type" enum:"record,save,signal,ask,retract"`
	Run    *hostabi.Run `json:"run,omitempty"`
	Signal *Signal      `json:"signal,omitempty"`
	Ask    *Ask         `json:"ask,omitempty"`

	Retract *hostabi.Run `json:"retract,omitempty"`
}

// Signal is the payload of run:estimate.
type Signal struct {
	SessionID string `json:"sessionId"`
	Estimate  View   `json:"estimate"`
}

// step is a state while an event is applied to it.
type step struct {
	State
	source        evidence.Source
	now           float64
	records, asks []Effect
	historyError  string
	pasts         map[likeness]*forecast.Past
}

// Step applies an event, then whatever has fallen due.
func Step(source evidence.Source, args Args) (Reply, error) {
	before, event := request.Or(args.State, State{}).clone(), *args.Event
	if err := event.check(before); err != nil {
		return Reply{}, err
	}
	s := step{State: before.clone(), source: source, now: float64(source.Now.UnixMilli())}
	s.Version, s.SessionID = stateVersion, event.SessionID
	event.RunID = cmp.Or(event.RunID, event.SessionID)
	event.At = min(cmp.Or(event.At, s.now), s.now)
	s.expire(event)
	s.noteSignOfLife(event)
	if err := s.apply(event); err != nil {
		return Reply{}, err
	}
	s.Note = cmp.Or(event.Note, s.Note)
	s.pauseIdleRuns(event.At)
	for _, run := range s.Runs {
		if !source.Settings.RunEstimates {
			run.forgetModel()
		}
		s.estimateIfDue(run)
	}
	return s.reply(before), nil
}

func (s *step) apply(event Event) error {
	run := s.find(event.RunID)
	if run != nil && event.Type != "start" && event.Type != "item" {
		run.noteTags(event)
	}
	switch {
	case event.Type == "start":
		return s.start(run, event)
	case event.Type == "finish":
		s.finish(run, event)
	case event.Type == "end":
		for len(s.Runs) > 0 {
			s.remove(s.Runs[0], event.At)
		}
		s.makeFinal("")
		s.Note = ""
	case event.Type == "reopen" && run == nil:
		s.reopen(event)
	case run == nil:
	case event.Type == "idle":
		run.private().Subagents.Awaited = true
	case event.Type == "wait":
		s.wait(run, event)
	case event.Type == "resume":
		s.endWaits(run, event.WaitID, event.At)
		if event.WaitID == "" {
			run.private().Subagents.Awaited = false
		}
	case event.Type == "todo":
		run.Tracking.noteTodos(event, s.source.Settings.RunEstimates)
		run.noteCount(event.At)
	case event.Type == "item":
		return s.reportItem(run, event)
	case event.Type == "tool":
		run.Tracking.noteTool(event)
	case event.Type == "model":
		s.takeModelReply(run, event)
		// A shorter estimate allows less silence, and a late reply may find that used up.
		s.expire(event)
	}
	return nil
}

func (s *step) reply(before State) Reply {
	signals := s.signals(before)
	reply := Reply{Views: s.Views(), Readouts: []Readout{}, Effects: append([]Effect{}, s.records...), HistoryError: s.historyError}
	for _, view := range reply.Views {
		reply.Readouts = append(reply.Readouts, Read(view, s.now))
	}
	kept := len(s.Runs)+len(s.Ended) > 0 || s.Note != ""
	if kept {
		reply.State, reply.NextTickAt = &s.State, new(s.nextTick())
	}
	if (kept || before.Version > 0) && !reflect.DeepEqual(before, s.State) {
		reply.Effects = append(reply.Effects, Effect{Type: "save"})
	}
	reply.Effects = append(append(reply.Effects, signals...), s.asks...)
	return reply
}

// signals numbers and announces the views that have changed. A run that starts with no estimate has nothing to announce.
func (s *step) signals(before State) (signals []Effect) {
	shown := map[string]View{}
	for _, view := range before.Views() {
		shown[view.RunID] = view
	}
	for i, view := range s.Views() {
		old, known := shown[view.RunID]
		old.Todos = view.Todos // a signal is for a change of the countdown
		if (known || view.Estimated()) && !reflect.DeepEqual(old, view) {
			view.Seq = old.Seq + 1
			s.Runs[i].Tracking.Seq = view.Seq
			signals = append(signals, Effect{Type: "signal", Signal: &Signal{s.SessionID, view}})
		}
	}
	return signals
}

func (s *step) nextTick() float64 {
	next := never
	for _, ended := range s.Ended {
		next = min(next, ended.forgottenAt())
	}
	for _, run := range s.Runs {
		next = min(next, run.expiresAt(), s.dueAt(run))
	}
	return next
}
