package wording

// KeyNumbers are the figures behind an answer. One that does not apply is nil or empty, and is left
// out of the JSON.
type KeyNumbers struct {
	RemainingItems *int `json:"remaining_items,omitempty"`
	QueueAhead     *int `json:"queue_ahead,omitempty"`
	Lanes          *int `json:"lanes,omitempty"`
	RunsUsed       *int `json:"runs_used,omitempty"`
	// SuccessRate is the rate seen or given; SuccessRateUsed is there when the forecast used another.
	SuccessRate           *float64  `json:"success_rate,omitempty"`
	SuccessRateUsed       *float64  `json:"success_rate_used,omitempty"`
	RunningNow            int       `json:"running_now,omitempty"`
	RunningElapsedMinutes []float64 `json:"running_elapsed_minutes,omitempty"`
	Runs3h                *int      `json:"runs_3h,omitempty"`
	Runs24h               *int      `json:"runs_24h,omitempty"`
	FailStreak            *int      `json:"fail_streak,omitempty"`
	DailyRunCap           *int      `json:"daily_run_cap,omitempty"`
	RunsLeftToday         *int      `json:"runs_left_today,omitempty"`
	// RunsNeeded is the likely number of runs, rounded up; RunsExpected is there when it is a fraction.
	RunsNeeded          *int     `json:"runs_needed,omitempty"`
	RunsExpected        *float64 `json:"runs_expected,omitempty"`
	TypicalRunMinutes   *float64 `json:"typical_run_minutes,omitempty"`
	SlowRunMinutes      *float64 `json:"slow_run_minutes,omitempty"`
	RunningPastSlowMark int      `json:"running_past_slow_mark,omitempty"`
	// ItemsSeen counts the remaining items that have run before. It is there when any has a name.
	ItemsSeen *int `json:"items_seen,omitempty"`
	// BatchFinished counts the batch's runs that have ended, and EarlierBatches those that it goes by.
	BatchFinished  *int `json:"batch_finished,omitempty"`
	EarlierBatches *int `json:"earlier_batches,omitempty"`

	Kanban *KanbanNumbers `json:"kanban,omitempty"`
	Cron   *CronNumbers   `json:"cron,omitempty"`
}

func (e estimate) keyNumbers() KeyNumbers {
	work := e.work
	numbers := KeyNumbers{
		RemainingItems: new(work.Items),
		QueueAhead:     new(work.Ahead),
		Lanes:          new(e.AtOnce),
		RunsUsed:       new(e.RunsUsed),
		RunningNow:     len(work.Running),
		DailyRunCap:    work.Asked.DailyRunCap,
		RunsLeftToday:  work.Asked.RunsLeftToday,
		Kanban:         kanbanNumbers(work.Kanban),
		Cron:           e.cronNumbers(),
	}
	if work.Kanban != nil {
		// For a board the field is the number of tasks that could run now.
		numbers.Lanes = new(work.Lanes)
	}
	for _, elapsed := range work.Running {
		numbers.RunningElapsedMinutes = append(numbers.RunningElapsedMinutes, *minutes(elapsed))
	}
	if e.Named > 0 {
		numbers.ItemsSeen = new(e.Seen)
	}
	if batch := work.Batch; batch != nil {
		numbers.BatchFinished = new(batch.Finished)
		numbers.EarlierBatches = new(batch.Earlier)
	}
	e.addRunNumbers(&numbers)
	return numbers
}

// addRunNumbers adds what a run is taken to be like, and how many are needed.
func (e estimate) addRunNumbers(numbers *KeyNumbers) {
	if e.RateKnown {
		numbers.SuccessRate = new(round(e.ObservedRate, 3))
	}
	if e.RateUsed() != e.ObservedRate {
		numbers.SuccessRateUsed = new(round(e.RateUsed(), 3))
	}
	if stats := e.work.Stats; stats.Total > 0 {
		numbers.Runs3h = &stats.Last3h
		numbers.Runs24h = &stats.Last24h
		numbers.FailStreak = &stats.Streak
	}
	if e.Typical > 0 {
		numbers.TypicalRunMinutes = minutes(e.Typical)
		numbers.SlowRunMinutes = minutes(e.Slow)
	}
	if e.Refusal == 0 {
		numbers.RunsNeeded = new(e.RunsNeeded())
		numbers.RunningPastSlowMark = e.Overdue
		if expected := round(e.Runs, 2); expected != float64(e.RunsNeeded()) {
			numbers.RunsExpected = &expected
		}
	}
}

func minutes(seconds float64) *float64 { return new(round(seconds/60, 1)) }
