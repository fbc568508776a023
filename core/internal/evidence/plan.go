package evidence

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/precedent"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// The priorities of what a question adds to a plan. A board's tasks lie between the last two.
const (
	queuePriority   = 1
	listedPriority  = 0
	unnamedPriority = math.MinInt32
)

// mostRunningGroups is how many elapsed times stand for those of the unnamed runs in progress. Chosen.
const mostRunningGroups = 64

// planner makes the work's plan. What is left is, in this order: the items that the caller lists, those
// that a batch has still to reach, the tasks on a board, and unnamed ones up to the count.
type planner struct {
	*Work
	source Source
	args   request.EstimateArgs
	now    hostabi.Instant
	// own is the history of the question's lane.
	own *model.History
	// piece is what every item of the work has in common.
	piece plan.Item

	listed []request.Item
	// itemOf gives the plan's item for each listed one.
	itemOf []int
	// unplaced holds the elapsed times of the runs in progress that are no item yet, longest first.
	unplaced []float64
	// unseen holds the elapsed times of the runs that a batch is taken to have going, though nobody listed them.
	unseen []float64
	// unnamed counts the items that are not in the plan yet.
	unnamed int
}

func (s Source) addPlan(work *Work, args request.EstimateArgs) error {
	p := &planner{Work: work, source: s, args: args, now: s.now()}
	p.own = &model.History{Runs: work.Runs, Length: work.Length, SuccessRate: work.SuccessRate}
	if work.Kanban != nil {
		p.own.Runs = pooled(work.Runs, work.Kanban.SimulationRuns)
		work.Runs = pooled(work.Runs, work.Kanban.Runs)
	}
	if work.Cron != nil && work.Cron.Found {
		p.own.Runs = pooled(p.own.Runs, work.Cron.SimulationRuns)
		work.Runs = pooled(work.Runs, work.Cron.Runs)
	}
	// Beside a known length, only history or the caller can say that runs fail.
	if work.Length > 0 && len(p.own.Runs) == 0 {
		p.own.SuccessRate = cmp.Or(work.SuccessRate, new(1.0))
	}
	// A cron job's failed run waits for its schedule. Only the formula, asked for by name, counts it as retried.
	if work.Asked.Method != "formula" {
		work.Retried = request.Or(args.RetryFailures, p.Cron == nil || len(p.Sources) > 1)
	}
	allowances := p.allowances()
	p.piece = plan.Item{Count: 1, Awaited: true, Retried: p.retries(allowances)}
	if work.Length == 0 {
		p.piece.GuessSeconds = work.Guess
	}
	if err := p.count(); err != nil {
		return err
	}

	work.Plan = plan.New(work.Name, p.own)
	work.Plan.Workers = work.Lanes
	onBoard := p.addBoard()
	if err := p.addListed(onBoard); err != nil {
		return err
	}
	p.addUnnamed()
	p.addQueue()
	p.noteRunning()

	work.Plan.Allowances = allowances
	if err := p.addLearnedLimits(); err != nil {
		return err
	}
	work.Plan.Review = seconds(args.ReviewMinutes)
	if work.Cron != nil && work.Items == 1 && len(work.Running) == 0 {
		work.Plan.Opens, work.Scheduled = work.Cron.NextStart(p.now)
	}
	// On a board, the dispatcher's ticks are the time between two runs.
	underway := len(work.Running) > 0 || work.Batch != nil
	if work.Kanban == nil && underway && work.Items+work.Ahead > len(work.Running) && work.Plan.Workers > 0 {
		work.Plan.Handover = precedent.Handover(p.now, work.Runs, slices.Concat(work.Running, p.unseen), work.Plan.Workers)
	}
	return s.addOtherLanesRuns(&work.Plan)
}

func (p *planner) allowances() (allowances []plan.Allowance) {
	if p.Asked.DailyRunCap != nil || p.Asked.RunsLeftToday != nil {
		allowances = append(allowances, p.Cap)
	}
	for _, limit := range p.args.Limits {
		allowances = append(allowances, plan.NewUsageWindow(p.now, limit))
	}
	return allowances
}

// retries reports whether a failed run is made again at once. None is made under an allowance that is never renewed.
func (p *planner) retries(allowances []plan.Allowance) bool {
	if slices.ContainsFunc(allowances, func(allowance plan.Allowance) bool { return allowance.Each == 0 }) {
		return false
	}
	return p.Retried
}

// count lets the caller's own counts replace those of the sources.
func (p *planner) count() error {
	args := p.args
	if p.Cron != nil {
		p.unplaced = slices.Clone(p.Cron.Running)
	}
	if len(args.RunningMinutes) > 0 {
		p.Running = make([]float64, len(args.RunningMinutes))
		for i := range args.RunningMinutes {
			p.Running[i] = seconds(&args.RunningMinutes[i])
		}
		p.unplaced = slices.Clone(p.Running)
	}
	if err := p.readList(); err != nil {
		return err
	}
	p.Counted = p.Counted || args.RemainingItems != nil || len(args.RunningMinutes) > 0 || p.Listed
	if len(p.listed) > 0 || args.Batch != "" && p.Kanban == nil {
		p.Items = len(p.listed)
		p.Running = elapsedOf(p.listed)
	}
	p.Items = request.Or(args.RemainingItems, max(p.Items, len(p.Running)))
	p.unnamed = p.Items - len(p.listed)
	p.Running = longestFirst(p.Running)[:min(len(p.Running), p.Items)]
	p.unplaced = longestFirst(p.unplaced)
	// Runs that are going at once show that there are at least that many lanes.
	p.Lanes = request.Or(args.Lanes, cmp.Or(p.Lanes, len(p.Running), 1))
	return nil
}

// addBoard makes the board the plan, if there is one. It gives the items of the tasks that are listed, by id.
func (p *planner) addBoard() (onBoard map[string]int) {
	share := p.Kanban
	if share == nil {
		return nil
	}
	isListed := map[string]bool{}
	for _, item := range p.listed {
		isListed[item.Item] = item.Item != ""
	}
	var tasks []int
	for _, task := range share.InOrder() {
		if isListed[share.Tasks[task].ID] {
			tasks = append(tasks, task)
		} else if p.unnamed > 0 {
			tasks = append(tasks, task)
			p.unnamed--
		}
	}
	board, reach := share.Plan(tasks, p.own)
	p.Plan = board.Plan
	p.Reach = reach
	p.NeedsPlan = p.NeedsPlan || p.Length > 0 && share.HasDependencies()
	if p.Asked.Lanes {
		p.Plan.Pools[plan.Own] = p.Lanes
		if p.Plan.Workers > 0 {
			p.Plan.Workers = max(p.Plan.Workers, p.Lanes)
		}
		if groups := p.Plan.Groups; len(groups) > 0 {
			groups[plan.Own].Workers = max(groups[plan.Own].Workers, p.Lanes)
		}
	}

	onBoard = map[string]int{}
	for _, index := range reach.Items {
		item := &p.Plan.Items[index]
		item.Retried = p.piece.Retried
		item.Evidence = p.piece.Evidence
		if isListed[item.Label] {
			onBoard[item.Label] = index
		} else if len(p.args.RunningMinutes) > 0 && len(p.unplaced) > 0 {
			item.Running = true
			item.Elapsed = p.unplaced[0]
			p.unplaced = p.unplaced[1:]
		}
	}
	return onBoard
}

// addUnnamed adds the rest of the count: the runs in progress, then those that have yet to start.
func (p *planner) addUnnamed() {
	piece := p.piece
	piece.Priority = unnamedPriority
	running := p.unplaced[:min(len(p.unplaced), p.unnamed)]
	waiting := p.unnamed - len(running)
	for groups := min(len(running), mostRunningGroups); groups > 0; groups-- {
		group := piece
		group.Count = len(running) / groups
		group.Running = true
		group.Inferred = len(p.unseen) > 0
		group.Elapsed = running[group.Count/2]
		p.Plan.Add(group)
		running = running[group.Count:]
	}
	if waiting > 0 {
		piece.Count = waiting
		p.Plan.Add(piece)
	}
}

// addQueue adds other people's runs. They are what is awaited when the work has none of its own.
func (p *planner) addQueue() {
	if p.Ahead > 0 {
		p.Plan.Add(plan.Item{Evidence: p.piece.Evidence, Count: p.Ahead, Priority: queuePriority, Awaited: p.Items == 0})
	}
}

// noteRunning tells each lane's history of its runs in progress.
func (p *planner) noteRunning() {
	var elapsed []float64
	for i := range p.Plan.Items {
		item := &p.Plan.Items[i]
		if !item.Running || !item.Awaited {
			continue
		}
		past := p.Plan.Lanes[item.CurrentLane()].History
		past.Running = append(past.Running, model.Running{Evidence: item.Evidence, Elapsed: item.Elapsed})
		elapsed = append(elapsed, slices.Repeat([]float64{item.Elapsed}, item.Count)...)
	}
	// Only the board knows which of the listed tasks are running.
	if p.Listed && p.Kanban != nil {
		p.Running = longestFirst(elapsed)
	}
}
