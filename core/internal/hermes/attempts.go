package hermes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// ProfileHistory is what a board's closed attempts say of one profile.
type ProfileHistory struct {
	// Runs count a hand-off that was sent back as a failure, and give a crash no length.
	Runs []hostabi.Run
	// SimulationRuns count such a hand-off as a success, since a simulation plays the review itself. They
	// give a crash a length.
	SimulationRuns []hostabi.Run
	// Failing says that the profile's Runs leave its tasks no honest ETA.
	Failing bool
	// Neither counts the attempts that say nothing of the work, such as an operator's reclaim.
	Neither int
	// Of the profile's Finished pieces of work, HandedOff went to review and SentBack came back.
	Finished, HandedOff, SentBack int
	// Reviewer last reviewed this profile's work; empty when no profile has.
	Reviewer string

	crashes crashes
}

type judgement int

const (
	neither judgement = iota
	succeeded
	failed
)

func judge(attempt hostabi.Attempt) judgement {
	switch attempt.Outcome {
	case "completed", "review_requested", "changes_requested":
		// Closing a task that nobody claimed writes an attempt of no length.
		if attempt.EndedAt > attempt.StartedAt {
			return succeeded
		}
	case "crashed", "timed_out", "spawn_failed", "gave_up", "stale":
		return failed
	case "reclaimed":
		// A reclaim with no error, or a manual one, was an operator's doing.
		if attempt.Error != "" && !strings.HasPrefix(attempt.Error, "manual_reclaim") {
			return failed
		}
	}
	return neither
}

// attemptsByTask groups a board's attempts, each task's in the order in which they were made.
func attemptsByTask(board hostabi.Board) map[string][]hostabi.Attempt {
	byTask := make(map[string][]hostabi.Attempt, len(board.Tasks))
	for _, attempt := range board.Attempts {
		byTask[attempt.TaskID] = append(byTask[attempt.TaskID], attempt)
	}
	for _, shown := range board.Shown {
		byTask[shown.Task.ID] = slices.Clone(shown.Runs)
	}
	for _, attempts := range byTask {
		slices.SortStableFunc(attempts, func(a, b hostabi.Attempt) int {
			return cmp.Or(cmp.Compare(a.StartedAt, b.StartedAt), cmp.Compare(a.ID, b.ID))
		})
	}
	return byTask
}

// histories credits each attempt to the profile that made it, whoever has the task now.
type histories struct {
	byProfile map[string]*ProfileHistory
	// reviewed is when each profile's Reviewer was seen.
	reviewed   map[string]hostabi.Instant
	impossible int
}

func readHistories(byTask map[string][]hostabi.Attempt, now hostabi.Instant) histories {
	r := histories{byProfile: map[string]*ProfileHistory{}, reviewed: map[string]hostabi.Instant{}}
	for _, attempts := range byTask {
		for i, attempt := range attempts {
			run := hostabi.Run{StartedAt: attempt.StartedAt, DurationSeconds: float64(attempt.EndedAt - attempt.StartedAt)}
			switch {
			case attempt.EndedAt == 0:
				// It is still running.
			case request.FlawOf(run, now) == request.NoFlaw:
				r.add(run, attempt, attempts[:i], attempts[i+1:])
			default:
				r.impossible++
			}
		}
	}
	for _, past := range r.byProfile {
		past.Runs = past.crashes.addOutcomes(past.Runs)
		past.SimulationRuns = past.crashes.addStandIns(past.SimulationRuns)
		past.Failing = history.JudgeFailures(past.Runs, now).Broken()
	}
	return r
}

func (r *histories) add(run hostabi.Run, attempt hostabi.Attempt, before, after []hostabi.Attempt) {
	profile := ProfileName(attempt.Profile)
	if r.byProfile[profile] == nil {
		r.byProfile[profile] = &ProfileHistory{}
	}
	past := r.byProfile[profile]
	judged := judge(attempt)
	if judged == neither {
		past.Neither++
		return
	}
	run.Success = judged == succeeded
	switch attempt.Outcome {
	case "crashed", "stale", "reclaimed", "gave_up":
		past.crashes = append(past.crashes, run)
		return
	case "timed_out":
		// A timeout may be found late too, but its limit is known.
		if attempt.MaxRuntimeSeconds > 0 {
			run.DurationSeconds = min(run.DurationSeconds, float64(attempt.MaxRuntimeSeconds))
		}
	}
	past.SimulationRuns = append(past.SimulationRuns, run)
	if _, reviewing := pendingHandOff(before); run.Success && !reviewing {
		past.Finished++
	}
	if attempt.Outcome == "review_requested" {
		past.HandedOff++
		if at := slices.IndexFunc(after, endsReview); at >= 0 {
			run.Success = after[at].Outcome == "completed"
			r.noteReview(profile, after[at])
		}
	}
	past.Runs = append(past.Runs, run)
}

func (r *histories) noteReview(profile string, review hostabi.Attempt) {
	past := r.byProfile[profile]
	reviewer := ProfileName(review.Profile)
	if review.Outcome == "changes_requested" {
		past.SentBack++
	}
	// The tie is broken by name because tasks are visited in no fixed order.
	later := cmp.Or(cmp.Compare(review.StartedAt, r.reviewed[profile]), strings.Compare(reviewer, past.Reviewer)) > 0
	if later && judge(review) == succeeded {
		past.Reviewer = reviewer
		r.reviewed[profile] = review.StartedAt
	}
}

func endsReview(attempt hostabi.Attempt) bool {
	return attempt.Outcome == "completed" || attempt.Outcome == "changes_requested"
}

// pendingHandOff names who handed a task to a review that has not ended.
func pendingHandOff(attempts []hostabi.Attempt) (implementer string, pending bool) {
	// A review that fails more often than this has long been blocked. Chosen.
	const longestReview = 32
	for _, attempt := range slices.Backward(history.Newest(attempts, longestReview)) {
		if endsReview(attempt) {
			break
		}
		if attempt.Outcome == "review_requested" {
			return ProfileName(attempt.Profile), true
		}
	}
	return "", false
}

// ProfileName is a profile's name as Hermes compares it.
func ProfileName(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.TrimSpace(name), "@"))
}
