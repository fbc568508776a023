package request

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Limits on one request. Those on single numbers are in the arguments' tags.
const (
	// MaxBytes leaves room for MaxRuns runs with long lane names.
	MaxBytes = 128 << 20
	MaxRuns  = 500_000
	maxList  = 100_000
	maxText  = 4_000
)

// Check trims the text in an arguments struct and holds it to its tags. Typed callers and JSON callers
// both pass through it.
func Check[A any](args *A) error {
	value := reflect.ValueOf(args).Elem()
	for _, argument := range Arguments(value.Type()) {
		if err := argument.check(value.FieldByIndex(argument.index)); err != nil {
			return err
		}
	}
	if whole, ok := any(args).(interface{ complete() error }); ok {
		return whole.complete()
	}
	return nil
}

func (a Argument) check(field reflect.Value) error {
	if field.Kind() == reflect.String && !a.verbatim {
		field.SetString(strings.TrimSpace(field.String()))
	}
	if field.IsZero() {
		if a.Required {
			return Errorf(MissingArgument, "%s is required: %s", a.Name, a.Doc)
		}
		return nil
	}
	switch field = reflect.Indirect(field); {
	case a.List:
		return a.checkList(field.Interface().([]float64))
	case a.Type == "string" && !a.verbatim:
		return a.checkText(field)
	case a.Type == "integer":
		return a.checkNumber(float64(field.Int()))
	case a.Type == "number":
		return a.checkNumber(field.Float())
	}
	return nil
}

func (a Argument) checkList(values []float64) error {
	if len(values) > maxList {
		return Errorf(LimitExceeded, "%s has %d values; the limit is %d", a.Name, len(values), maxList)
	}
	for _, value := range values {
		if err := a.checkNumber(value); err != nil {
			return err
		}
	}
	return nil
}

func (a Argument) checkText(field reflect.Value) error {
	if field.Len() > maxText {
		return Errorf(LimitExceeded, "%s is %d bytes long; the limit is %d", a.Name, field.Len(), maxText)
	}
	if a.Enum == nil {
		return nil
	}
	word := strings.ToLower(field.String())
	if !slices.Contains(a.Enum, word) {
		return Errorf(InvalidArgument, "%s cannot be %.60q; %s", a.Name, field.String(), Suggest(word, a.Enum))
	}
	field.SetString(word)
	return nil
}

func (a Argument) checkNumber(value float64) error {
	refuse := func(code, relation string, bound float64) error {
		return Errorf(code, "%s must be %s %s, not %.12g", a.Name, relation, strconv.FormatFloat(bound, 'f', -1, 64), value)
	}
	switch {
	case math.IsNaN(value):
		return Errorf(InvalidArgument, "%s must be a number, not NaN", a.Name)
	case a.Min != nil && value < *a.Min:
		return refuse(InvalidArgument, "at least", *a.Min)
	case a.Above != nil && value <= *a.Above:
		return refuse(InvalidArgument, "more than", *a.Above)
	case a.Max != nil && value > *a.Max:
		return refuse(InvalidArgument, "at most", *a.Max)
	}
	return nil
}
