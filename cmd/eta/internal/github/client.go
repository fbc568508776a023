// Package github follows GitHub Actions runs through the user's own gh (docs/batches.md#github-actions).
package github

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/termux"
	"github.com/eta/eta/core"
)

const (
	callTimeout = 30 * time.Second
	// ghNeedsLogin is the exit code that gh documents for a missing login.
	ghNeedsLogin = 4
	// limitWait is what GitHub asks for when a rate limit names no time.
	limitWait = time.Minute
)

// passingError is a fault that may be gone at the next try, which should not come before retryAfter.
type passingError struct {
	message    string
	retryAfter time.Duration
}

func (e *passingError) Error() string { return e.message }

// client reads one repository's part of the REST API.
type client struct {
	// host and repository are empty where gh is to choose them.
	host, repository string
}

// get decodes one page into reply, and reports whether another follows. The path is below "actions/".
func (c client) get(ctx context.Context, path string, query url.Values, reply any) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	command := c.command(ctx, path, query)
	output, runErr := command.Output()
	if ctx.Err() != nil {
		return false, &passingError{message: "GitHub did not answer in time; check the network"}
	}

	response := textproto.NewReader(bufio.NewReader(bytes.NewReader(output)))
	status, header, answered := readHead(response)
	if !answered {
		return false, unanswered(runErr)
	}
	body := json.NewDecoder(response.R)
	if status != http.StatusOK {
		var refusal struct{ Message string }
		_ = body.Decode(&refusal) // a proxy's page has no message
		return false, refused(status, header, refusal.Message)
	}
	if err := body.Decode(reply); err != nil {
		return false, &passingError{message: fmt.Sprintf("GitHub's reply could not be read (%v); try again", err)}
	}
	return strings.Contains(header.Get("Link"), `rel="next"`), nil
}

func (c client) command(ctx context.Context, path string, query url.Values) *exec.Cmd {
	// Encoding the query also keeps gh from filling in a branch named like one of its placeholders.
	endpoint := "repos/{owner}/{repo}/actions/" + path
	if len(query) > 0 {
		endpoint += "?" + query.Encode()
	}
	arguments := []string{"api", "--include", endpoint}
	if c.host != "" {
		arguments = append(arguments, "--hostname", c.host)
	}
	command := exec.CommandContext(ctx, "gh", arguments...)
	// The user's choices of colour and tracing would end up in the reply.
	command.Env = append(os.Environ(), "NO_COLOR=1", "CLICOLOR_FORCE=0", "GH_FORCE_TTY=", "GH_DEBUG=0", "GH_NO_UPDATE_NOTIFIER=1")
	if c.repository != "" {
		command.Env = append(command.Env, "GH_REPO="+c.repository)
	}
	command.WaitDelay = time.Second
	termux.Prepare(command)
	return command
}

// readHead reads what --include prints before the body. That body is already unpacked, so it is no HTTP response.
func readHead(response *textproto.Reader) (status int, header textproto.MIMEHeader, ok bool) {
	line, _ := response.ReadLine() // an empty line fails below
	var protocol string
	if _, err := fmt.Sscanf(line, "HTTP/%s %d", &protocol, &status); err != nil {
		return 0, nil, false
	}
	header, err := response.ReadMIMEHeader()
	return status, header, err == nil
}

// unanswered explains why gh printed no reply.
func unanswered(runErr error) error {
	if errors.Is(runErr, exec.ErrNotFound) {
		return errors.New("gh, the GitHub CLI, is not on PATH; install it (https://cli.github.com), then run: gh auth login")
	}
	if runErr == nil {
		return errors.New("gh printed no reply; check that it is the GitHub CLI: gh --version")
	}
	exit, ran := errors.AsType[*exec.ExitError](runErr)
	if !ran {
		return fmt.Errorf("gh could not be run: %w", runErr)
	}
	said := strings.Join(strings.Fields(string(exit.Stderr)), " ")
	_, noRepository, unresolved := strings.Cut(said, "unable to expand placeholder in path: ")
	switch {
	case unresolved:
		return fmt.Errorf("gh finds no GitHub repository here (%.200s); go to a clone, or add --repo OWNER/REPO", noRepository)
	case exit.ExitCode() == ghNeedsLogin:
		return errors.New("gh is not logged in; run: gh auth login")
	}
	return &passingError{message: fmt.Sprintf("gh could not reach GitHub (%.300s); check the network", said)}
}

// refused explains a reply other than 200.
func refused(status int, header textproto.MIMEHeader, message string) error {
	limited := header.Get("X-Ratelimit-Remaining") == "0" || strings.Contains(strings.ToLower(message), "rate limit")
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && limited:
		wait := untilLimitEnds(header)
		lifts := core.FormatDuration((wait + time.Minute - 1).Truncate(time.Minute).Seconds())
		return &passingError{fmt.Sprintf("GitHub's rate limit is reached; it lifts in %s, so try again then", lifts), wait}
	case status == http.StatusUnauthorized:
		return errors.New("GitHub does not accept gh's login; run gh auth login, or renew GH_TOKEN if it is set")
	case status == http.StatusNotFound:
		return errors.New("GitHub has no such run or repository, or this login cannot see it; " +
			"check the run's id, --repo [HOST/]OWNER/REPO and gh auth status")
	case status >= http.StatusInternalServerError:
		return &passingError{message: fmt.Sprintf("GitHub has a fault (HTTP %d); try again soon", status)}
	}
	return fmt.Errorf("GitHub refused (HTTP %d: %.300s); check that gh's login may read Actions", status, message)
}

func untilLimitEnds(header textproto.MIMEHeader) time.Duration {
	seconds, err := strconv.Atoi(header.Get("Retry-After"))
	if err == nil {
		return max(time.Duration(seconds)*time.Second, time.Second)
	}
	reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	if err == nil && header.Get("X-Ratelimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), time.Second)
	}
	return limitWait
}
