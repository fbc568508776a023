package evidence

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// findMistake sets the work's Mistake. What it reads of the other lanes' runs stays in their reader.
func (s Source) findMistake(work *Work, laneGiven bool, others *reader) error {
	if k := work.Kanban; k != nil && !k.Known {
		work.Mistake = &Mistake{Kind: UnknownAssignee, Typed: k.Assignee}
		return nil
	}
	var near *Mistake
	names := work.EmptyLanes
	if laneGiven {
		work.Mistake, near = s.hermesName(work)
		names = append([]string{work.Name}, names...)
	}
	if work.Mistake != nil || len(names) == 0 {
		return nil
	}
	d, err := s.readDirectory(hostabi.RunsQuery{})
	others.source = d.source
	// Each look costs some queries, and a list may name a thousand lanes.
	for _, name := range names[:min(len(names), fewLanes)] {
		if err == nil && work.Mistake == nil {
			work.Mistake, err = d.mistakeIn(name, others)
		}
	}
	work.Mistake = cmp.Or(work.Mistake, near)
	return err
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

const mostSuggested = 3

// mistakeIn is nil for a name that looks like new work.
func (d directory) mistakeIn(typed string, others *reader) (*Mistake, error) {
	if strings.ContainsAny(typed, wildcards) {
		return d.mistakeOfPattern(typed)
	}
	near, err := d.lanesNear(typed)
	if err != nil {
		return nil, err
	}
	letters := bare(typed)
	twin := firstWhere(near, func(lane string) bool { return letters != "" && bare(lane) == letters })
	if twin != "" {
		return &Mistake{Kind: Misspelt, Typed: typed, Lanes: []string{twin}}, nil
	}
	holder, err := d.holderOf(typed, others)
	nearest := nearestFew(typed, near)
	switch {
	case holder != "":
		return &Mistake{Kind: Member, Typed: typed, Lanes: []string{holder}}, err
	case len(nearest) > 0:
		return &Mistake{Kind: Misspelt, Typed: typed, Lanes: nearest}, err
	case isID(typed):
		return &Mistake{Kind: TaskID, Typed: typed}, err
	}
	return nil, err
}

func (d directory) mistakeOfPattern(pattern string) (*Mistake, error) {
	matches := matcher(pattern)
	lanes, err := d.busiestFirst(func(lane string) bool { return lane != pattern && matches(lane) })
	if err == nil && len(lanes) == 0 {
		lanes, err = d.lanesNear(pattern)
		lanes = nearestFew(pattern, lanes)
	}
	return &Mistake{Kind: Pattern, Typed: pattern, Lanes: lanes[:min(len(lanes), mostSuggested)]}, err
}

func (d directory) lanesNear(typed string) ([]string, error) {
	letters := bare(typed)
	return d.busiestFirst(func(lane string) bool { return lane != typed && isWithinASlip(letters, lane) })
}

func nearestFew(typed string, lanes []string) (nearest []string) {
	letters := bare(typed)
	lanes = slices.DeleteFunc(slices.Clone(lanes), func(lane string) bool { return !isWithinASlip(letters, lane) })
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

// isWithinASlip accepts a lane that holds the letters or is a slip from them. Long names such as shop/session and
// blog/session share most of their letters, and are still different work.
func isWithinASlip(letters, lane string) bool {
	const slip = 2
	lane = bare(lane)
	if strings.Contains(lane, letters) {
		return true
	}
	longer := utf8.RuneCountInString(lane) - utf8.RuneCountInString(letters)
	return max(longer, -longer) <= slip && levenshtein.ComputeDistance(letters, lane) <= slip
}

// holderOf gives the lane of the newest run with such an item, id or batch, or "". Stores cannot look an id up,
// and someone who types an id or a batch has seen it lately, so those are sought among the newest runs.
func (d directory) holderOf(name string, others *reader) (string, error) {
	if len(d.lanes) == 0 {
		return "", nil
	}
	ofItem, err := d.source.RunsOfItems(map[string]bool{name: true}, 1)
	if err != nil {
		return "", err
	}
	newest, err := others.newest(longMemory)
	for _, run := range slices.Backward(pooled(ofItem, newest.Runs)) {
		if run.Lane != name && (run.Item == name || run.ID == name || run.Batch == name) {
			return run.Lane, err
		}
	}
	return "", err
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
