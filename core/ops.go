package core

import (
	"encoding/json"
	"reflect"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Op describes one op. Flags, tool schemas and types for other languages are derived from it.
type Op struct {
	Name string
	Doc  string
	// Args and Reply are the op's Go types.
	Args, Reply reflect.Type

	answer func(hostabi.Host, request.Envelope) (any, error)
}

// Argument describes one argument of an op.
type Argument = request.Argument

// Arguments lists the op's arguments.
func (o Op) Arguments() []Argument { return request.Arguments(o.Args) }

// Ops lists every op that [Call] answers.
func Ops() []Op {
	return []Op{
		newOp("estimate", Estimate, "Forecast when some work will be done, from how its runs have really gone."),
		newOp("record_run", RecordRun, "Record one finished run in a lane."),
		newOp("history", History, "Describe each lane: run counts, success rate, typical and slow run, failure streak."),
		newOp("command", Command, "Answer the /eta chat command."),
		newOp("backtest", stoppableBacktest, "Replay a lane's history and report how often eta's forecasts would have held."),
		newOp("board", Board, "Forecast a whole kanban board: its finish, each assignee's, and what decides or holds them."),
		newOp("kanban_sample", KanbanSample, "Choose the tasks to read with kanban_show, where a board's file cannot be read."),
		newOp("live_step", LiveStep, "Apply one event to a live session and say what the host must do."),
		newOp("parse_runs", ParseRuns, "Read past runs from a file's content."),
		newOp("estimate_file", EstimateFile, "Forecast from a file's runs, which the host serves, and its work in progress."),
	}
}

// DecodeArgs reads an op's arguments from JSON as [Call] does: numbers and booleans may be text, a
// number of minutes may be a length such as "90s", and null or "" means absent.
func DecodeArgs[A any](data json.RawMessage) (A, error) { return request.DecodeArgs[A](data) }

func newOp[A, R any](name string, typed func(hostabi.Host, Request[A]) (R, error), doc string) Op {
	return Op{
		Name:  name,
		Doc:   doc,
		Args:  reflect.TypeFor[A](),
		Reply: reflect.TypeFor[R](),
		answer: func(host hostabi.Host, envelope request.Envelope) (any, error) {
			args, err := DecodeArgs[A](envelope.Args)
			if err != nil {
				return nil, err
			}
			return typed(host, Request[A]{Args: args, Context: envelope.Context})
		},
	}
}
