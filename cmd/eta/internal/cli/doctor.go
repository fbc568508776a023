package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "Check the store, the settings and each agent",
		Description: `Says what eta would read and how to fix each problem. It changes nothing, and exits
with 1 when it finds a problem.`,
		Action: doctor,
	}
}

// doctor opens no host, because that fails on the very faults that it is to explain.
func doctor(c *cli.Context) error {
	in := invocation{Context: c, out: c.App.Writer.(*term.Screen)}
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	options, err := hostOptions(c)
	if err != nil {
		return err
	}
	checks := native.Diagnose(options)
	for _, agent := range agentHosts() {
		if agent.Checks != nil {
			checks = append(checks, agent.Checks()...)
		}
	}
	problems := 0
	for _, check := range checks {
		if check.Status == "problem" {
			problems++
		}
	}
	err = in.show(map[string]any{"checks": checks, "problems": problems}, func() {
		for _, check := range checks {
			in.showCheck(check)
		}
	})
	if err != nil || problems == 0 {
		return err
	}
	return errors.New("found " + core.FormatPlural(problems, "problem"))
}

func (in invocation) showCheck(check native.Check) {
	style := map[string]term.Style{"ok": term.Bold, "note": term.Yellow, "problem": term.Red}[check.Status]
	in.out.Linef(style, "%s: %s", strings.ReplaceAll(check.Name, "_", " "), check.Status)
	in.out.Line(term.Plain, "  "+check.Detail)
	if check.Fix != "" {
		in.out.Line(term.Plain, "  Fix: "+check.Fix)
	}
}
