package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/github"
)

// errNotGreen ends eta with status 1 and no message, since the answer has already said why.
var errNotGreen = errors.New("the run is not green")

func ghCommand() *cli.Command {
	return &cli.Command{
		Name: "gh", Usage: "Follow GitHub Actions runs, job by job, and say when they will be done", ArgsUsage: "[RUN]",
		Description: `RUN is a run's id or URL. Without one, eta follows the runs of the current branch's newest commit.
It calls GitHub through your own gh, and exits with 0 for green and otherwise 1.
Into a pipe or a file, or with --json, it prints once, and an unfinished run exits with 0.

Examples:
  git push && eta gh
  eta gh 8412 --repo octo/app --by 17:00`,
		Flags: withWalkAwayFlags([]cli.Flag{
			&cli.StringFlag{Name: "repo", Aliases: []string{"R"}, Usage: "another repository, as `[HOST/]OWNER/REPO`"},
		}),
		Action: action(followGitHub),
	}
}

func followGitHub(in invocation) error {
	if err := in.wantArguments(0, 1); err != nil {
		return err
	}
	deadline, err := in.deadline()
	if err != nil {
		return err
	}
	options := github.Options{Run: in.Args().First(), Repository: in.String("repo"), Deadline: deadline}
	watcher, err := github.NewWatcher(in.host, options)
	if err != nil {
		return err
	}
	status, err := in.follow(in.shownInLists(watcher.Status))
	if err != nil {
		return err
	}
	// Leaving early must not let "eta gh && deploy" go on.
	if status.Failed || in.keepsFollowing() && !status.Ended {
		return errNotGreen
	}
	return nil
}
