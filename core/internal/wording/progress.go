package wording

// BatchProgress is how far a batch has got.
type BatchProgress struct {
	// Done counts the finished items, failed ones included.
	Done   int `json:"done"`
	Failed int `json:"failed"`
	// Total is what is done and what is left, or 0 when nothing shows it.
	Total int `json:"total"`
	// Share is the part of the expected working time that is done, from 0 to 1.
	Share  float64 `json:"share"`
	AtOnce int     `json:"at_once"`
	// ElapsedSeconds counts from the batch's first start, and stops at its end.
	ElapsedSeconds float64 `json:"elapsed_seconds"`
	// Running has the longest first, and at most 256.
	Running []RunningItem `json:"running"`
}

// RunningItem is an item in progress.
type RunningItem struct {
	Item           string  `json:"item"`
	RunningSeconds float64 `json:"running_seconds"`
	// UsualSeconds is 0 when it is not known.
	UsualSeconds float64 `json:"usual_seconds"`
	// Overdue says that it is far past its usual length.
	Overdue bool `json:"overdue"`
	// Inferred says that eta worked out that it is running, and was not told.
	Inferred bool `json:"inferred"`
}

func (e estimate) progress() *BatchProgress {
	if !e.work.Progress {
		return nil
	}
	progress := &BatchProgress{Share: round(e.Progress.Share, 4), AtOnce: e.AtOnce, Running: []RunningItem{}}
	if batch := e.work.Batch; batch != nil {
		progress.Done = batch.Finished
		progress.Failed = batch.Failed
		progress.AtOnce = max(e.AtOnce, e.work.Plan.WidthSoFar)
		progress.ElapsedSeconds = seconds(batch.Age)
		if e.status() == StatusDone {
			progress.ElapsedSeconds = seconds(batch.Age - batch.Silence)
		}
	}
	if e.work.Counted {
		progress.Total = progress.Done + e.work.Items
	}
	for _, run := range e.Progress.Running {
		progress.ElapsedSeconds = max(progress.ElapsedSeconds, seconds(run.Elapsed))
		progress.Running = append(progress.Running, RunningItem{
			Item:           run.Name,
			RunningSeconds: seconds(run.Elapsed),
			UsualSeconds:   seconds(run.Usual),
			Overdue:        run.Overdue,
			Inferred:       run.Inferred,
		})
	}
	return progress
}
