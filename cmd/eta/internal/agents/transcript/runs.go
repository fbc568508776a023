package transcript

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const (
	// clockSlack is how far after now a run may end, as in any import.
	clockSlack = 30 * time.Minute
	// maxModelName is far above any model's ID.
	maxModelName = 200
)

// sighting is a turn as one file shows it.
type sighting struct {
	*Turn
	session *Session
}

func runsOf(sessions []Session, now time.Time, report *Report) []native.PastTurn {
	completeSubagents(sessions)
	projects := projectsOf(sessions)
	sightings := eachOnce(sessions, report)
	turns := make([]native.PastTurn, 0, len(sightings))
	for _, turn := range sightings {
		outcome := turn.Outcome
		if outcome.IsSample() && !turn.isPossible(now) {
			outcome = Unclear
		}
		if !outcome.IsSample() {
			report.PassedOver[outcome]++
			continue
		}
		if turn.session.Subagent {
			report.Subagents++
		} else {
			report.Turns++
		}
		turns = append(turns, turn.asRun(projects[turn.session.Place]))
	}
	return turns
}

// completeSubagents adds what only a parent's file knows.
func completeSubagents(sessions []Session) {
	places := map[string]Place{}
	types := map[string]string{}
	for _, session := range sessions {
		if !session.Subagent && session.ID != "" && session.Place.Folder != "" {
			places[session.ID] = session.Place
		}
		maps.Copy(types, session.AgentTypes)
	}
	for i := range sessions {
		if session := &sessions[i]; session.Subagent {
			session.Place = cmp.Or(places[session.ID], session.Place)
			session.AgentType = cmp.Or(session.AgentType, types[session.AgentID])
		}
	}
}

func eachOnce(sessions []Session, report *Report) []sighting {
	var turns []sighting
	places := map[string]int{}
	for i := range sessions {
		for j := range sessions[i].Turns {
			turn := sighting{&sessions[i].Turns[j], &sessions[i]}
			place, seen := places[turn.ID]
			if !seen {
				places[turn.ID] = len(turns)
				turns = append(turns, turn)
				continue
			}
			report.Repeated++
			if turn.isBetterThan(turns[place]) {
				turns[place] = turn
			}
		}
	}
	return turns
}

// isBetterThan prefers the original to a fork's copy, and then the copy that was taken last.
func (s sighting) isBetterThan(other sighting) bool {
	switch {
	case s.session.Subagent != other.session.Subagent:
		return other.session.Subagent
	case s.showsEnd() != other.showsEnd():
		return s.showsEnd()
	case s.session.Fork != other.session.Fork:
		return other.session.Fork
	case !s.Start.Equal(other.Start):
		return s.Start.Before(other.Start)
	}
	return s.End.After(other.End)
}

func (s sighting) showsEnd() bool { return s.Outcome != Unfinished && s.Outcome != Unclear }

func (s sighting) isPossible(now time.Time) bool {
	ends := Latest(s.End, s.Start.Add(s.Worked))
	return s.Worked > 0 && s.Start.Unix() > 0 && ends.Before(now.Add(clockSlack))
}

func (s sighting) asRun(project projectLanes) native.PastTurn {
	lane := "session"
	if s.session.Subagent {
		lane = "subagent/" + cmp.Or(s.session.AgentType, "any")
	}
	values := map[string]any{}
	if len(s.Model) <= maxModelName {
		values["model"] = s.Model
	}
	if s.PromptChars > 0 {
		values["prompt_chars"] = s.PromptChars
	}
	tags, _ := hostabi.NewTags(values) // both are within the limits
	return native.PastTurn{
		Run: hostabi.Run{
			Lane:            core.LaneName(project.prefix + lane),
			StartedAt:       hostabi.InstantOf(s.Start),
			DurationSeconds: float64(s.Worked.Microseconds()) / 1e6,
			Success:         s.Outcome == Succeeded,
			// A digest, so that nothing in the store leads back to a conversation.
			ID:   fmt.Sprintf("%.12x", sha256.Sum256([]byte(s.ID))),
			Tags: tags,
		},
		EndedAt:     hostabi.InstantOf(s.End),
		ProjectGone: project.gone,
	}
}
