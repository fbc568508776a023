package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runjson"
	"github.com/eta/eta/internal/schema"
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
	c := &cursor{data: data, what: "the request"}
	names := []string{"op", "args", "settings", "world", "overrides"}
	_, err = eachField(c, "the request", names, func(i int) (err error) {
		switch names[i] {
		case "op":
			err = explain(c.decode(&envelope.Op), "op")
		case "args":
			envelope.Args, err = skipArgs(c)
		case "settings":
			err = explain(c.decode(&envelope.Settings), "settings")
		case "world":
			envelope.World, err = decodeWorld(c, "world")
		default:
			envelope.Overrides, err = decodeWorld(c, "overrides")
		}
		return err
	})
	switch {
	case err != nil:
	case len(bytes.TrimSpace(data[c.at:])) > 0:
		err = Errorf(BadRequest, "the request has more after its closing brace; send one object on each line")
	case envelope.Op == "":
		err = Errorf(BadRequest, `op is required, as in {"op": "history"}`)
	}
	return envelope, err
}

// skipArgs leaves an object's syntax for DecodeArgs to check.
func skipArgs(c *cursor) ([]byte, error) {
	if c.peek() == '{' {
		return c.skip(), nil
	}
	return c.value()
}

func decodeWorld(c *cursor, name string) (*World, error) {
	world := &World{}
	sources := []string{"now", "timezone", "runs", "kanban", "cron"}
	present, err := eachField(c, name, sources, func(i int) (err error) {
		if c.peek() == 'n' {
			world.Off = append(world.Off, sources[i])
		}
		switch sources[i] {
		case "runs":
			var size int
			world.Runs, size, err = runjson.ReadList(c.data[c.at:], MaxRuns)
			c.at += size
		case "timezone":
			err = c.decode(&world.Timezone)
		case "now":
			err = c.decode(&world.Now)
		case "kanban":
			err = decodeCounted(c, &world.Kanban, name, "kanban")
		default:
			err = decodeCounted(c, &world.Cron, name, "cron")
		}
		if errors.Is(err, hostabi.ErrTooManyRuns) {
			return tooManyRuns(name + ".runs")
		}
		return explain(err, name+"."+sources[i])
	})
	if !present {
		return nil, err
	}
	return world, err
}

func decodeCounted[T any](c *cursor, into **T, path ...string) error {
	if err := countAhead(c, schema.Of(reflect.TypeFor[T]()), path...); err != nil {
		return err
	}
	return c.decode(into)
}

// eachField walks an object, or null. For each key it calls read, with the key's index among the known
// ones, to take the value.
func eachField(c *cursor, what string, known []string, read func(int) error) (present bool, err error) {
	if c.peek() != '{' {
		raw, err := c.value()
		if err != nil || string(raw) == "null" {
			return false, err
		}
		return false, Errorf(BadRequest, "%s must be a JSON object", what)
	}
	return true, c.eachKey(func(key string) error {
		i := slices.Index(known, key)
		if i < 0 {
			return Errorf(UnknownArgument, "%s has no field %.60q; %s", what, key, Suggest(key, known))
		}
		return read(i)
	})
}

// explain rewords a JSON error so that it names the field and no Go type.
func explain(err error, name string) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*Error](err); ok && failure.Code == LimitExceeded {
		return err
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			name += "." + mismatch.Field
		}
		want := schema.Of(mismatch.Type).Kind.JSONType()
		place, _, _ := strings.Cut(err.Error(), "json:")
		return Errorf(InvalidArgument, "%s must be a JSON %s (%sgot %.60s)", name, want, place, mismatch.Value)
	}
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return Errorf(BadRequest, "the request is not valid JSON: it ends inside %s", name)
	case malformed && strings.HasSuffix(err.Error(), "exceeded max depth"):
		return Errorf(BadRequest, "%s is not valid JSON: it is nested past the max depth of 10000", name)
	case malformed:
		return Errorf(BadRequest, "%s is not valid JSON: %v", name, err)
	}
	return Errorf(InvalidArgument, "%s: %v", name, err)
}
