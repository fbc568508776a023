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

	"github.com/rivo/uniseg"
	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const (
	// wrappedLimit is under the refresh interval that install sets, so that a stuck command cannot hide the countdown.
	wrappedLimit = 4 * time.Second
	// maxStatusLabel keeps a long project name from crowding out its countdown.
	maxStatusLabel = 24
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
		out.Put(paintWithin(out, term.Text(term.Dim, "eta: "+err.Error()), statusColumns()), "\n")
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
		out.Put(paintWithin(out, sessionStatus(rows[0].RunEstimates, now, statusColumns()), statusColumns()), "\n")
		return nil
	})(c)
}

// sessionStatus names the turn and as many of its subagents as fit, and counts the rest.
func sessionStatus(views []core.RunEstimateView, now time.Time, columns int) (line term.Cell) {
	more := func(count int) term.Cell {
		if count == 0 {
			return nil
		}
		return term.Text(term.Dim, fmt.Sprintf(" +%d", count))
	}
	for i, view := range views {
		rest := more(len(views) - i - 1)
		if i == 0 {
			line = labelled(term.Fit(view.Label, maxStatusLabel), statusChip(view, now), rest, columns)
			continue
		}
		longer := slices.Concat(line, term.Text(term.Dim, " · "), labelled(term.Fit(view.Label, maxStatusLabel), statusChip(view, now), nil, 0))
		if columns > 0 && longer.Width()+rest.Width() > columns {
			return append(line, more(len(views)-i)...)
		}
		line = longer
	}
	return line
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
		content := paintWithin(out, labelled(label, statusChip(views[at], now), nil, columns), columns)
		if err := json.NewEncoder(out).Encode(map[string]string{"id": task.ID, "content": content}); err != nil {
			return err
		}
	}
	return nil
}

// statusChip says when a time is the time worked, which could be taken for the time left.
func statusChip(view core.RunEstimateView, now time.Time) term.Cell {
	chip := term.Chip(view, now)
	if !view.Estimated() {
		chip[0].Text += " so far"
	}
	return chip
}

// labelled shortens the label, never the chip, to leave room for what follows.
func labelled(label string, chip, following term.Cell, columns int) term.Cell {
	room := columns - chip.Width() - following.Width() - 1
	switch label = term.Escape(label); {
	case label == "" || columns > 0 && room < 2:
		return chip
	case columns > 0:
		label = term.Fit(label, room)
	}
	return append(term.Text(term.Plain, label+" "), chip...)
}

func paintWithin(out *term.Screen, cell term.Cell, columns int) string {
	var line strings.Builder
	room := columns
	for _, span := range cell {
		if columns > 0 && room <= 0 {
			break
		}
		text := term.Fit(term.Escape(span.Text), room)
		line.WriteString(out.Paint(span.Style, text))
		room -= uniseg.StringWidth(text)
	}
	return line.String()
}
