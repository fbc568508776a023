package live

import (
	"maps"
	"unicode/utf8"

	"github.com/eta/eta/hostabi"
)

const (
	// promptTag is the length of what a run was asked to do. The text itself is never recorded.
	promptTag = "prompt_chars"
	// modelTag is the id of the model that an agent runs on.
	modelTag = "model"
)

// noteTags takes what an event says of its run. A host may learn the model only at the first tool call.
func (r *Run) noteTags(event Event) {
	if !event.Tags.IsZero() {
		r.addTags(event.Tags.Values())
	}
}

// notePrompt passes over a lane that the host chose, whose task may be a command line.
func (r *Run) notePrompt(task string) {
	_, given := r.private().Names.Tags.Values()[promptTag]
	if task != "" && !given && r.agentKind() != "" {
		r.addTags(map[string]any{promptTag: utf8.RuneCountInString(task)})
	}
}

// addTags keeps the tags as they were when there would be too many.
func (r *Run) addTags(added map[string]any) {
	kept := &r.private().Names.Tags
	all := map[string]any{}
	maps.Copy(all, kept.Values())
	maps.Copy(all, added)
	if tags, err := hostabi.NewTags(all); err == nil {
		*kept = tags
	}
}
