package live

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/portable"
)

const maxReplyBytes, maxMessage = 1 << 20, 300

// lasts reports whether the next call would fail the same way.
func (f *Failure) lasts() bool {
	return slices.Contains([]string{"invalid", "auth", "unsupported", "quota", "unavailable"}, f.Reason)
}

func failed(reason, message string) (model.Left, *Failure) {
	return model.Left{}, &Failure{Reason: reason, Message: cut(strings.Join(strings.Fields(message), " "), maxMessage)}
}

// answers holds what either format says of the levels' chances.
type answers struct {
	Answers map[string]struct {
		Probabilities map[string]float64
	}
	Choices []struct {
		Logprobs struct {
			Content []struct {
				Top []struct {
					Token   string
					Logprob float64
				} `json:"top_logprobs"`
			}
		}
	}
	// OpenRouter can report a provider's failure inside a successful reply.
	Error struct{ Code int }
}

func readReply(event Event) (model.Left, *Failure) {
	switch {
	case event.Failure != "":
		return failed(event.Failure, event.Body)
	case len(event.Body) > maxReplyBytes:
		return failed("invalid", "the model's reply is over 1 MiB")
	}
	var reply answers
	err := json.Unmarshal([]byte(event.Body), &reply)
	if status := max(cmp.Or(event.Status, 200), reply.Error.Code); status/100 != 2 {
		return failed(reasonFor(status, event.Body), cmp.Or(providerMessage(event.Body), fmt.Sprint("HTTP ", status)))
	}
	chances, total := reply.chances()
	switch {
	case err == nil && total > 0:
		return model.Left{Likely: lengthAt(chances, total*0.5), High: lengthAt(chances, total*0.8)}, nil
	case len(reply.Choices) > 0:
		return failed("unsupported",
			"the reply has no log probabilities for a digit; use a server and a model that give them and do not reason first")
	}
	return failed("invalid", "the reply holds no answer; check the model's URL and format: "+providerMessage(event.Body))
}

func (a answers) chances() (chances [10]float64, total float64) {
	add := func(label string, chance float64) {
		label = strings.TrimSpace(label)
		if len(label) == 1 && label[0] >= '0' && label[0] <= '9' && chance > 0 {
			chances[label[0]-'0'] += min(chance, 1)
		}
	}
	for digit := range chances {
		label := fmt.Sprint(digit)
		add(label, a.Answers[questionID].Probabilities[label])
	}
	if len(a.Choices) > 0 && len(a.Choices[0].Logprobs.Content) > 0 {
		for _, token := range a.Choices[0].Logprobs.Content[0].Top {
			add(token.Token, portable.Exp(token.Logprob))
		}
	}
	for _, chance := range chances {
		total += chance
	}
	// A model that was about to say something else gives its digits no meaningful odds.
	const leastTotal = 0.05
	if total < leastTotal {
		return chances, 0
	}
	return chances, total
}

// lengthAt finds a quantile in seconds. Each level's chance is spread evenly, in log time, from halfway
// to the level below to halfway to the one above, so a sure answer has its own mark as the median.
func lengthAt(chances [10]float64, wanted float64) float64 {
	marks, at := levels(), 0
	for ; at < len(chances)-1 && wanted > chances[at]; at++ {
		wanted -= chances[at]
	}
	offset, ratio := min(wanted/chances[at], 1)-0.5, 2.5
	if offset < 0 && at > 0 {
		ratio = marks[at].minutes / marks[at-1].minutes
	} else if offset > 0 && at < len(marks)-1 {
		ratio = marks[at+1].minutes / marks[at].minutes
	}
	return marks[at].minutes * 60 * portable.Exp(float64(offset*portable.Log(ratio)))
}

func reasonFor(status int, body string) string {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(body), phrase) })
	}
	switch {
	case status == 401 || status == 403:
		return "auth"
	case status == 402 || says("insufficient_quota"):
		return "quota"
	case status == 408:
		return "timeout"
	case status == 429:
		return "rate_limit"
	case status == 501 || status < 500 && says("unknown model", "model_not_found", "not a valid model", "unsupported", "not supported"):
		return "unsupported"
	case status >= 500:
		return "network"
	case status < 400 || status == 404 || status == 405 || status == 410:
		return "unavailable"
	}
	return "invalid"
}

// providerMessage digs the words out of the providers' differing error bodies.
func providerMessage(body string) string {
	var value any
	if json.Unmarshal([]byte(body), &value) != nil {
		return body
	}
	for {
		switch inner := value.(type) {
		case string:
			return inner
		case []any:
			value = append(inner, nil)[0]
		case object:
			value = nil
			for _, key := range []string{"type", "msg", "message", "detail", "error"} {
				if inner[key] != nil {
					value = inner[key]
				}
			}
		default:
			return body
		}
	}
}
