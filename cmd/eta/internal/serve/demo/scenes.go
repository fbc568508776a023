package demo

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/eta/eta/core"
)

// cue is an event and its second within a scene.
type cue struct {
	second int
	event  core.LiveEvent
}

// scene is a session that starts over each time it has lasted its length.
type scene struct {
	sessionID string
	length    time.Duration
	cues      []cue
	began     time.Time
	next      int
}

// The scenes' runs are stopped, never recorded: the same lengths over and over would wear down the history.
func inventScenes(now time.Time) []*scene {
	loop := func(id, lane, label string, length, played int, cues ...[]cue) *scene {
		start := []cue{{0, core.LiveEvent{Type: "start", Lane: lane, Label: label, Restart: true}}}
		all := slices.Concat(start, slices.Concat(cues...))
		slices.SortStableFunc(all, func(a, b cue) int { return cmp.Compare(a.second, b.second) })
		began := now.Add(-time.Duration(played) * time.Second)
		return &scene{sessionID: id, length: time.Duration(length) * time.Second, cues: all, began: began}
	}
	return []*scene{
		loop("coupons", sessionLane, "Add coupons to checkout", 480, 150,
			subagent("prices", exploreLane, "Find where prices are worked out", 0, 75),
			subagent("schema", exploreLane, "Read the orders schema", 60, 135),
			subagent("api", reviewLane, "Review the coupon API", 115, 290),
			subagent("tests", exploreLane, "Look for tests of discounts", 130, 215),
			subagent("form", reviewLane, "Review the basket form", 270, 440),
			subagent("docs", exploreLane, "Find docs to update", 410, 479),
			progress(5, 100, 190, 300, 400)),
		loop("search", sessionLane, "Fix the slow product search", 420, 95,
			subagent("plan", reviewLane, "Review the query plan", 0, 170),
			subagent("callers", exploreLane, "List the callers of search", 160, 235),
			subagent("index", reviewLane, "Review the new index", 225, 419)),
		loop("upgrade", sessionLane, "Upgrade the payment library", 600, 200, pause(170, 320), pause(400, 540)),
		loop("ci", ciLane, "Test the main branch", 3360, 2700),
		loop("deploy", deployLane, "Deploy to staging", 240, 140),
		evaluation(loop(evalScene, "evaluation", "Evaluate the search ranking", 900, 310), 40),
		loop("thumbnails", "thumbnails", "Rebuild thumbnails", 300, 40),
	}
}

// evalScene is also the id of its batch, whose items are not recorded.
const evalScene = "ranking"

// evaluation makes a scene a batch whose items end at an uneven pace, and now and then fail.
func evaluation(s *scene, total int) *scene {
	s.cues[0].event.Total = total
	for i := range total {
		item := core.LiveEvent{Type: "item", Item: fmt.Sprintf("query-%d", i+1)}
		if i%17 == 9 {
			item.Outcome = "failed"
		}
		s.cues = append(s.cues, cue{22*(i+1) + i*i%13, item})
	}
	return s
}

func subagent(id, lane, label string, from, to int) []cue {
	return []cue{
		{from, core.LiveEvent{Type: "start", RunID: id, Lane: lane, Label: label, AtOnce: true}},
		{to, core.LiveEvent{Type: "finish", RunID: id, Outcome: "stopped"}},
	}
}

func pause(from, to int) []cue {
	return []cue{{from, core.LiveEvent{Type: "wait"}}, {to, core.LiveEvent{Type: "resume"}}}
}

func progress(total int, doneAt ...int) (cues []cue) {
	for i, second := range doneAt {
		cues = append(cues, cue{second, core.LiveEvent{Type: "todo", Done: i + 1, Total: total}})
	}
	return cues
}

// playUntil gives each event its own time, and skips the rounds that nobody watched.
func (s *scene) playUntil(now time.Time, step func(core.LiveEvent, time.Time) (core.LiveStepReply, error)) error {
	if rounds := now.Sub(s.began) / s.length; rounds > 0 {
		s.began, s.next = s.began.Add(rounds*s.length), 0
	}
	for s.next < len(s.cues) {
		event, at := s.cues[s.next].event, s.began.Add(time.Duration(s.cues[s.next].second)*time.Second)
		if at.After(now) {
			break
		}
		s.next++
		event.SessionID = s.sessionID
		if event.Type == "start" && event.RunID != "" {
			event.ParentID = s.sessionID
		}
		if _, err := step(event, at); err != nil {
			return err
		}
	}
	return nil
}
