package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/cmd/eta/internal/termux"
)

func installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", Usage: "Add eta to an agent", ArgsUsage: "<agent>", Action: wantAgent,
		Subcommands: []*cli.Command{installClaudeCommand(), {
			Name: "hermes", Usage: "Write the Hermes plugin, in place of hermes-eta if that is there",
			Description: `The terminal and Hermes then share one history. Run it again after moving or upgrading eta.

Examples:
  eta install hermes
  eta install hermes --hermes-home ~/.hermes/profiles/writer`,
			Action: action(installHermes),
		}},
	}
}

func uninstallCommand() *cli.Command {
	return &cli.Command{
		Name: "uninstall", Usage: "Take eta out of an agent, keeping the runs", ArgsUsage: "<agent>", Action: wantAgent,
		Subcommands: []*cli.Command{uninstallClaudeCommand(), {
			Name: "hermes", Usage: "Remove the Hermes plugin and put hermes-eta back if it was set aside",
			Action: action(uninstallHermes),
		}},
	}
}

// wantAgent runs when no subcommand was named.
func wantAgent(c *cli.Context) error {
	agents := strings.Join(commandNames(c.Command.Subcommands), " | ")
	if c.NArg() > 0 {
		return fmt.Errorf("eta knows no agent %q; usage: %s %s", c.Args().First(), c.Command.HelpName, agents)
	}
	return fmt.Errorf("name the agent; usage: %s %s", c.Command.HelpName, agents)
}

func installHermes(in invocation) error {
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	binary, err := ownPath()
	if err != nil {
		return err
	}
	done, err := in.host.InstallHermes(binary)
	if err != nil {
		return err
	}
	return in.show(done, func() {
		in.out.Linef(term.Plain, "Installed the plugin in %s. It runs %s.", done.Plugin, done.Binary)
		for _, folder := range done.SetAside {
			in.out.Linef(term.Plain, "Moved hermes-eta to %s; its settings and runs carry over. eta uninstall hermes puts it back.", folder)
		}
		in.out.Linef(term.Plain, "The terminal and Hermes share the runs in %s.", done.Store)
		if done.Copied.Added > 0 {
			in.out.Linef(term.Plain, "Copied %s there.", term.Plural(done.Copied.Added, "run"))
		}
		if dropped := done.Copied.Trimmed + done.Copied.Displaced; dropped > 0 {
			in.out.Linef(term.Plain, "The keep_runs setting left no room there for %s.", term.Plural(dropped, "older run"))
		}
		if len(done.HermesEtaProfiles) > 0 {
			in.out.Linef(term.Plain, "Profiles that still use hermes-eta: %s. To switch one, run this again with --hermes-home and its folder.", strings.Join(done.HermesEtaProfiles, ", "))
		}
		if done.Enabled {
			in.out.Line(term.Plain, "Restart Hermes to load it. This profile has already had the enable step: hermes plugins enable eta")
		} else {
			in.out.Line(term.Plain, "Enable it in this profile, then restart Hermes: hermes plugins enable eta")
		}
	})
}

func uninstallHermes(in invocation) error {
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	done, err := in.host.UninstallHermes()
	if err != nil {
		return err
	}
	return in.show(done, func() {
		if done.Removed {
			in.out.Linef(term.Plain, "Removed eta's plugin from %s. Restart Hermes to unload it.", done.Plugin)
		} else {
			in.out.Linef(term.Plain, "eta's plugin is not installed in %s.", done.Plugin)
		}
		if done.Restored != "" {
			in.out.Linef(term.Plain, "Put hermes-eta back in %s.", done.Restored)
		}
		if done.Store != "" {
			in.out.Linef(term.Plain, "Your runs are kept in %s.", done.Store)
		}
	})
}

// builtByGoRun matches Go's temporary build folder, and its build cache, where `go run` also keeps programs.
var builtByGoRun = regexp.MustCompile(`/go-build\d+/b\d+/exe/|/[0-9a-f]{64}-d/`)

// ownPath prefers the name that eta was run by: a package manager's link outlives the version it points to.
func ownPath() (string, error) {
	path, err := termux.Executable()
	if err != nil {
		return "", fmt.Errorf("eta cannot find its own file (%w); run it by its full path", err)
	}
	if builtByGoRun.MatchString(filepath.ToSlash(path)) {
		return "", errors.New("this eta was built by `go run`, and Go will delete it; run `go install ./cmd/eta`, then use that eta")
	}
	if typed, err := exec.LookPath(os.Args[0]); err == nil && sameFile(typed, path) {
		path = typed
	}
	return filepath.Abs(path)
}

func sameFile(one, other string) bool {
	oneInfo, _ := os.Stat(one)
	otherInfo, _ := os.Stat(other)
	return os.SameFile(oneInfo, otherInfo)
}
