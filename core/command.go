package core

import (
	"errors"
	"slices"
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
	reply, err := answerChat(host, req.Context, request.SplitCommand(req.Args.Text))
	if failure, ok := errors.AsType[*Error](err); ok && failure.Parts != nil {
		// A chat's user has typed no JSON name.
		failure.Message = failure.Reword(func(argument string) string { return strings.ReplaceAll(argument, "_", " ") })
		failure.Parts = nil
	}
	return reply, err
}

func answerChat(host hostabi.Host, context Context, words []string) (CommandReply, error) {
	if len(words) == 0 {
		return chatOverview(host, context)
	}
	if len(words) == 1 && strings.EqualFold(words[0], "cron") {
		jobs, err := CronJobs(host, context)
		return chat(jobs.Lines(), jobs.NoteCodes, err)
	}
	if args, ok := request.ParseCommand(words); ok {
		answer, err := Estimate(host, Request[EstimateArgs]{Args: args, Context: context})
		return chat(answer.AdvisedLines(request.ChatAdvice), answer.NoteCodes, err)
	}
	if args, ok := request.ParseBoardCommand(words); ok {
		board, err := Board(host, Request[BoardArgs]{Args: args, Context: context})
		return chat(board.Lines(), board.NoteCodes, err)
	}
	if len(words) <= 2 && strings.EqualFold(words[0], "history") {
		history, err := History(host, Request[HistoryArgs]{Args: HistoryArgs{Lane: strings.Join(words[1:], "")}, Context: context})
		return chat(history.Lines(), history.NoteCodes, err)
	}
	return CommandReply{Text: wording.Usage + "\n" + request.ChatOptions}, nil
}

// chatOverview lists the lanes, after the board and the cron jobs if there are any.
func chatOverview(host hostabi.Host, context Context) (CommandReply, error) {
	history, err := History(host, Request[HistoryArgs]{Context: context})
	var lines []string
	// A fault in either is reported to whoever asks about it.
	if board, _ := Board(host, Request[BoardArgs]{Context: context}); len(board.Tasks)+len(board.Waiting) > 0 {
		lines = append(lines, "Board:", board.Answer, "")
	}
	if jobs, _ := CronJobs(host, context); len(jobs.Jobs) > 0 {
		lines = slices.Concat(lines, []string{"Cron jobs:"}, jobs.Lines(), []string{""})
	}
	if lines != nil && len(history.Lanes) == 0 {
		return chat(append(lines, wording.Usage), nil, err)
	}
	if lines != nil {
		lines = append(lines, "Lanes:")
	}
	return chat(append(lines, history.Lines()...), history.NoteCodes, err)
}

func chat(lines, noteCodes []string, err error) (CommandReply, error) {
	if err != nil {
		return CommandReply{}, err
	}
	reply := CommandReply{Text: strings.Join(lines, "\n")}
	// With no note the field is nil, as it is after a trip through JSON.
	reply.NoteCodes = append(reply.NoteCodes, noteCodes...)
	return reply, nil
}
