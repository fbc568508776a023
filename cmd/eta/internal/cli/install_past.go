package cli

import (
	"encoding/json"
	"fmt"

	"github.com/kballard/go-shellquote"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/core"
)

// pastReply is the "past" member of install's JSON.
type pastReply struct {
	*importReply
	// NotRead says why the transcripts were not read.
	NotRead string `json:"not_read,omitempty"`
}

// learnPast reads an agent's transcripts for install, which no fault here may fail, and sums that up in a line.
func (in invocation) learnPast(format transcript.Format) (reply pastReply, summary string) {
	home, err := format.Home()
	notRead := func(reason string) (pastReply, string) {
		return pastReply{NotRead: reason},
			fmt.Sprintf("Past turns were not read: %s. `eta import %s` reads them.", reason, shellquote.Join(home))
	}
	if err != nil {
		return notRead(err.Error())
	}
	wanted, err := in.host.ReadsHistory()
	if err != nil {
		return notRead(err.Error())
	}
	if !wanted {
		return notRead("read_history is off")
	}
	imported, err := in.storeTranscripts(format.FoldersIn(home), []transcript.Format{format})
	if err != nil {
		return notRead(err.Error())
	}
	return pastReply{importReply: &imported}, pastSummary(imported)
}

func pastSummary(imported importReply) string {
	read := imported.Transcripts
	summary := "Found no past turns to learn from"
	if read.Turns+read.Subagents > 0 {
		summary = fmt.Sprintf("Added %s from %s (times only, no text)",
			core.FormatPlural(imported.Added, "past run"), core.FormatPlural(read.Files, "transcript"))
	}
	if imported.Already > 0 {
		summary += fmt.Sprintf("; %d already stored", imported.Already)
	}
	if imported.Trimmed > 0 {
		summary += fmt.Sprintf("; %d too old for keep_runs", imported.Trimmed)
	}
	if read.UnreadableFiles > 0 {
		summary += fmt.Sprintf("; could not read %s (%s)", core.FormatPlural(read.UnreadableFiles, "file"), read.FirstError)
	}
	return summary + "."
}

// withMember adds a member to a value that is an object in JSON.
func withMember(object any, name string, value any) (map[string]any, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	members := map[string]any{name: value}
	return members, json.Unmarshal(data, &members)
}
