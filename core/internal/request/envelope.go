package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/eta/eta/hostabi"
)

// Envelope is a JSON request whose arguments are not yet decoded, because they depend on the op.
type Envelope struct {
	Op   string
	Args json.RawMessage
	Context
}

// Decode reads one JSON request in one pass, as its runs can be most of the cost of a call.
func Decode(data []byte) (envelope Envelope, err error) {
	if len(data) > MaxBytes {
		return envelope, Errorf(LimitExceeded, "the request is over the limit of %d MiB; send fewer runs", MaxBytes>>20)
	}
	stream := json.NewDecoder(bytes.NewReader(data))
	names := []string{"op", "args", "settings", "world", "overrides"}
	targets := []any{&envelope.Op, &envelope.Args, &envelope.Settings, &envelope.World, &envelope.Overrides}
	_, err = eachField(stream, "the request", names, func(i int) (err error) {
		if world, ok := targets[i].(**World); ok {
			*world, err = decodeWorld(stream, names[i])
			return err
		}
		return explain(stream.Decode(targets[i]), names[i])
	})
	switch {
	case err != nil:
	case len(bytes.TrimSpace(data[stream.InputOffset():])) > 0:
		err = Errorf(BadRequest, "the request has more after its closing brace; send one object on each line")
	case envelope.Op == "":
		err = Errorf(BadRequest, `op is required, as in {"op": "history"}`)
	}
	return envelope, err
}

func decodeWorld(stream *json.Decoder, name string) (*World, error) {
	world := &World{}
	sources := []string{"now", "timezone", "runs", "kanban", "cron"}
	present, err := eachField(stream, name, sources, func(i int) (err error) {
		var null bool
		switch sources[i] {
		case "runs":
			if err = world.Runs.DecodeAtMost(stream, MaxRuns); errors.Is(err, hostabi.ErrTooManyRuns) {
				return tooManyRuns(name)
			}
			null = world.Runs == nil
		case "timezone":
			var zone *string
			null, err = decodeOptional(stream, &zone)
			world.Timezone = Or(zone, "")
		case "now":
			null, err = decodeOptional(stream, &world.Now)
		case "kanban":
			null, err = decodeOptional(stream, &world.Kanban)
		default:
			null, err = decodeOptional(stream, &world.Cron)
		}
		if null {
			world.Off = append(world.Off, sources[i])
		}
		return explain(err, name+"."+sources[i])
	})
	if !present {
		return nil, err
	}
	return world, err
}

func decodeOptional[T any](stream *json.Decoder, into **T) (null bool, err error) {
	err = stream.Decode(into)
	return *into == nil, err
}

// eachField walks an object, or null. For each key it calls read, with the key's index among the known
// ones, to take the value off the stream.
func eachField(stream *json.Decoder, what string, known []string, read func(int) error) (present bool, err error) {
	switch first, err := stream.Token(); {
	case err != nil || first == nil:
		return false, explain(err, what)
	case first != json.Delim('{'):
		return false, Errorf(BadRequest, "%s must be a JSON object", what)
	}
	for stream.More() {
		token, err := stream.Token()
		if err != nil {
			return true, explain(err, what)
		}
		key, _ := token.(string)
		i := slices.Index(known, key)
		if i < 0 {
			return true, Errorf(UnknownArgument, "%s has no field %.60q; %s", what, key, Suggest(key, known))
		}
		if err := read(i); err != nil {
			return true, err
		}
	}
	_, err = stream.Token()
	return true, explain(err, what)
}

// explain rewords a JSON error so that it names the field and no Go type.
func explain(err error, name string) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			name += "." + mismatch.Field
		}
		want, list := schemaType(mismatch.Type)
		if list {
			want = "array"
		}
		place, _, _ := strings.Cut(err.Error(), "json:")
		return Errorf(InvalidArgument, "%s must be a JSON %s (%sgot %.60s)", name, want, place, mismatch.Value)
	}
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return Errorf(BadRequest, "the request is not valid JSON: it ends inside %s", name)
	case malformed && strings.HasSuffix(err.Error(), "exceeded max depth"):
		return Errorf(BadRequest, "%s is not valid JSON: it is nested past the max depth of 10000", name)
	case malformed:
		return Errorf(BadRequest, "%s is not valid JSON: %v", name, err)
	}
	return Errorf(InvalidArgument, "%s: %v", name, err)
}
