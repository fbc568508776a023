package core

import (
	"cmp"
	"time"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/wording"
	"github.com/eta/eta/hostabi"
)

type (
	// BoardArgs names a kanban board.
	BoardArgs = request.BoardArgs
	// BoardReply is a whole board's finish, each assignee's, and what decides or holds them.
	BoardReply = wording.Board
	// KanbanSampleArgs is a question about an assignee, and the tasks that kanban_list gave.
	KanbanSampleArgs = request.KanbanSampleArgs
)

// Board forecasts a whole kanban board.
func Board(host hostabi.Host, req Request[BoardArgs]) (BoardReply, error) {
	source, err := open(host, &req)
	if err != nil {
		return BoardReply{}, err
	}
	zone := source.Zone(req.Args.Timezone)
	var deadline time.Time
	if req.Args.Deadline != "" {
		deadline, err = request.ParseDeadline(req.Args.Deadline, source.Now.In(zone.Location))
		if err != nil {
			return BoardReply{}, err
		}
	}
	board, unavailable, err := source.Board(req.Args.Board)
	if err != nil {
		return BoardReply{}, err
	}
	made := forecast.MakeBoard(board, checkpointOf(host))
	return wording.WholeBoard(board, unavailable, made, source.Now, deadline, zone), nil
}

// KanbanSampleReply says which board to list and which of its tasks to show.
type KanbanSampleReply struct {
	Board   string   `json:"board"`
	TaskIDs []string `json:"task_ids"`
}

// KanbanSample serves a host that can reach a board only through Hermes's kanban tools.
func KanbanSample(_ hostabi.Host, req Request[KanbanSampleArgs]) (KanbanSampleReply, error) {
	if err := request.Check(&req.Args); err != nil {
		return KanbanSampleReply{}, err
	}
	words := request.SplitCommand(req.Args.Text)
	typed, _ := request.ParseCommand(words) // other text names no assignee
	if whole, ok := request.ParseBoardCommand(words); ok {
		typed.Board = whole.Board
	}
	return KanbanSampleReply{
		Board:   cmp.Or(req.Args.Board, typed.Board),
		TaskIDs: hermes.Sample(req.Args.Tasks, cmp.Or(req.Args.KanbanAssignee, typed.KanbanAssignee)),
	}, nil
}
