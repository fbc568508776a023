package claude

import (
	"strings"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
)

// pastLine is what eta reads of a transcript's line.
type pastLine struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	UUID      string `json:"uuid"`
	Timestamp string `json:"timestamp"`
	SessionID string `json:"sessionId"`
	Cwd       string `json:"cwd"`
	Worktree  struct {
		OriginalCwd string `json:"originalCwd"`
	} `json:"worktreeSession"`

	IsSidechain      bool   `json:"isSidechain"`
	AttributionAgent string `json:"attributionAgent"`

	IsMeta           bool   `json:"isMeta"`
	IsCompactSummary bool   `json:"isCompactSummary"`
	IsAPIError       bool   `json:"isApiErrorMessage"`
	TurnOrigin       string `json:"turnOrigin"`
	PromptSource     string `json:"promptSource"`
	Origin           struct {
		Kind string `json:"kind"`
	} `json:"origin"`
	Message struct {
		ID         string     `json:"id"`
		Model      string     `json:"model"`
		StopReason string     `json:"stop_reason"`
		Content    pastBlocks `json:"content"`
	} `json:"message"`

	ToolResult struct {
		Status  string `json:"status"`
		AgentID string `json:"agentId"`
	} `json:"toolUseResult"`
	Permission struct {
		Source string `json:"source"`
	} `json:"permissionDecision"`

	DurationMs       float64 `json:"durationMs"`
	MessageCount     int     `json:"messageCount"`
	PendingAgents    int     `json:"pendingBackgroundAgentCount"`
	PendingWorkflows int     `json:"pendingWorkflowCount"`

	// Queued is the text of a queue-operation.
	Queued string `json:"content"`
}

type pastBlock struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	CallID string `json:"tool_use_id"`
	Input  struct {
		SubagentType string `json:"subagent_type"`
	} `json:"input"`
}

// pastBlocks is a message's content, which is a list of blocks or one string.
type pastBlocks []pastBlock

func (b *pastBlocks) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return transcript.Unmarshal(data, (*[]pastBlock)(b))
	}
	*b = pastBlocks{{Type: "text"}}
	return transcript.Unmarshal(data, &(*b)[0].Text)
}

func (b pastBlocks) text() string {
	var texts []string
	for _, block := range b {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (b pastBlocks) opensWith(prefixes ...string) bool {
	for _, block := range b {
		for _, prefix := range prefixes {
			if strings.HasPrefix(strings.TrimSpace(block.Text), prefix) {
				return true
			}
		}
	}
	return false
}

// userLineKind says what a line of type user is. Few of them are prompts.
type userLineKind int

const (
	promptLine userLineKind = iota
	toolResultLine
	interruptLine
	// notificationLine wakes the agent because a background task has ended.
	notificationLine
	// automaticLine is any other prompt that no person wrote.
	automaticLine
	// goOnLine makes the turn continue, even after an answer.
	goOnLine
	// resumeLine is written when a session that broke off is opened again.
	resumeLine
	// asideLine neither starts nor ends a turn.
	asideLine
)

func (l *pastLine) userKind() userLineKind {
	content := l.Message.Content
	for _, block := range content {
		if block.Type == "tool_result" {
			return toolResultLine
		}
	}
	switch {
	case l.IsCompactSummary:
		return asideLine
	case content.opensWith("[Request interrupted by user"):
		return interruptLine
	case content.opensWith("<task-notification>"), l.Origin.Kind == "task-notification", l.TurnOrigin == "task_notification":
		return notificationLine
	case content.opensWith("Stop hook feedback"):
		return goOnLine
	case l.IsMeta && content.opensWith("Continue from where"):
		return resumeLine
	case l.IsMeta, len(content) == 0:
		return asideLine
	case content.opensWith("<command-name>", "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>"):
		return asideLine
	case content.opensWith("<teammate-message"), !l.IsSidechain && l.hasAutomaticOrigin():
		return automaticLine
	}
	return promptLine
}

// hasAutomaticOrigin goes by labels that only later versions write. A script's prompt counts, as it does for the hooks.
func (l *pastLine) hasAutomaticOrigin() bool {
	if l.TurnOrigin != "" {
		return l.TurnOrigin != "human" && l.TurnOrigin != "sdk"
	}
	return l.PromptSource == "system" || l.Origin.Kind != "" && l.Origin.Kind != "human"
}

// typed gives a prompt as the person typed it, which for a skill or custom command is its name and arguments.
func (l *pastLine) typed() string {
	text := l.Message.Content.text()
	if !l.Message.Content.opensWith("<command-message>") {
		return text
	}
	return strings.TrimSpace(element(text, "command-name") + " " + element(text, "command-args"))
}

// element gives the text of the first element of a name, to the end if it was cut short.
func element(text, name string) string {
	_, inside, _ := strings.Cut(text, "<"+name+">")
	inside, _, _ = strings.Cut(inside, "</"+name+">")
	return inside
}
