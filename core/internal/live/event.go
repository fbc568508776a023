package live

import (
	"slices"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Limits on one session.
const (
	maxRuns, maxTodos, maxOpenWaits = 1000, 1000, 1000
	// In characters. A task's opening says what it is, and the model's questions are billed by length.
	maxTask, maxLabel = 4000, 200
	maxNote           = 256 << 10
)

// Args is one step of a session.
type Args struct {
	State *State `json:"state,omitempty" doc:"the session as the last step left it; absent for a new one"`
	Event *Event `json:"event" required:"true" doc:"what happened"`
}

// Event is something that happened in a session. Which fields matter depends on its Type.
type Event struct {
	Type string `json:"type" required:"true" enum:"start,wait,resume,todo,tool,finish,end,tick,model,idle,reopen,item" doc:"what happened"`

	SessionID string  `json:"sessionId" required:"true" doc:"the session that the run belongs to"`
	RunID     string  `json:"runId,omitempty" doc:"the run; the session's own run by default"`
	At        float64 `json:"at,omitempty" min:"0" doc:"when it happened, if earlier than now"`
	Note      string  `json:"note,omitempty" verbatim:"true" doc:"the host's own text, which the state keeps until another note or an end"`

	ParentID  string `json:"parentId,omitempty" doc:"start: the run that started this subagent"`
	Project   string `json:"project,omitempty" doc:"start: the project's root folder, which names the run's lane"`
	AgentType string `json:"agentType,omitempty" doc:"start, tool: the kind of subagent, which has a lane of its own"`
	Lane      string `json:"lane,omitempty" doc:"start: a lane to use in place of the project's"`
	Label     string `json:"label,omitempty" verbatim:"true" doc:"start: a short name to show"`
	CallID    string `json:"callId,omitempty" doc:"start, tool: the tool call that starts the subagent"`
	Task      string `json:"task,omitempty" verbatim:"true" doc:"start, tool: what the run is to do; kept only while the model is on"`
	Restart   bool   `json:"restart,omitempty" doc:"start: discard a run with this id, where it would otherwise be resumed"`
	AtOnce    bool   `json:"atOnce,omitempty" doc:"start: estimate now, not after 10 seconds"`

	Background bool `json:"background,omitempty" doc:"start: its waits pause its parent only if that is idle with no other at work"`

	Item  string       `json:"item,omitempty" doc:"start, item: which piece of work it is, such as a test or a job"`
	Tags  hostabi.Tags `json:"tags,omitzero" doc:"added to the run's earlier tags; text is a category and a number is a size"`
	Batch string       `json:"batch,omitempty" doc:"start: an id shared by the runs that were started together"`

	WaitID string `json:"waitId,omitempty" doc:"wait, resume: tells waits apart; a resume without one ends all of the run's own"`

	Todos []Todo `json:"todos,omitzero" maxcount:"1000" doc:"todo: the whole list"`
	Todo  *Todo  `json:"todo,omitempty" doc:"todo: one item to add or change, by its id"`
	Done  int    `json:"done,omitempty" min:"0" max:"1000000000" doc:"todo: how many are done, in place of a list"`
	Total int    `json:"total,omitempty" min:"0" max:"1000000000" doc:"todo: how many in all; start: a batch's number of items"`

	TookMs *float64 `json:"tookMs,omitempty" min:"0" max:"316224000000" doc:"item: its length (default: since the last item)"`

	Tool string `json:"tool,omitempty" doc:"tool: its name; without one the event is just a sign of life"`

	Outcome string       `json:"outcome,omitempty" enum:"ok,failed,stopped" doc:"finish, item: ok by default; a stopped run is no sample"`
	Sample  *hostabi.Run `json:"sample,omitempty" doc:"finish: the host's own record of the run, to store in place of the tracker's"`

	KeepSubagents bool `json:"keepSubagents,omitempty" doc:"finish: its subagents go on without it"`
	Provisional   bool `json:"provisional,omitempty" doc:"finish: a reopen may take it back"`
	Waited        bool `json:"waited,omitempty" doc:"reopen: the time since the finish was a wait, not work"`

	Ask     int    `json:"ask,omitempty" min:"0" max:"1000000000" doc:"model: the number that the ask effect carried"`
	Status  int    `json:"status,omitempty" min:"0" max:"999" doc:"model: the reply's HTTP status"`
	Body    string `json:"body,omitempty" verbatim:"true" doc:"model: the reply's body, or what went wrong when there was no reply"`
	Failure string `json:"failure,omitempty" enum:"timeout,network,unavailable,auth" doc:"model: why there was no reply"`
}

// Todo is one item of a run's list.
type Todo struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text,omitempty"`
	// Status is "completed" for an item that is done; "deleted" removes it.
	Status string `json:"status,omitempty"`
}

// UnmarshalJSON reads an event as leniently, and refuses a mistyped field as clearly, as any op's arguments.
func (e *Event) UnmarshalJSON(data []byte) (err error) {
	*e, err = request.DecodeArgs[Event](data)
	return err
}

func (e *Event) check(state State) error {
	if err := request.Check(e); err != nil {
		return err
	}
	switch {
	case state.Version > stateVersion:
		return request.Errorf(request.InvalidArgument, "state.version is %d, from a newer eta; this one reads up to %d",
			state.Version, stateVersion)
	case state.SessionID != "" && state.SessionID != e.SessionID:
		return request.Errorf(request.InvalidArgument, "state is that of session %.60q, but event.sessionId is %.60q",
			state.SessionID, e.SessionID)
	case len(e.Todos) > maxTodos || len(state.Runs) > maxRuns:
		return request.Errorf(request.LimitExceeded, "a session may have %d runs, each with %d todos", maxRuns, maxTodos)
	case slices.ContainsFunc(state.Runs, (*Run).damaged):
		return request.Errorf(request.InvalidArgument,
			"state holds a time that cannot be; pass it as the last step left it, or leave it out")
	case len(e.Note) > maxNote:
		return request.Errorf(request.LimitExceeded, "a note may have %d bytes", maxNote)
	case e.Done > e.Total:
		return request.Errorf(request.InvalidArgument, "done is %d, more than the total of %d", e.Done, e.Total)
	case e.At > 0 && e.At < firstMillisecond:
		return request.Errorf(request.InvalidArgument, "at must be Unix milliseconds, and %.0f looks like seconds", e.At)
	}
	return nil
}

// firstMillisecond is in 1973 as milliseconds and in the year 5138 as seconds.
const firstMillisecond = 1e11

func cut(text string, characters int) string {
	for at := range text {
		if characters <= 0 {
			return text[:at]
		}
		characters--
	}
	return text
}
