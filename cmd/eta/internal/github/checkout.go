package github

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/termux"
)

// checkout is what git knows of the work in the current folder.
type checkout struct {
	// branch is its name on the remote. It is empty on a detached HEAD.
	branch string
	head   string
	// pushed is the remote's newest commit as git last saw it, at pushedAt. Either may be unknown.
	pushed   string
	pushedAt time.Time
}

func readCheckout(ctx context.Context) (checkout, error) {
	if git(ctx, "rev-parse", "--git-dir") == "" {
		return checkout{}, whyNoCheckout()
	}
	local := checkout{
		branch: strings.TrimPrefix(git(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/"),
		head:   git(ctx, "rev-parse", "--verify", "--quiet", "HEAD"),
	}
	if local.branch == "" {
		return local, nil
	}

	tracking := git(ctx, "rev-parse", "--symbolic-full-name", "@{push}")
	if tracking == "" { // pushed without --set-upstream, or never
		tracking = git(ctx, "for-each-ref", "--count=1", "--sort=-committerdate", "--format=%(refname)", "refs/remotes/*/"+local.branch)
	}
	onRemote, tracked := strings.CutPrefix(tracking, "refs/remotes/")
	if !tracked {
		return local, nil
	}
	_, local.branch, _ = strings.Cut(onRemote, "/")
	local.pushed = git(ctx, "rev-parse", "--verify", "--quiet", tracking)

	// The entry reads origin/main@{1781546400}.
	_, moved, _ := strings.Cut(git(ctx, "reflog", "show", "-1", "--date=unix", "--format=%gd", tracking, "--"), "@{")
	var seconds int64
	if _, err := fmt.Sscanf(moved, "%d}", &seconds); err == nil {
		local.pushedAt = time.Unix(seconds, 0)
	}
	return local, nil
}

// whyNoCheckout names a missing gh first, since no other fix would help without it.
func whyNoCheckout() error {
	if _, err := exec.LookPath("gh"); errors.Is(err, exec.ErrNotFound) {
		return unanswered(err)
	}
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("git is not on PATH, so there is no current branch; install it, or name a run: eta gh URL")
	}
	return errors.New("this is not a git repository, so there is no current branch; go to a clone, or name a run: eta gh URL")
}

// git gives what a command prints, or nothing if it fails, which is how git says that a thing is absent.
func git(ctx context.Context, arguments ...string) string {
	command := exec.CommandContext(ctx, "git", arguments...)
	termux.Prepare(command)
	output, err := command.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}
