package agents

import "github.com/eta/eta/hostabi"

// ModelTag tags a run with the id of its agent's model. An id that is empty or too long gives no tags.
func ModelTag(id string) hostabi.Tags {
	if id == "" {
		return hostabi.Tags{}
	}
	tags, _ := hostabi.NewTags(map[string]any{"model": id})
	return tags
}

// PromptTag tags a run with the length of its prompt, as transcript.PromptChars counts it.
func PromptTag(chars int) hostabi.Tags {
	tags, _ := hostabi.NewTags(map[string]any{"prompt_chars": chars}) // one number cannot fail
	return tags
}
