package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/cmd/eta/internal/scriptrun"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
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

// liveReply is the run's id and its session's row, and after a finish whether the run was recorded.
type liveReply struct {
	ID scriptrun.ID `json:"id"`
	core.SessionRow
	Recorded *bool `json:"recorded,omitempty"`
}

func replyFor(id scriptrun.ID, reply core.LiveStepReply) liveReply {
	return liveReply{ID: id, SessionRow: core.SessionRow{SessionID: id.Session(), RunEstimates: reply.Views}}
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
	id, parentRun := scriptrun.New(), ""
	if in.IsSet("parent") {
		parent := scriptrun.ID(in.String("parent"))
		if err := parent.Ping(in.host); err != nil {
			return err
		}
		id, parentRun = parent.NewChild(), parent.Run()
	} else if in.IsSet("type") {
		return errors.New("--type is for a subagent; add --parent, or use --lane")
	}
	event := id.Event("start")
	event.ParentID = parentRun
	event.Project = project.Root(".")
	event.Lane = lane
	event.Label = in.String("label")
	event.AgentType = in.String("type")
	event.Task = in.String("task")
	event.Item = names.item
	event.Tags = names.tags
	event.Batch = names.batch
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
	id := scriptrun.ID(in.Args().First())
	event := id.Event(in.Command.Name)
	event.WaitID = in.String("for")
	reply, err := id.Send(in.host, event)
	if err != nil {
		return err
	}
	if event.Type == "resume" {
		in.noteOpenWaits(id, reply.State)
	}
	return in.show(replyFor(id, reply), func() {})
}

// noteOpenWaits names what still pauses a resumed run. A mistyped --for, or a subagent that was never
// resumed, would otherwise stop its clock for good, unnoticed.
func (in invocation) noteOpenWaits(resumed scriptrun.ID, state *core.LiveState) {
	for _, waiter := range resumed.PausedBy(state) {
		who := "it"
		if waiter.ID.Run() != resumed.Run() {
			who = "a subagent"
		}
		in.errOut.Linef(term.Yellow, "eta: note: the run is still paused, as %s waits for %s; end that with: eta live resume %s",
			who, waitedFor(waiter.For), shellquote.Join(string(waiter.ID)))
	}
}

func waitedFor(names []string) string {
	var described []string
	for _, name := range names {
		if name == "" {
			described = append(described, "a person")
		} else {
			described = append(described, fmt.Sprintf("%.80q", name))
		}
	}
	return strings.Join(described, " and ")
}

func liveTodo(in invocation) error {
	if err := in.wantArguments(3, 3); err != nil {
		return err
	}
	id := scriptrun.ID(in.Args().First())
	event := id.Event("todo")
	for i, count := range []*int{&event.Done, &event.Total} {
		// Some systems' wc pads its count with spaces.
		number, err := strconv.Atoi(strings.TrimSpace(in.Args().Get(i + 1)))
		if err != nil {
			return fmt.Errorf("done and total must be whole numbers, not %q; for example: eta live todo $id 2 5", in.Args().Get(i+1))
		}
		*count = number
	}
	reply, err := id.Send(in.host, event)
	if err != nil {
		return err
	}
	return in.show(replyFor(id, reply), func() {})
}

func liveFinish(in invocation) error {
	if err := in.wantArguments(1, 1); err != nil {
		return err
	}
	id := scriptrun.ID(in.Args().First())
	event := id.Event("finish")
	switch {
	case in.Bool("failed") && in.Bool("stopped"):
		return errors.New("give --failed or --stopped, not both")
	case in.Bool("failed"):
		event.Outcome = "failed"
	case in.Bool("stopped"):
		event.Outcome = "stopped"
	}
	options, err := hostOptions(in.Context)
	if err != nil {
		return err
	}
	if err := id.PingBeforeFinish(options); err != nil {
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
