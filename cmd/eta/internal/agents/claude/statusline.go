package claude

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
	PromptID  string `json:"prompt_id"`
	Cwd       string `json:"cwd"`
	Model     struct{ ID string }
	Columns   int `json:"columns"`
	Tasks     []struct {
		ID          string `json:"id"`
		Name        string `json:"name"`
		Description string `json:"description"`
	} `json:"tasks"`
}

// StatusLine is the command that Claude Code runs for its status line.
type StatusLine struct {
	// Subagents asks for the rows of the subagent panel instead.
	Subagents bool
	// Wrap is the user's own command, whose line comes first.
	Wrap string
	// Open is called after that, so that a fault of eta's cannot hide their line.
	Open func() (*native.Host, error)
}

// Show prints the line for the session that the input names.
func (l StatusLine) Show(ctx context.Context, stdin io.Reader, out *term.Screen) error {
	input, err := io.ReadAll(io.LimitReader(stdin, core.MaxRequestBytes))
	if err != nil {
		return err
	}
	out.Colour = os.Getenv("NO_COLOR") == "" // Claude Code shows colour, though it reads from a pipe
	if l.Wrap != "" {
		out.Put(wrappedStatus(ctx, l.Wrap, input))
	}
	err = l.showSession(out, input)
	if err != nil && !l.Subagents {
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
	shell.Stdin = bytes.NewReader(input)
	shell.WaitDelay = 100 * time.Millisecond
	termux.Prepare(shell)
	output, _ := shell.Output()
	if text := strings.TrimRight(string(output), "\r\n"); text != "" {
		return text + "\n"
	}
	return ""
}

func (l StatusLine) showSession(out *term.Screen, input []byte) error {
	var status statusInput
	err := json.Unmarshal(input, &status)
	// The subagent panel's input may name the model as a hook's does, in a string.
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return fmt.Errorf("the input is not Claude Code's status line JSON: %w", err)
	}
	if status.SessionID == "" {
		return errors.New("the input has no session_id")
	}
	eta, err := l.Open()
	if err != nil {
		return err
	}
	now, err := eta.Now()
	if err != nil {
		return err
	}
	if !l.Subagents {
		// The countdowns still hold if this fails, and the next status line tries again.
		_ = reportTo(eta, status.SessionID, status.Cwd, now, func(s *session) { s.hearStatus(status) })
	}
	rows, err := eta.Sessions(native.SessionFilter{SessionID: status.SessionID})
	if err != nil {
		return err
	}
	var views []core.RunEstimateView
	if len(rows) > 0 {
		views = rows[0].RunEstimates
	}
	if l.Subagents {
		return showSubagentRows(out, status, views, now)
	}
	if stop := trackUsage(eta, input, views, now); stop != nil {
		out.StatusLineWithStop(views, *stop, now, statusColumns())
	} else if len(views) > 0 {
		out.StatusLine(views, now, statusColumns())
	}
	return nil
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
