package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
)

func configCommand() *cli.Command {
	return &cli.Command{
		Name: "config", Usage: "Show or change settings", ArgsUsage: "[key [value]]",
		Description: `Examples:
  eta config
  eta config timezone Europe/Dublin
  eta config timezone ""        back to the default`,
		Action: action(config),
	}
}

func config(in invocation) error {
	if err := in.wantArguments(0, 2); err != nil {
		return err
	}
	if in.NArg() == 0 {
		return in.showSettings()
	}
	key := in.Args().First()
	if in.NArg() == 2 {
		if err := in.host.SetSetting(key, in.Args().Get(1)); err != nil {
			return err
		}
	}
	value, err := in.host.Setting(key)
	if err != nil {
		return err
	}
	return in.show(map[string]string{key: value}, func() {
		if in.NArg() == 2 {
			value = key + " = " + cmp.Or(value, "(not set)")
		}
		in.out.Put(term.Escape(value), "\n")
	})
}

func (in invocation) showSettings() error {
	values := map[string]string{}
	for _, setting := range in.host.Settings() {
		values[setting.Key] = setting.Value
	}
	return in.show(values, func() {
		for _, setting := range in.host.Settings() {
			in.out.Linef(term.Plain, "%s = %s", setting.Key, cmp.Or(setting.Value, "(not set)"))
			in.out.Line(term.Dim, "  "+setting.Doc)
		}
		in.out.Linef(term.Plain, "Runs are kept in %s", in.host.StorePath())
		if in.host.StorePath() != values["store"] {
			in.out.Line(term.Dim, "  --store, --hermes-home and HERMES_HOME come before the store setting")
		}
	})
}
