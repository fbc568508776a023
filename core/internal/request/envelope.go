package request

import (
	"bytes"
	"encoding/json"
)

// Envelope is a JSON request whose arguments are not yet decoded, because they depend on the op.
type Envelope struct {
	Op   string
	Args json.RawMessage
	Context
}

// Decode reads one JSON request.
func Decode(data []byte) (envelope Envelope, err error) {
	if len(data) > MaxBytes {
		return envelope, Errorf(LimitExceeded, "the request is over the limit of %d MiB; send fewer runs", MaxBytes>>20)
	}
	fields, err := decodeObject(bytes.TrimSpace(data), "the request", []string{"op", "args", "world", "overrides", "settings"})
	if err != nil {
		return envelope, err
	}
	if absent(fields["op"]) {
		return envelope, Errorf(BadRequest, `op is required, as in {"op": "history"}`)
	}
	envelope.Args = fields["args"]
	if err := DecodeJSON(fields["op"], "op", &envelope.Op); err != nil {
		return envelope, err
	}
	if raw := fields["settings"]; raw != nil {
		if err := DecodeJSON(raw, "settings", &envelope.Settings); err != nil {
			return envelope, err
		}
	}
	if envelope.World, err = decodeWorld(fields["world"], "world"); err != nil {
		return envelope, err
	}
	envelope.Overrides, err = decodeWorld(fields["overrides"], "overrides")
	return envelope, err
}

func decodeWorld(raw json.RawMessage, name string) (*World, error) {
	world := &World{}
	sources := []string{"now", "timezone", "runs", "kanban", "cron"}
	targets := []any{&world.Now, &world.Timezone, &world.Runs, &world.Kanban, &world.Cron}
	fields, err := decodeObject(raw, name, sources)
	if err != nil || fields == nil {
		return nil, err
	}
	for i, source := range sources {
		switch value := fields[source]; {
		case value == nil:
		case bytes.Equal(value, []byte("null")):
			world.Off = append(world.Off, source)
		default:
			if err := DecodeJSON(value, name+"."+source, targets[i]); err != nil {
				return nil, err
			}
		}
	}
	return world, nil
}
