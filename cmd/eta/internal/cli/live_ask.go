package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/termux"
	"github.com/eta/eta/core"
)

func liveAskCommand() *cli.Command {
	return &cli.Command{
		Name: "ask", Usage: "Put the question on standard input to the decision model", Hidden: true,
		Action: action(func(in invocation) error {
			var ask core.ModelAsk
			if err := json.NewDecoder(io.LimitReader(os.Stdin, core.MaxRequestBytes)).Decode(&ask); err != nil {
				return fmt.Errorf("reading the question: %w", err)
			}
			return in.host.AskModel(in.Context.Context, ask)
		}),
	}
}

// askDetached leaves a question to a process that outlives this one and shares none of its streams, so
// that an agent never waits for the model. The question stays out of the arguments, which anyone can list.
// A failure is let go: history answers meanwhile, and the next trigger asks again.
func askDetached(ask core.ModelAsk, stoppedClock time.Time) {
	self, err := termux.Executable()
	if err != nil {
		return
	}
	child := exec.Command(self, "live", "ask")
	if !stoppedClock.IsZero() {
		child.Args = append(child.Args, "--now", stoppedClock.Format(time.RFC3339Nano))
	}
	termux.Prepare(child)
	child.SysProcAttr = detached()
	input, err := child.StdinPipe()
	if err != nil || child.Start() != nil {
		return
	}
	_, _ = json.NewEncoder(input).Encode(ask), input.Close()
	go func() { _ = child.Wait() }() // a long-lived command would otherwise gather zombies
}
