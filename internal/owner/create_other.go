//go:build !linux

package owner

import "errors"

func createAs(identity) (restore func(), err error) { return nil, errors.ErrUnsupported }
