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
	// NoteCodes has a stable word for each note in the text.
	NoteCodes []string `json:"note_codes,omitempty"`
}

// CommandArguments says which estimate argument each word after /eta or eta is, by its JSON name.
// After a first word of --lane, the next is a lane whatever it looks like. It reports false when
// there are too many words.
func CommandArguments(words []string) (map[string]string, bool) { return request.NameWords(words) }

// Command answers the /eta chat command. Text that fits no form gets the usage, not an error.
func Command(host hostabi.Host, req Request[CommandArgs]) (CommandReply, error) {
	if err := request.Check(&req.Args); err != nil {
		return CommandReply{}, err
	}
	words := request.SplitCommand(req.Args.Text)
	if len(words) == 0 {
		history, err := History(host, Request[HistoryArgs]{Context: req.Context})
		return chat(history.Lines(), history.NoteCodes, err)
	}
	args, ok := request.ParseCommand(words)
	if !ok && len(words) <= 2 && strings.EqualFold(words[0], "board") {
		board, err := Board(host, Request[BoardArgs]{Args: BoardArgs{Board: strings.Join(words[1:], "")}, Context: req.Context})
		return chat(board.Lines(), board.NoteCodes, err)
	}
	if !ok && len(words) <= 2 && strings.EqualFold(words[0], "history") {
		history, err := History(host, Request[HistoryArgs]{Args: HistoryArgs{Lane: strings.Join(words[1:], "")}, Context: req.Context})
		return chat(history.Lines(), history.NoteCodes, err)
	}
	if !ok {
		return CommandReply{Text: wording.Usage}, nil
	}
	answer, err := Estimate(host, Request[EstimateArgs]{Args: args, Context: req.Context})
	return chat(answer.Lines(), answer.NoteCodes, err)
}

func chat(lines, noteCodes []string, err error) (CommandReply, error) {
	if err != nil {
		return CommandReply{}, err
	}
	return CommandReply{Text: strings.Join(lines, "\n"), NoteCodes: noteCodes}, nil
}
