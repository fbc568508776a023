package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

func liveEventCommands() []*cli.Command {
	waitName := func(usage string) []cli.Flag { return []cli.Flag{&cli.StringFlag{Name: "for", Usage: usage}} }
	return []*cli.Command{{
		Name: "start", Usage: "Start a run and print its id",
		Description: `Examples:
  id=$(eta live start --lane deploy --label "Deploy")
  sub=$(eta live start --parent $id --type review)
  id=$(eta live start --lane eval --total 200)    a batch
  item=$(eta live start --parent $id --item task-17)`,
		Flags: withNameFlags(
			&cli.StringFlag{Name: "lane", Usage: "the `LANE` to learn from and record in (default: one of this project's)"},
			&cli.StringFlag{Name: "label", Usage: "a short `NAME` to show"},
			&cli.StringFlag{Name: "total", Usage: "start a batch of `N` items, whose batch id is the run's unless --batch gives one"},
			&cli.StringFlag{Name: "parent", Usage: "start a subagent of the run with this `ID`"},
			&cli.StringFlag{Name: "type", Usage: "the `KIND` of subagent, which has a lane of its own"},
			&cli.StringFlag{Name: "task", Usage: "what the run is to do, as `TEXT` for the decision model; dropped while that is off"},
		),
		Action: action(liveStart),
	}, {
		Name: "wait", Usage: "Pause a run, and those above it, while it waits for a person", ArgsUsage: "<id>",
		Description: `Example:
  eta live wait $id; read -r answer; eta live resume $id`,
		Flags: waitName("a `NAME` that tells overlapping waits apart"), Action: action(liveWaitOrResume),
	}, {
		Name: "resume", Usage: "End a run's wait", ArgsUsage: "<id>",
		Description: `Example:
  eta live resume $id`,
		Flags: waitName("end only the wait with this `NAME`"), Action: action(liveWaitOrResume),
	}, {
		Name: "todo", Usage: "Say how many of a run's steps are done", ArgsUsage: "<id> <done> <total>",
		Description: `Example:
  eta live todo $id 2 5`,
		Action: action(liveTodo),
	}, {
		Name: "finish", Usage: "End a run and record its working time", ArgsUsage: "<id>",
		Description: `Examples:
  eta live finish $id
  eta live finish $id --failed
  trap 'eta live finish $id --stopped; exit 130' INT`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "failed", Usage: "record it as a failure", DisableDefaultText: true},
			&cli.BoolFlag{Name: "stopped", Usage: "it was cut short, so record nothing", DisableDefaultText: true},
		},
		Action: action(liveFinish),
	}}
}

// runID is a session's ID for its own run, and "session/run" for a subagent.
type runID string

func idOf(session, run string) runID {
	if run == session {
		return runID(session)
	}
	return runID(session + "/" + run)
}

func newID() string { return strings.ToLower(rand.Text()[:10]) }

func (id runID) event(kind string) core.LiveEvent {
	session, run, _ := strings.Cut(strings.TrimSpace(string(id)), "/")
	return core.LiveEvent{Type: kind, SessionID: session, RunID: cmp.Or(run, session)}
}

// send applies an event to a run that must be going.
func (id runID) send(host *native.Host, event core.LiveEvent) (core.LiveStepReply, error) {
	unknown := fmt.Errorf("no run with the id %.80q is going, so nothing was recorded; "+
		"use the id that `eta live start` printed, until its run finishes or has been silent for 6 hours", id)
	if event.SessionID == "" {
		return core.LiveStepReply{}, unknown
	}
	reply, err := host.Live(event)
	if err == nil && !isGoing(reply, event.RunID) {
		err = unknown
	}
	return reply, err
}

func isGoing(reply core.LiveStepReply, run string) bool {
	return slices.ContainsFunc(reply.Views, func(view core.RunEstimateView) bool { return view.RunID == run })
}

// liveReply is the run's id and its session's row, and after a finish whether the run was recorded.
type liveReply struct {
	ID runID `json:"id"`
	core.SessionRow
	Recorded *bool `json:"recorded,omitempty"`
}

func replyFor(id runID, reply core.LiveStepReply) liveReply {
	return liveReply{ID: id, SessionRow: core.SessionRow{SessionID: id.event("").SessionID, RunEstimates: reply.Views}}
}

func liveStart(in invocation) error {
	if err := in.wantArguments(0, 0); err != nil {
		return fmt.Errorf("start takes options only; name the lane as in: eta live start --lane %q", in.Args().First())
	}
	lane, err := in.laneFlag()
	if err != nil {
		return err
	}
	names, err := in.runNames()
	if err != nil {
		return err
	}
	total, err := in.batchTotal()
	if err != nil {
		return err
	}
	id, parentRun := runID(newID()), ""
	if in.IsSet("parent") {
		parent := runID(in.String("parent"))
		alive := parent.event("tool")
		if _, err := parent.send(in.host, alive); err != nil {
			return err
		}
		id, parentRun = idOf(alive.SessionID, newID()), alive.RunID
	} else if in.IsSet("type") {
		return errors.New("--type is for a subagent; add --parent, or use --lane")
	}
	event := id.event("start")
	event.ParentID, event.Project, event.Lane = parentRun, project.Root("."), lane
	event.Label, event.AgentType, event.Task = in.String("label"), in.String("type"), in.String("task")
	event.Item, event.Tags, event.Batch = names.item, names.tags, names.batch
	event.Total, event.AtOnce = total, total > 0
	reply, err := in.host.Live(event)
	if err != nil {
		return err
	}
	return in.show(replyFor(id, reply), func() { in.out.Put(string(id), "\n") })
}

// laneFlag refuses an empty --lane, which is most often a variable that was never set.
func (in invocation) laneFlag() (string, error) {
	lane := strings.TrimSpace(in.String("lane"))
	if lane == "" && in.IsSet("lane") {
		return "", errors.New("--lane is empty; name a lane or leave it out")
	}
	return lane, nil
}

func liveWaitOrResume(in invocation) error {
	if err := in.wantArguments(1, 1); err != nil {
		return err
	}
	id := runID(in.Args().First())
	event := id.event(in.Command.Name)
	event.WaitID = in.String("for")
	reply, err := id.send(in.host, event)
	if err != nil {
		return err
	}
	if event.Type == "resume" {
		in.noteOpenWaits(reply.State, event)
	}
	return in.show(replyFor(id, reply), func() {})
}

// noteOpenWaits names what still pauses a resumed run. A mistyped --for, or a subagent that was never
// resumed, would otherwise stop its clock for good, unnoticed.
func (in invocation) noteOpenWaits(state *core.LiveState, resumed core.LiveEvent) {
	open := map[string][]string{}
	for _, run := range state.Runs {
		for _, wait := range run.Tracking.Waits {
			if run.RunID == resumed.RunID && wait.To == 0 {
				open[wait.RunID] = append(open[wait.RunID], waitedFor(wait.WaitID))
			}
		}
	}
	for _, run := range slices.Sorted(maps.Keys(open)) {
		who := "it"
		if run != resumed.RunID {
			who = "a subagent"
		}
		in.errOut.Linef(term.Yellow, "eta: note: the run is still paused, as %s waits for %s; end that with: eta live resume %s",
			who, strings.Join(open[run], " and "), shellquote.Join(string(idOf(resumed.SessionID, run))))
	}
}

func waitedFor(name string) string {
	if name == "" {
		return "a person"
	}
	return fmt.Sprintf("%.80q", name)
}

func liveTodo(in invocation) error {
	if err := in.wantArguments(3, 3); err != nil {
		return err
	}
	id := runID(in.Args().First())
	event := id.event("todo")
	for i, count := range []*int{&event.Done, &event.Total} {
		var err error
		// Some systems' wc pads its count with spaces.
		if *count, err = strconv.Atoi(strings.TrimSpace(in.Args().Get(i + 1))); err != nil {
			return fmt.Errorf("done and total must be whole numbers, not %q; for example: eta live todo $id 2 5", in.Args().Get(i+1))
		}
	}
	reply, err := id.send(in.host, event)
	if err != nil {
		return err
	}
	return in.show(replyFor(id, reply), func() {})
}

func liveFinish(in invocation) error {
	if err := in.wantArguments(1, 1); err != nil {
		return err
	}
	id := runID(in.Args().First())
	event := id.event("finish")
	switch {
	case in.Bool("failed") && in.Bool("stopped"):
		return errors.New("give --failed or --stopped, not both")
	case in.Bool("failed"):
		event.Outcome = "failed"
	case in.Bool("stopped"):
		event.Outcome = "stopped"
	}
	if err := in.checkGoing(id); err != nil {
		return err
	}
	reply, err := in.host.Live(event)
	if err != nil {
		return err
	}
	shown := replyFor(id, reply)
	shown.Recorded = new(slices.ContainsFunc(reply.Effects, func(effect core.LiveEffect) bool { return effect.Run != nil }))
	if !*shown.Recorded && !in.Bool("stopped") {
		in.errOut.Line(term.Yellow, "eta: warning: the run was not recorded, because it has no working time; did the clock step back?")
	}
	return in.show(shown, func() {})
}

// checkGoing looks for a run that is about to finish, without paying the model for a question about it.
func (in invocation) checkGoing(id runID) error {
	options, err := hostOptions(in.Context)
	if err != nil {
		return err
	}
	alive, handOn := id.event("tool"), options.Ask
	options.Ask = func(ask core.ModelAsk) {
		if ask.RunID != alive.RunID {
			handOn(ask)
		}
	}
	host, err := native.Open(options)
	if err == nil {
		_, err = id.send(host, alive)
	}
	return err
}
