package core

import (
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/wording"
	"github.com/eta/eta/hostabi"
)

// CommandArgs holds what follows /eta in a chat.
type CommandArgs = request.CommandArgs

// CommandReply holds text that is ready for a chat.
type CommandReply struct {
	Text string `json:"text"`
}

// CommandArguments says which estimate argument each word after /eta or eta is, by its JSON name.
// It reports false when there are too many words.
func CommandArguments(words []string) (map[string]string, bool) { return request.NameWords(words) }

// Command answers the /eta chat command. Text that fits no form gets the usage, not an error.
func Command(host hostabi.Host, req Request[CommandArgs]) (CommandReply, error) {
	if err := request.Check(&req.Args); err != nil {
		return CommandReply{}, err
	}
	words := request.SplitCommand(req.Args.Text)
	if len(words) == 0 {
		return chat(History(host, Request[HistoryArgs]{Context: req.Context}))
	}
	args, ok := request.ParseCommand(words)
	if !ok {
		return CommandReply{Text: wording.Usage}, nil
	}
	return chat(Estimate(host, Request[EstimateArgs]{Args: args, Context: req.Context}))
}

func chat(reply interface{ Lines() []string }, err error) (CommandReply, error) {
	if err != nil {
		return CommandReply{}, err
	}
	return CommandReply{Text: strings.Join(reply.Lines(), "\n")}, nil
}
