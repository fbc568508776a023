package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/cmd/eta/internal/termux"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const (
	// wrappedLimit is under the refresh interval that install sets, so that a stuck command cannot hide the countdown.
	wrappedLimit = 4 * time.Second
)

// statusInput is what Claude Code sends a status line.
type statusInput struct {
	SessionID string `json:"session_id"`
	Columns   int    `json:"columns"`
	Tasks     []struct {
		ID          string `json:"id"`
		Name        string `json:"name"`
		Description string `json:"description"`
	} `json:"tasks"`
}

func statuslineCommand() *cli.Command {
	return &cli.Command{
		Name: "statusline", Usage: "Print Claude Code's status line for the session on standard input",
		Description: "Claude Code runs this; eta install claude-code sets it up. It prints nothing between turns.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "subagents", Usage: "print the rows of the subagent panel", DisableDefaultText: true},
			&cli.StringFlag{Name: "wrap", Usage: "first show the status line of this shell `COMMAND`"},
		},
		Action: showStatusLine,
	}
}

func showStatusLine(c *cli.Context) error {
	if c.NArg() > 0 || term.InputIsTerminal() {
		return errors.New("statusline reads Claude Code's JSON on standard input and takes no arguments; see: eta install claude-code, or eta watch")
	}
	input, err := io.ReadAll(io.LimitReader(os.Stdin, core.MaxRequestBytes))
	if err != nil {
		return err
	}
	out := c.App.Writer.(*term.Screen)
	out.Colour = os.Getenv("NO_COLOR") == "" // Claude Code shows colour, though it reads from a pipe
	if c.IsSet("wrap") {
		out.Put(wrappedStatus(c.Context, c.String("wrap"), input))
	}
	err = showSessionStatus(c, out, input)
	if err != nil && !c.Bool("subagents") {
		// A failing exit would blank the line, the wrapped part too, and say nothing.
		out.Put(out.Paint(term.Dim, term.Fit(term.Escape("eta: "+err.Error()), statusColumns())), "\n")
		return nil
	}
	return err
}

func statusColumns() int {
	columns, _ := strconv.Atoi(os.Getenv("COLUMNS")) // zero cuts nothing
	return max(columns, 0)
}

// wrappedStatus is what the user's own command prints, however it ends.
func wrappedStatus(ctx context.Context, command string, input []byte) string {
	ctx, cancel := context.WithTimeout(ctx, wrappedLimit)
	defer cancel()
	shell := exec.CommandContext(ctx, "sh", "-c", command)
	shell.Stdin, shell.WaitDelay = bytes.NewReader(input), 100*time.Millisecond
	termux.Prepare(shell)
	output, _ := shell.Output()
	if text := strings.TrimRight(string(output), "\r\n"); text != "" {
		return text + "\n"
	}
	return ""
}

func showSessionStatus(c *cli.Context, out *term.Screen, input []byte) error {
	var status statusInput
	if err := json.Unmarshal(input, &status); err != nil {
		return fmt.Errorf("the input is not Claude Code's status line JSON: %w", err)
	}
	if status.SessionID == "" {
		return errors.New("the input has no session_id")
	}
	return action(func(in invocation) error {
		now, err := in.host.Now()
		if err != nil {
			return err
		}
		rows, err := in.host.Sessions(native.SessionFilter{SessionID: status.SessionID})
		if err != nil || len(rows) == 0 {
			return err
		}
		if in.Bool("subagents") {
			return showSubagentRows(out, status, rows[0].RunEstimates, now)
		}
		out.StatusLine(rows[0].RunEstimates, now, statusColumns())
		return nil
	})(c)
}

// showSubagentRows leaves the tasks that eta does not know to Claude Code's own rows.
func showSubagentRows(out *term.Screen, status statusInput, views []core.RunEstimateView, now time.Time) error {
	columns := cmp.Or(status.Columns, statusColumns())
	for _, task := range status.Tasks {
		at := slices.IndexFunc(views, func(view core.RunEstimateView) bool { return view.RunID == task.ID || view.CallID == task.ID })
		if at < 0 || task.ID == "" {
			continue
		}
		label := cmp.Or(task.Name, views[at].Label)
		if task.Description != "" {
			label += " · " + task.Description
		}
		content := out.StatusRow(label, views[at], now, columns)
		if err := json.NewEncoder(out).Encode(map[string]string{"id": task.ID, "content": content}); err != nil {
			return err
		}
	}
	return nil
}
