//go:build !linux && !darwin

package term

func (*Screen) scrollsPlainly() bool { return true }
