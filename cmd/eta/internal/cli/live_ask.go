package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/detach"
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

// askDetached leaves a question to `eta live ask`, so that an agent never waits for the model.
func askDetached(ask core.ModelAsk, stoppedClock time.Time) {
	args := []string{"live", "ask"}
	if !stoppedClock.IsZero() {
		args = append(args, "--now", stoppedClock.Format(time.RFC3339Nano))
	}
	_ = detach.Start(ask, args...) // history answers meanwhile, and the next trigger asks again
}
