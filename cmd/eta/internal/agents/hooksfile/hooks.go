package hooksfile

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tailscale/hujson"
)

// Hooks is eta's part of a file's "hooks" object.
type Hooks struct {
	// Agent is the name that follows `eta hook`.
	Agent   string
	Events  []string
	Timeout time.Duration
}

// Handler is a command as the agents' files hold one.
type Handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
}

// AddHooks has each of the events, and no other, run the eta at binary.
func (f *File) AddHooks(hooks Hooks, binary string) error {
	command := Quote(binary) + " hook " + hooks.Agent + Signature
	section := asObject(f.ensure(f.root, 1, "hooks", struct{}{}))
	if section == nil {
		return errors.New("hooks is not an object")
	}
	for _, event := range hooks.Events {
		groups := as[*hujson.Array](f.ensure(section, 2, event, []any{}))
		if groups == nil {
			return fmt.Errorf("hooks.%s is not a list", event)
		}
		own := ownHandlers(groups, hooks.Agent)
		for _, handler := range own {
			member(handler, "command").Value = hujson.String(command)
		}
		if len(own) == 0 {
			handler := Handler{Type: "command", Command: command, Timeout: int(hooks.Timeout.Seconds())}
			f.push(groups, 3, map[string][]Handler{"hooks": {handler}})
		}
	}
	for _, event := range f.events() {
		if !slices.Contains(hooks.Events, event) {
			f.removeHook(event, hooks.Agent)
		}
	}
	return nil
}

// RemoveHooks takes eta's hook for an agent out of every event.
func (f *File) RemoveHooks(agent string) {
	for _, event := range f.events() {
		f.removeHook(event, agent)
	}
}

// HookCommands gives eta's command for each event that has one.
func (f *File) HookCommands(agent string) map[string]string {
	commands := map[string]string{}
	for _, event := range f.events() {
		for _, handler := range ownHandlers(as[*hujson.Array](f.find("hooks", event)), agent) {
			commands[event] = asText(member(handler, "command"))
		}
	}
	return commands
}

func (f *File) events() (names []string) {
	if section := asObject(f.find("hooks")); section != nil {
		for i := range section.Members {
			names = append(names, asText(&section.Members[i].Name))
		}
	}
	return names
}

// removeHook also removes each group, event and section that this leaves empty.
func (f *File) removeHook(event, agent string) {
	groups := as[*hujson.Array](f.find("hooks", event))
	isOwn := func(handler hujson.Value) bool { return isOwnHandler(handler, agent) }
	emptiesGroup := func(group hujson.Value) bool { return empties(handlers(group), isOwn) }
	if groups == nil || !empties(groups, emptiesGroup) {
		return
	}
	f.Remove("hooks", event)
	if len(f.events()) == 0 {
		f.Remove("hooks")
	}
}

// empties removes the unwanted elements, and reports whether that took the last one.
func empties(array *hujson.Array, unwanted func(hujson.Value) bool) bool {
	had := len(array.Elements)
	array.Elements = slices.DeleteFunc(array.Elements, unwanted)
	return had > 0 && len(array.Elements) == 0
}

func handlers(group hujson.Value) *hujson.Array {
	if list := as[*hujson.Array](member(asObject(&group), "hooks")); list != nil {
		return list
	}
	return &hujson.Array{}
}

func ownHandlers(groups *hujson.Array, agent string) (own []*hujson.Object) {
	if groups == nil {
		return nil
	}
	for _, group := range groups.Elements {
		for _, handler := range handlers(group).Elements {
			if isOwnHandler(handler, agent) {
				own = append(own, asObject(&handler))
			}
		}
	}
	return own
}

func isOwnHandler(handler hujson.Value, agent string) bool {
	return RunsEta(asText(member(asObject(&handler), "command")), "hook", agent)
}
