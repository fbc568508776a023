// Package request turns what a caller sent into a checked question.
//
// An op's arguments are one struct. Its tags are the only description of them: decoding, range checks,
// command-line flags and tool schemas are all derived from the tags, which package schema reads.
package request

import "github.com/eta/eta/hostabi"

// EstimateArgs describes the work to forecast. A nil or empty field is absent.
type EstimateArgs struct {
	Lane           string       `json:"lane,omitempty" doc:"the lane whose run history to use; \"subagent\" pools every subagent:* lane"`
	KanbanAssignee string       `json:"kanban_assignee,omitempty" doc:"read this assignee's open tasks and attempts from the Hermes kanban board"`
	Board          string       `json:"board,omitempty" doc:"the kanban board to read (default: the current one)"`
	CronJob        string       `json:"cron_job,omitempty" doc:"read this Hermes cron job's runs, by its id or name"`
	RemainingItems *int         `json:"remaining_items,omitempty" min:"0" max:"1000000000" doc:"items still to do, running ones included"`
	QueueAhead     *int         `json:"queue_ahead,omitempty" min:"0" max:"1000000000" doc:"other people's runs that go first"`
	Lanes          *int         `json:"lanes,omitempty" min:"1" max:"100000" doc:"how many runs can go at once"`
	RunningMinutes []float64    `json:"running_minutes,omitempty" maxcount:"100000" min:"0" max:"5270400" doc:"how long each run in progress has been going"`
	RetryFailures  *bool        `json:"retry_failures,omitempty" doc:"whether a failed item is run again (default true); false for test shards and benchmarks"`
	AvgRunMinutes  *float64     `json:"avg_run_minutes,omitempty" above:"0" max:"5270400" doc:"a known typical run length, used in place of history"`
	SuccessRate    *float64     `json:"success_rate,omitempty" min:"0" max:"1" doc:"a known share of runs that succeed, used in place of history"`
	DailyRunCap    *int         `json:"daily_run_cap,omitempty" min:"0" max:"1000000000" doc:"the most runs that may start in a day"`
	RunsLeftToday  *int         `json:"runs_left_today,omitempty" min:"0" max:"1000000000" doc:"how many more runs may start before the cap resets"`
	ResetHour      *int         `json:"reset_hour,omitempty" min:"0" max:"23" doc:"the local hour at which the daily cap resets (default 0)"`
	ReviewMinutes  *float64     `json:"review_minutes,omitempty" min:"0" max:"5270400" doc:"time for a review after the last run"`
	WaitingOn      string       `json:"waiting_on,omitempty" doc:"a step that waits on a person, such as \"you approve the plan\""`
	Timezone       string       `json:"timezone,omitempty" doc:"IANA zone for the answer, such as Europe/Dublin"`
	GuessMinutes   *float64     `json:"guess_minutes,omitempty" above:"0" max:"5270400" doc:"a guess at one run's length, to be corrected by how this lane's earlier guesses turned out"`
	Deadline       string       `json:"deadline,omitempty" doc:"asks for the chance of finishing by then: an instant, 17:00, \"tomorrow 9am\" or 2h"`
	Method         string       `json:"method,omitempty" enum:"auto,simulation,formula" doc:"how to forecast (default auto)"`
	Curve          bool         `json:"curve,omitempty" doc:"also give every percentile of the finish, for drawing"`
	Items          []Item       `json:"items,omitzero" strict:"true" maxcount:"200000" doc:"what is left, in the order in which it starts; a larger remaining_items adds unnamed ones"`
	Batch          string       `json:"batch,omitempty" doc:"the batch under way; what is still to come is learned from the lane's earlier batches"`
	Limits         []UsageLimit `json:"limits,omitempty" strict:"true" maxcount:"16" doc:"usage windows; a run starts only when every one has room for it"`
	Timeline       bool         `json:"timeline,omitempty" doc:"also give each item's likely start and end"`
	Progress       bool         `json:"progress,omitempty" doc:"also say how far the batch has got and what is running"`
	// FinishedOnly says that the items come from a log that does not show what is running, so that any running
	// time is inferred. Only Go callers can set it.
	FinishedOnly bool `json:"-"`
}

// Item is one piece of the work that is left.
type Item struct {
	Item           string       `json:"item,omitempty" shorthand:"true" doc:"its name, such as a test, a benchmark task or a CI job"`
	Tags           hostabi.Tags `json:"tags,omitzero" doc:"what is known before it starts; text is a category and a number is a size"`
	Lane           string       `json:"lane,omitempty" doc:"the lane whose history it goes by, if not the question's"`
	After          []string     `json:"after,omitempty" maxcount:"2000000" doc:"the names of the items that must end first"`
	RunningMinutes *float64     `json:"running_minutes,omitempty" min:"0" max:"5270400" doc:"how long it has been going, if it has started"`
	GuessMinutes   *float64     `json:"guess_minutes,omitempty" above:"0" max:"5270400" doc:"a guess at its length"`
}

// UsageLimit is a window in which only so much may be used, such as a subscription's five hours.
type UsageLimit struct {
	UsedPercent   float64         `json:"used_percent,omitempty" min:"0" max:"1000" doc:"how much of the current window is used"`
	ResetsAt      hostabi.Instant `json:"resets_at" required:"true" doc:"when the current window ends, in Unix seconds or RFC 3339"`
	WindowMinutes float64         `json:"window_minutes" required:"true" min:"1" max:"5270400" doc:"how long each window lasts"`
	PercentPerRun *float64        `json:"percent_per_run" required:"true" min:"0" max:"1000" doc:"how much of a window one run uses"`
}

// Retries reports whether a failed item is run again.
func Retries(a EstimateArgs) bool { return a.RetryFailures == nil || *a.RetryFailures }

func (a EstimateArgs) complete() error {
	if err := a.checkItemLanes(); err != nil {
		return err
	}
	counted := a.RemainingItems != nil || len(a.RunningMinutes) > 0 || len(a.Items) > 0
	if counted || a.Batch != "" || a.KanbanAssignee != "" || a.CronJob != "" {
		return nil
	}
	if a.Items != nil {
		return Errorf(MissingArgument, "%s is empty: list what is left, or give %s, which may be 0", Arg("items"), Arg("remaining_items"))
	}
	return Errorf(MissingArgument, "%s is required unless %s, %s, %s, %s or %s is given: say how many items are left",
		Arg("remaining_items"), Arg("items"), Arg("batch"), Arg("kanban_assignee"), Arg("cron_job"), Arg("running_minutes"))
}

// RecordRunArgs describes one finished run.
type RecordRunArgs struct {
	Lane            string       `json:"lane" required:"true" doc:"the kind of work, such as ci or writer"`
	DurationMinutes *float64     `json:"duration_minutes" required:"true" min:"0" max:"5270400" doc:"how long the run took"`
	OK              *bool        `json:"ok" required:"true" doc:"whether the run succeeded"`
	GuessMinutes    *float64     `json:"guess_minutes,omitempty" above:"0" max:"5270400" doc:"the first, uncorrected guess at its length, so that later guesses can be corrected"`
	ID              string       `json:"id,omitempty" doc:"a name for this run; recording it again in the same lane does nothing"`
	Item            string       `json:"item,omitempty" doc:"which piece of work it was, such as a test, a benchmark task or a CI job"`
	Tags            hostabi.Tags `json:"tags,omitzero" doc:"what was known before it started; text is a category and a number is a size"`
	Batch           string       `json:"batch,omitempty" doc:"an id shared by the runs that were started together"`
}

// HistoryArgs selects the lanes to describe.
type HistoryArgs struct {
	Lane   string `json:"lane,omitempty" doc:"one lane; leave it out for all of them"`
	Recent *int   `json:"recent,omitempty" min:"0" max:"500000" doc:"also list this many of each lane's newest runs"`
	Period string `json:"period,omitempty" enum:"week,month" doc:"the period of one lane's trend (default: the one that suits its runs)"`
	// Brief leaves out what a table of lanes does not show, and is costly to read: the formula's rate and lengths,
	// and all of a recent run but its lane, times and outcome. Only Go callers can set it.
	Brief bool `json:"-"`
}

// BacktestArgs says which questions to replay.
type BacktestArgs struct {
	Lane          string `json:"lane,omitempty" doc:"one lane; leave it out for all of them"`
	Items         *int   `json:"items,omitempty" min:"1" max:"10000" doc:"how many items each question asks about (default 1)"`
	Lanes         *int   `json:"lanes,omitempty" min:"1" max:"10000" doc:"how many runs go at once in each question (default 1)"`
	RetryFailures *bool  `json:"retry_failures,omitempty" doc:"whether a failed item is run again (default true)"`
	Questions     *int   `json:"questions,omitempty" min:"1" max:"20000" doc:"the most questions to ask, spread evenly over the history (default 1000)"`
	// Progress, unless nil, hears of each question as it is asked. Only Go callers can set it.
	Progress func(done, total int) `json:"-"`
	// Interrupt, unless nil, is asked before each question, and an error from it ends the replay. A context's Err fits.
	Interrupt func() error `json:"-"`
}

// BoardArgs names a kanban board to forecast.
type BoardArgs struct {
	Board    string `json:"board,omitempty" doc:"the kanban board (default: the current one)"`
	Deadline string `json:"deadline,omitempty" doc:"asks for the chance of finishing by then: an instant, 17:00, \"tomorrow 9am\" or 2h"`
	Timezone string `json:"timezone,omitempty" doc:"IANA zone for the answer, such as Europe/Dublin"`
}

// KanbanSampleArgs is a listed board and the assignee whose attempts are wanted.
type KanbanSampleArgs struct {
	KanbanAssignee string         `json:"kanban_assignee,omitempty" doc:"whose tasks to choose from"`
	Board          string         `json:"board,omitempty" doc:"the board that was asked about"`
	Text           string         `json:"text,omitempty" doc:"an /eta command, in place of the two above"`
	Tasks          []hostabi.Task `json:"tasks,omitempty" doc:"the tasks from kanban_list"`
}

// CommandArgs is a chat command.
type CommandArgs struct {
	Text string `json:"text,omitempty" doc:"what follows /eta"`
}

// Or gives an optional argument's value, or the fallback when it is absent.
func Or[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}
