// Package scene plays real agents against a scripted model and checks what eta stores (docs/contributing.md#scenes).
// The scenes are its tests, which tools/scenes runs. The rest is what they share with their replays.
package scene

import (
	"encoding/json"
	"time"
)

// Root stands for the scene's folder in a recording. The home is Root/home and the project Root/shop.
const Root = "/SCENE"

// Moment is one line of a recording: a hook, a status line, a change to one of the agent's files, or a check.
type Moment struct {
	Time time.Time `json:"time"`

	// Hook names the agent that ran `eta hook` with Input.
	Hook  string          `json:"hook,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`

	// StatusLine is what Claude Code gave `eta statusline`.
	StatusLine json.RawMessage `json:"statusLine,omitempty"`

	// File gains the line Append, or else comes to hold Content.
	File    string          `json:"file,omitempty"`
	Append  json.RawMessage `json:"append,omitempty"`
	Content json.RawMessage `json:"content,omitempty"`

	Check *Check `json:"check,omitempty"`
}
