package request

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/schema"
)

// rule decodes and checks one field throughout one request. The rules of a list's objects are made once,
// however long the list is.
type rule struct {
	schema.Field
	// counted is how many of a list's values the request has held so far.
	counted int
	// knownTags has tags that the field has held, by their text.
	knownTags map[string]hostabi.Tags

	element *rule
	fields  []rule
	names   []string
}

func ruleFor[A any]() *rule { return &rule{Field: schema.Of(reflect.TypeFor[A]())} }

func (r *rule) elementRule() *rule {
	if r.element == nil {
		r.element = &rule{Field: r.Element()}
	}
	return r.element
}

func (r *rule) fieldRules() []rule {
	if r.fields == nil {
		fields := r.Fields()
		r.fields = make([]rule, len(fields))
		for i, field := range fields {
			r.fields[i].Field = field
		}
	}
	return r.fields
}

func (r *rule) fieldNames() []string {
	if r.names == nil {
		for _, field := range r.fieldRules() {
			r.names = append(r.names, field.Name)
		}
	}
	return r.names
}

func (r *rule) count(values int) error {
	r.counted += values
	if r.counted > r.Limit() {
		return tooManyValues(Arg(r.Name), r.Limit())
	}
	return nil
}

// place makes an error that starts with a field's name say which of the list's objects it is in.
// Such a field is no argument, so the error has no parts.
func (r *rule) place(index int, err error) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Code == BadRequest {
		return err
	}
	return &Error{Code: failure.Code, Message: fmt.Sprintf("%s[%d].%s", r.Name, index, failure.Message)}
}
