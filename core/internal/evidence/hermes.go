package evidence

import (
	"cmp"
	"errors"

	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Board reads a kanban board. When the host has none, the board is empty and unavailable gives the reason.
func (s Source) Board(name string) (board *hermes.Board, unavailable, err error) {
	stored, err := s.host.Kanban(hostabi.KanbanQuery{Board: name})
	switch {
	case errors.Is(err, hostabi.ErrUnavailable):
		return &hermes.Board{}, err, nil
	case err != nil:
		return nil, nil, hostError("the kanban board", err)
	}
	board, err = hermes.ReadBoard(stored, name, s.now())
	return board, nil, err
}

func (s Source) addKanban(work *Work, args request.EstimateArgs) error {
	work.Name = cmp.Or(work.Name, hermes.ProfileName(args.KanbanAssignee))
	board, unavailable, err := s.Board(args.Board)
	work.KanbanUnavailable = unavailable
	if err != nil || unavailable != nil {
		return err
	}
	workload := board.Workload(args.KanbanAssignee)
	work.Kanban = workload
	work.Sources = append(work.Sources, "kanban")
	work.Impossible += board.Impossible
	work.Items += len(workload.Work)
	work.Running = append(work.Running, workload.Running()...)
	work.Lanes = workload.Lanes
	work.Counted = workload.Known
	return nil
}

func (s Source) addCron(work *Work, asked string) error {
	work.Name = cmp.Or(work.Name, "cron:"+asked)
	stored, err := s.host.Cron(hostabi.CronQuery{Job: asked})
	if errors.Is(err, hostabi.ErrUnavailable) {
		work.CronUnavailable = err
		return nil
	}
	if err != nil {
		return hostError("the cron job", err)
	}
	cron, err := hermes.ReadCron(stored, asked, s.now())
	work.Cron = cron
	if err != nil || !cron.Found {
		return err
	}
	work.Sources = append(work.Sources, "cron")
	work.Impossible += cron.Impossible
	work.Items += max(len(cron.Running), 1)
	work.Running = append(work.Running, cron.Running...)
	work.Counted = true
	return nil
}
