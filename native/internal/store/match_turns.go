package store

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/eta/eta/hostabi"
)

// A transcript and the tracker share no ID, so two records of one turn are known by their times.
// A hook runs a few tenths of a second after the line is stamped; the rest is room for a busy computer.
const (
	sameSeconds = 1.0
	nearSeconds = 3.0
	// nearShare lets longer turns differ by more, as their waits are timed differently.
	nearShare = 0.05
)

// resemblance is why two records may be of one turn, the surest first.
type resemblance int

const (
	sameTimes resemblance = iota
	// sameStart has lengths that differ because only one of the two left out a wait.
	sameStart
	// sameEnd is a turn whose clock the tracker started late, or again at a message typed into it.
	sameEnd
	sameTimesInOtherProject
	unlike
)

type candidate struct {
	turn, tracked int
	resemblance   resemblance
	distance      float64
}

// matchTurns gives each turn's duplicate among the tracked runs, which are in order of start, or nil.
// The closest pairs are made first, so turns that ran side by side stay apart.
func matchTurns(turns []*Turn, tracked []storedRun) []*storedRun {
	var candidates []candidate
	for i, turn := range turns {
		from := turn.Run.StartedAt - nearSeconds
		to := max(turn.Run.StartedAt+nearSeconds, turn.EndedAt)
		first := sort.Search(len(tracked), func(j int) bool { return tracked[j].StartedAt >= from })
		for j := first; j < len(tracked) && tracked[j].StartedAt <= to; j++ {
			if found := resemblanceOf(turn, tracked[j].Run); found != unlike {
				candidates = append(candidates, candidate{i, j, found, distance(turn.Run, tracked[j].Run)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.resemblance, b.resemblance), cmp.Compare(a.distance, b.distance))
	})
	matches := newMatching(len(turns), len(tracked))
	duplicates := make([]*storedRun, len(turns))
	for _, next := range candidates {
		if matches.pair(next.turn, next.tracked) {
			duplicates[next.turn] = &tracked[next.tracked]
		}
	}
	return duplicates
}

func resemblanceOf(turn *Turn, tracked hostabi.Run) resemblance {
	run := turn.Run
	late := float64(tracked.StartedAt - run.StartedAt)
	startGap := math.Abs(late)
	lengthGap := math.Abs(tracked.DurationSeconds - run.DurationSeconds)
	if run.Lane != tracked.Lane {
		sameKind := afterProject(run.Lane) == afterProject(tracked.Lane)
		if turn.ProjectGone && sameKind && startGap <= sameSeconds && lengthGap <= sameSeconds && !promptsDiffer(run, tracked) {
			return sameTimesInOtherProject
		}
		return unlike
	}
	overlaps := tracked.StartedAt < turn.EndedAt && float64(run.StartedAt) < endOf(tracked)
	// The tracked run's waits are unknown, but at most the turn's.
	endsWithTurn := endOf(tracked) >= endOf(run)-sameSeconds && endOf(tracked) <= float64(turn.EndedAt)+sameSeconds
	var found resemblance
	switch {
	case overlaps && startGap <= nearSeconds && lengthGap <= nearSeconds+nearShare*run.DurationSeconds:
		return sameTimes
	case startGap <= sameSeconds:
		found = sameStart
	case overlaps && late > 0 && endsWithTurn:
		found = sameEnd
	default:
		return unlike
	}
	if promptsDiffer(run, tracked) {
		return unlike
	}
	return found
}

func distance(a, b hostabi.Run) float64 {
	seconds := math.Abs(float64(a.StartedAt-b.StartedAt)) + math.Abs(a.DurationSeconds-b.DurationSeconds)
	if a.Success != b.Success || promptsDiffer(a, b) {
		seconds += nearSeconds
	}
	return seconds
}

// promptsDiffer is false unless both runs have a prompt's length.
func promptsDiffer(a, b hostabi.Run) bool {
	const tag = "prompt_chars"
	first := a.Tags.Values()[tag]
	second := b.Tags.Values()[tag]
	return first != nil && second != nil && first != second
}

func endOf(run hostabi.Run) float64 { return float64(run.StartedAt) + run.DurationSeconds }

func afterProject(lane string) string {
	_, rest, _ := strings.Cut(lane, "/")
	return rest
}
