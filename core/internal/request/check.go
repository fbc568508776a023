package request

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/schema"
)

// Limits on one request. Those on single numbers and on lists are in the arguments' tags.
const (
	// MaxBytes leaves room for MaxRuns runs with long lane names.
	MaxBytes = 128 << 20
	MaxRuns  = 500_000
	// MaxItems is the most that a question can list.
	MaxItems = 200_000
	maxText  = 4_000
)

// Check trims the text in an arguments struct and holds it to its tags. Typed callers and JSON callers
// both pass through it. It replaces the lists that it trims with copies, as they are the caller's.
func Check[A any](args *A) error {
	if err := ruleFor[A]().checkFields(reflect.ValueOf(args).Elem()); err != nil {
		return err
	}
	if whole, ok := any(args).(interface{ complete() error }); ok {
		return whole.complete()
	}
	return nil
}

func (r *rule) checkFields(object reflect.Value) error {
	fields := r.fieldRules()
	for i := range fields {
		if err := fields[i].check(object.FieldByIndex(fields[i].Index)); err != nil {
			return err
		}
	}
	return nil
}

func (r *rule) check(value reflect.Value) error {
	if value.Kind() == reflect.String && !r.Verbatim {
		value.SetString(strings.TrimSpace(value.String()))
	}
	if value.IsZero() {
		if r.Required {
			return Errorf(MissingArgument, "%s is required: %s", Arg(r.Name), r.Doc)
		}
		return nil
	}
	value = reflect.Indirect(value)
	switch {
	case r.Strict || r.Repeatable():
		return r.checkList(value)
	case r.Kind == schema.Text && !r.Verbatim:
		return r.checkText(value)
	case r.Kind == schema.Integer:
		return r.checkNumber(float64(value.Int()))
	case r.Kind == schema.Number:
		return r.checkNumber(value.Float())
	case r.Kind == schema.Instant:
		return CheckNow(hostabi.Instant(value.Float()), Arg(r.Name))
	}
	return nil
}

// checkList leaves blank text out of the list, as it means absent.
func (r *rule) checkList(list reflect.Value) error {
	if err := r.count(list.Len()); err != nil {
		return err
	}
	element := r.elementRule()
	checked := reflect.MakeSlice(list.Type(), list.Len(), list.Len())
	kept := 0
	for i := range list.Len() {
		value := checked.Index(kept)
		value.Set(list.Index(i))
		if err := r.checkElement(i, value); err != nil {
			return err
		}
		if element.Kind != schema.Text || !value.IsZero() {
			kept++
		}
	}
	list.Set(checked)
	list.SetLen(kept)
	return nil
}

func (r *rule) checkElement(index int, value reflect.Value) error {
	if r.Strict {
		return r.place(index, r.elementRule().checkFields(value))
	}
	return r.elementRule().check(value)
}

func (r *rule) checkText(value reflect.Value) error {
	if value.Len() > maxText {
		return r.tooLong(value.Len())
	}
	if r.Enum == nil {
		return nil
	}
	word := strings.ToLower(value.String())
	if !slices.Contains(r.Enum, word) {
		return Errorf(InvalidArgument, "%s cannot be %.60q; %s", Arg(r.Name), value.String(), Suggest(word, r.Enum))
	}
	value.SetString(word)
	return nil
}

func (r *rule) tooLong(bytes int) error {
	return Errorf(LimitExceeded, "%s is %d bytes long; the limit is %d", Arg(r.Name), bytes, maxText)
}

func (r *rule) checkNumber(value float64) error {
	refuse := func(relation string, bound float64) error {
		limit := strconv.FormatFloat(bound, 'f', -1, 64)
		return Errorf(InvalidArgument, "%s must be %s %s, not %.12g", Arg(r.Name), relation, limit, value)
	}
	switch {
	case math.IsNaN(value):
		return Errorf(InvalidArgument, "%s must be a number, not NaN", Arg(r.Name))
	case r.Min != nil && value < *r.Min:
		return refuse("at least", *r.Min)
	case r.Above != nil && value <= *r.Above:
		return refuse("more than", *r.Above)
	case r.Max != nil && value > *r.Max:
		return refuse("at most", *r.Max)
	}
	return nil
}
