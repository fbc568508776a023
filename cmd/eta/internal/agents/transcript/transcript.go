// Package transcript finds the past turns in agents' transcripts. It walks the folders, streams the lines,
// counts each turn once and names its lane. Each host supplies the [Format] of its own files.
package transcript

import (
	"io"
	"time"
	"unicode/utf8"
)

// maxPromptChars is where the tracker too stops counting.
const maxPromptChars = 4000

// Format is one agent's kind of transcript.
type Format struct {
	// Agent is the agent's name, for people.
	Agent string
	// Home gives the agent's folder on this machine, and Folders names those in it that hold transcripts.
	Home    func() (string, error)
	Folders []string
	// Recognizes reports whether a line of this format is among the first of a file.
	Recognizes func(*File) bool
	Read       func(*File) Session
}

// File is an open transcript, for [Lines].
type File struct {
	Path string
	// Now is when the reading began. A turn that ended just before may turn out to go on.
	Now time.Time

	content   io.Reader
	tornLines int
	err       error
}

// Session is what one file shows.
type Session struct {
	Place Place
	Turns []Turn

	// ID names the session. A subagent's file has its parent's, and so shares its project.
	ID       string
	Subagent bool
	// AgentID and AgentType are a subagent's. Without a type, the one that its parent's file gives is used.
	AgentID   string
	AgentType string
	// AgentTypes has the types of the subagents that this session started, by their IDs.
	AgentTypes map[string]string
	// Fork says that the file may repeat another's turns, and that the other is to be believed.
	Fork bool
}

// Place is what a transcript says of where its session ran.
type Place struct {
	Folder string
	// MadeFrom is the folder of which Folder is a worktree, and Remote the repository's address.
	MadeFrom string
	Remote   string
}

// Turn is a prompt and the work that it led to.
type Turn struct {
	// ID is the same in every file that repeats the turn.
	ID         string
	Start, End time.Time
	// Worked leaves out the waits for a person.
	Worked      time.Duration
	Outcome     Outcome
	Model       string
	PromptChars int
}

// Outcome is how a turn ended. Only one that succeeded or failed is a sample.
type Outcome string

// The outcomes. A turn is Unclear when its times contradict each other or hide a long absence, and
// Automatic when no person or parent agent asked for it.
const (
	Succeeded  Outcome = "succeeded"
	Failed     Outcome = "failed"
	Stopped    Outcome = "stopped"
	Unfinished Outcome = "unfinished"
	Unclear    Outcome = "unclear"
	Automatic  Outcome = "automatic"
)

// IsSample reports whether the turn's length says how long such work takes.
func (o Outcome) IsSample() bool { return o == Succeeded || o == Failed }

// PromptChars counts a prompt's characters as the tracker does.
func PromptChars(prompt string) int { return min(utf8.RuneCountInString(prompt), maxPromptChars) }
