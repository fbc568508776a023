//go:build linux

package scene

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// recorder stands where eta was installed. It keeps each hook's input in a file named MICROSECONDS.AGENT,
// which appears once eta has dealt with it, and the status line's latest input.
const recorder = `#!/bin/bash
if [[ $1 == statusline && -z $2 ]]; then
	input=$(cat)
	echo "$input" >%[2]s/tmp/status.$$ && mv %[2]s/tmp/status.$$ %[2]s/status
	exec %[1]s "$@" <<<"$input"
fi
[[ $1 == hook ]] || exec %[1]s "$@"
name=${EPOCHREALTIME/./}.$2
cat >%[2]s/tmp/"$name"
%[1]s "$@" <%[2]s/tmp/"$name"
status=$?
mv %[2]s/tmp/"$name" %[2]s/hooks/
exit $status
`

// install runs `eta install` and returns what it printed. From then on the agent's hooks are recorded.
func (s *stage) install(agent string) string {
	s.Helper()
	installed := s.root + "/bin/eta"
	s.run("cp", *etaProgram, installed)
	output := s.run(installed, "install", agent)
	must(s.T, os.Remove(installed))
	s.write(installed, fmt.Sprintf(recorder, shellquote.Join(*etaProgram), shellquote.Join(s.root)))
	return output
}

// hooks lists the hooks that have run, oldest first.
func (s *stage) hooks() []Moment {
	files, err := os.ReadDir(s.root + "/hooks")
	must(s.T, err)
	var hooks []Moment
	for _, file := range files {
		stamp, agent, _ := strings.Cut(file.Name(), ".")
		microseconds, err := strconv.ParseInt(stamp, 10, 64)
		must(s.T, err)
		input, err := os.ReadFile(filepath.Join(s.root, "hooks", file.Name()))
		must(s.T, err)
		hooks = append(hooks, Moment{Time: time.UnixMicro(microseconds), Hook: agent, Input: input})
	}
	return hooks
}

// awaitHook waits for the first hook with one of these event names after the one that it last waited for.
func (s *stage) awaitHook(events ...string) {
	s.Helper()
	s.awaitHookWithin(patience, events...)
}

func (s *stage) awaitHookWithin(limit time.Duration, events ...string) {
	s.Helper()
	s.awaitWithin(limit, "the hook "+strings.Join(events, " or "), func() bool {
		found := slices.IndexFunc(s.hooks()[s.hooksAwaited:], func(hook Moment) bool {
			event, _, _ := strings.Cut(summary(hook), " ")
			return slices.Contains(events, event)
		})
		s.hooksAwaited += found + 1
		return found >= 0
	})
}

// play runs a script as a whole turn.
func (s *stage) play(script string) {
	s.Helper()
	s.hooksAwaited = len(s.hooks())
	s.say("play " + script)
	s.awaitHook("Stop", "StopFailure")
}

// summary is a hook's event name, followed by the fields that tell most about it.
func summary(hook Moment) string {
	var fields map[string]any
	if err := json.Unmarshal(hook.Input, &fields); err != nil {
		return err.Error()
	}
	words := []string{fmt.Sprint(fields["hook_event_name"])}
	for _, name := range strings.Fields("tool_name agent_id prompt_id turn_id source reason notification_type prompt") {
		if value, found := fields[name]; found {
			words = append(words, fmt.Sprintf("%s=%.40v", name, value))
		}
	}
	return strings.Join(words, " ")
}

// save writes the recording that the replay tests play.
func (s *stage) save(moments []Moment) {
	slices.SortStableFunc(moments, func(a, b Moment) int { return a.Time.Compare(b.Time) })
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, moment := range moments {
		moment.Time = moment.Time.UTC().Truncate(time.Millisecond)
		if moment.Hook == "claude-code" {
			moment.Input = withoutBulk(moment.Input)
		}
		must(s.T, encoder.Encode(moment))
	}
	name := strings.ReplaceAll(strings.TrimPrefix(s.Name(), "Test"), "/", "-") + ".jsonl"
	recording := strings.ReplaceAll(lines.String(), s.root, Root)
	// Claude Code names folders after the project's path, with dashes for its slashes.
	recording = strings.ReplaceAll(recording, strings.ReplaceAll(s.root, "/", "-"), "-SCENE")
	must(s.T, os.MkdirAll(*saveFolder, 0o755))
	must(s.T, os.WriteFile(filepath.Join(*saveFolder, name), []byte(recording), 0o644))
}
