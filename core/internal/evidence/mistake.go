package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Mistake is a name with no runs that was probably not meant for new work.
type Mistake struct {
	Kind  MistakeKind
	Typed string
	// Lanes may have been meant, the likeliest first.
	Lanes []string
	// Meant is the assignee or the cron job that was likely meant, if any.
	Meant string
}

// Lane is the one that was most likely meant, or "".
func (m Mistake) Lane() string { return cmp.Or(m.Lanes...) }

// MistakeKind says what a mistaken name is.
type MistakeKind int

// The kinds of mistake.
const (
	Misspelt MistakeKind = iota
	Pattern
	// Member is the name of an item, a run or a batch in the lane.
	Member
	TaskID
	// Assignee and CronJob are names in Hermes, or nearly so, that were given as a lane's.
	Assignee
	CronJob
	UnknownAssignee
)

// wildcards are those of globs, SQL and regular expressions. Brackets are too common in real names to count.
const wildcards = "*?%^$|"

// isID matches the ids of Hermes's tasks and jobs, UUIDs, commit hashes and issue numbers.
func isID(name string) bool {
	const digits, shortestHash = "0123456789", 8
	if number, found := strings.CutPrefix(name, "#"); found {
		return strings.Trim(number, digits) == ""
	}
	hash := strings.TrimPrefix(strings.ToLower(name), "t_")
	return len(hash) >= shortestHash && strings.Trim(hash, digits+"abcdef-") == ""
}

func (s Source) findMistake(work *Work, laneGiven bool, all Recorded) *Mistake {
	if k := work.Kanban; k != nil && !k.Known {
		return &Mistake{Kind: UnknownAssignee, Typed: k.Assignee}
	}
	var exact, near *Mistake
	names := work.EmptyLanes
	if laneGiven {
		exact, near = s.hermesName(work)
		names = append([]string{work.Name}, names...)
	}
	if exact != nil {
		return exact
	}
	// Each look goes through every run, and a list may name a thousand lanes.
	for _, name := range names[:min(len(names), fewLanes)] {
		if mistake := all.mistakeIn(name); mistake != nil {
			return mistake
		}
	}
	return near
}

// hermesName looks for the lane's name on the board and among the cron jobs. A fault in either leaves only a hint unsaid.
func (s Source) hermesName(work *Work) (exact, near *Mistake) {
	// A batch is no work of Hermes's, and its follower asks again and again.
	if work.Kanban != nil || work.Batch != nil {
		return nil, nil
	}
	name := work.Name
	consider := func(kind MistakeKind, names []string) {
		if meant := nearestSlip(name, names); meant != "" && near == nil {
			near = &Mistake{Kind: kind, Typed: name, Meant: meant}
		}
	}
	if board, _, err := s.Board(""); err == nil {
		if assignee := board.AssigneeOf(name); assignee != "" {
			return &Mistake{Kind: TaskID, Typed: name, Meant: assignee}, nil
		}
		if slices.Contains(board.Assignees(), hermes.ProfileName(name)) {
			return &Mistake{Kind: Assignee, Typed: name, Meant: name}, nil
		}
		consider(Assignee, board.Assignees())
	}
	var asJob Work
	err := s.addCron(&asJob, name)
	switch {
	case err != nil || asJob.Cron == nil:
	case asJob.Cron.Found:
		return &Mistake{Kind: CronJob, Typed: name, Meant: name}, nil
	default:
		consider(CronJob, []string{asJob.Cron.Nearest})
	}
	return nil, near
}

// NearestLane names the recorded lane that a name with no runs most likely meant, or "".
func (r Recorded) NearestLane(typed string) string {
	return request.Or(r.mistakeIn(typed), Mistake{}).Lane()
}

const mostSuggested = 3

func (r Recorded) mistakeIn(typed string) *Mistake {
	lanes := r.busiestFirst()
	lanes = slices.DeleteFunc(lanes, func(lane string) bool { return lane == typed })
	letters := bare(typed)
	twin := firstWhere(lanes, func(lane string) bool { return letters != "" && bare(lane) == letters })
	nearest := nearestFew(typed, lanes)
	switch holder := r.holderOf(typed); {
	case strings.ContainsAny(typed, wildcards):
		matches := matcher(typed)
		fitting := slices.DeleteFunc(lanes, func(lane string) bool { return !matches(lane) })
		if len(fitting) == 0 {
			fitting = nearest
		}
		return &Mistake{Kind: Pattern, Typed: typed, Lanes: fitting[:min(len(fitting), mostSuggested)]}
	case twin != "":
		return &Mistake{Kind: Misspelt, Typed: typed, Lanes: []string{twin}}
	case holder != "":
		return &Mistake{Kind: Member, Typed: typed, Lanes: []string{holder}}
	case len(nearest) > 0:
		return &Mistake{Kind: Misspelt, Typed: typed, Lanes: nearest}
	case isID(typed):
		return &Mistake{Kind: TaskID, Typed: typed}
	}
	return nil
}

func nearestFew(typed string, lanes []string) (nearest []string) {
	lanes = withinASlip(bare(typed), lanes)
	for range mostSuggested {
		next := request.Nearest(typed, lanes)
		if next == "" {
			break
		}
		nearest = append(nearest, next)
		lanes = slices.DeleteFunc(lanes, func(lane string) bool { return lane == next })
	}
	return nearest
}

func nearestSlip(typed string, names []string) string { return cmp.Or(nearestFew(typed, names)...) }

// withinASlip keeps the lanes that hold the letters or are a slip from them. Long names such as shop/session and
// blog/session share most of their letters, and are still different work.
func withinASlip(letters string, lanes []string) []string {
	const slip = 2
	return slices.DeleteFunc(slices.Clone(lanes), func(lane string) bool {
		lane = bare(lane)
		return !strings.Contains(lane, letters) && levenshtein.ComputeDistance(letters, lane) > slip
	})
}

// busiestFirst lists the lanes, so that of equally near ones the most used is suggested.
func (r Recorded) busiestFirst() []string {
	counts := map[string]int{}
	for i := range r.Runs {
		counts[r.Runs[i].Lane]++
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

// holderOf gives the lane of the newest run with such an item, id or batch, or "".
func (r Recorded) holderOf(name string) string {
	for _, run := range slices.Backward(r.Runs) {
		if run.Lane != name && goesBy(run, name) {
			return run.Lane
		}
	}
	return ""
}

func goesBy(run hostabi.Run, name string) bool {
	return run.Item == name || run.ID == name || run.Batch == name
}

// matcher accepts a lane that holds the pattern's fixed parts in order, whichever syntax it is in.
func matcher(pattern string) func(lane string) bool {
	parts := strings.FieldsFunc(pattern, func(letter rune) bool { return strings.ContainsRune(wildcards, letter) })
	return func(lane string) bool {
		rest, found := bare(lane), true
		for i := 0; found && i < len(parts); i++ {
			_, rest, found = strings.Cut(rest, bare(parts[i]))
		}
		return found
	}
}

// bare leaves out case and separators.
func bare(name string) string {
	return strings.Map(func(letter rune) rune {
		if unicode.IsLetter(letter) || unicode.IsDigit(letter) {
			return unicode.ToLower(letter)
		}
		return -1
	}, name)
}

func firstWhere(names []string, accepts func(string) bool) string {
	if i := slices.IndexFunc(names, accepts); i >= 0 {
		return names[i]
	}
	return ""
}
