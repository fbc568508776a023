package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

// completeName is the hidden command that the scripts call with the words so far. urfave/cli's own
// completion runs the typed command when the line holds "--", and does not know lanes.
const completeName = "__complete"

var completionScripts = map[string]string{
	"bash": `_eta() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$(printf %q "$word")")
  done < <(eta __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _eta eta
`,
	"zsh": `_eta() {
  local -a found=(${(f)"$(eta __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _eta eta
`,
	"fish": `complete -c eta -a '(eta __complete (commandline -opc)[2..] (commandline -ct | string collect -a) 2>/dev/null)'
`,
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "Print a script that completes commands, options and lanes", ArgsUsage: "bash|zsh|fish",
		Description: `Add one of these to your shell's start-up file:
  eval "$(eta completion bash)"
  eval "$(eta completion zsh)"
  eta completion fish | source`,
		Action: action(func(in invocation) error {
			script, known := completionScripts[in.Args().First()]
			if !known {
				return errors.New("name a shell: eta completion bash, zsh or fish")
			}
			in.out.Put(script)
			return nil
		}),
	}
}

func completeCommand() *cli.Command {
	return &cli.Command{Name: completeName, Hidden: true, SkipFlagParsing: true, Action: action(complete)}
}

func complete(in invocation) error {
	words := in.Args().Slice()
	if len(words) == 0 {
		words = []string{""}
	}
	before, partial := words[:len(words)-1], words[len(words)-1]
	for _, candidate := range in.candidates(before, partial) {
		if strings.HasPrefix(candidate, partial) && term.Escape(candidate) == candidate {
			in.out.Put(candidate, "\n")
		}
	}
	return nil
}

func (in invocation) candidates(before []string, partial string) (candidates []string) {
	line := commandLine{command: in.App.Command("estimate"), choices: in.App.Commands}
	if err := line.read(before); err != nil {
		// The line ends in a flag that waits for its value.
		if before[len(before)-1] == "--lane" {
			return in.laneNames(partial)
		}
		return nil
	}
	switch usage := line.command.ArgsUsage; {
	case strings.HasPrefix(partial, "-"):
		for _, name := range flagNames(line.command.Flags) {
			candidates = append(candidates, "--"+name)
		}
	case len(line.arguments) > 0:
	case strings.HasPrefix(usage, "[lane]") || strings.HasPrefix(usage, "<lane>"):
		candidates = append(commandNames(line.choices), in.laneNames(partial)...)
	case line.command.Name == "config":
		for _, setting := range in.host.Settings() {
			candidates = append(candidates, setting.Key)
		}
	case strings.Contains(usage, "|"):
		candidates = strings.Split(usage, "|")
	default:
		candidates = commandNames(line.choices)
	}
	return candidates
}

func (in invocation) laneNames(prefix string) []string {
	names, _ := core.LaneNames(in.host, prefix) // a faulty store completes nothing
	return names
}
