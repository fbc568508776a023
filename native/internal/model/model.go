// Package model carries a question to the decision model and its reply back (docs/agents.md).
// The core writes the one and reads the other.
package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	timeout       = 30 * time.Second
	maxReplyBytes = 1 << 20
	// keyPiece is the shortest part of a key that is hidden, since providers also quote keys cut short.
	keyPiece = 8
)

// Reply is a status and body, or else a Failure with its cause in Body. It never holds the key.
type Reply struct {
	Status        int
	Body, Failure string

	// retryAfter is the wait that the provider asked for, or zero.
	retryAfter time.Duration
}

// Post sends a question, and again while the provider is busy. key may be empty.
func Post(ctx context.Context, url, key, question string) Reply {
	reply := attempt(ctx, url, key, question)
	for retry := range retries {
		wait, worthIt := reply.retryWait(retry)
		if !worthIt {
			break
		}
		select {
		case <-ctx.Done():
			return reply
		case <-time.After(wait):
		}
		reply = attempt(ctx, url, key, question)
	}
	return reply
}

func attempt(ctx context.Context, url, key, question string) Reply {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reply, err := post(ctx, url, key, question)
	if errors.Is(err, context.DeadlineExceeded) {
		reply = Reply{Failure: "timeout", Body: "the model did not answer in time"}
	} else if err != nil {
		reply = Reply{Failure: "network", Body: err.Error()}
	}
	if key != "" {
		reply.Body = hide(key, plainEscapes(reply.Body))
	}
	return reply
}

func post(ctx context.Context, url, key, question string) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(question))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	// Unlike a Client, a RoundTripper follows no redirect, which could take the task and the key elsewhere.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 3 {
		return Reply{Failure: "unavailable", Body: "model_url redirects, and eta follows no redirect; set it to the final URL"}, nil
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if len(body) > maxReplyBytes {
		return Reply{Failure: "unavailable", Body: "the reply is over 1 MiB; check that model_url names a model"}, nil
	}
	return Reply{Status: response.StatusCode, Body: string(body), retryAfter: retryAfter(response.Header)}, err
}

// plainEscapes rewrites JSON without optional escapes such as \/, behind which a key would go unseen.
func plainEscapes(body string) string {
	var value any
	if json.Unmarshal([]byte(body), &value) != nil {
		return body
	}
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what was decoded encodes
	return plain.String()
}

// hide replaces each stretch of text that is made of pieces of the key. A key shorter than one piece
// is a local server's placeholder, such as "1", and hiding that would garble the answer.
func hide(key, text string) string {
	var out strings.Builder
	hiddenTo := 0
	for at := range len(text) {
		if end := at + keyPiece; end <= len(text) && strings.Contains(key, text[at:end]) {
			if at >= hiddenTo {
				out.WriteString("[key]")
			}
			hiddenTo = end
		} else if at >= hiddenTo {
			out.WriteByte(text[at])
		}
	}
	return out.String()
}
