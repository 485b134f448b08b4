// Package input reads node lists, key files and the configs of real systems into plain values. An error names the
// file, the line, what was found and what would be right.
package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on input.
const (
	maxLine = 1 << 20  // bytes in a line of keys
	maxFile = 64 << 20 // bytes in a node list or a config
)

// decode honours a byte-order mark, and passes any other bytes through as they are.
func decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// describe words a failure to open or read a file.
func describe(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no such file; check the path", path)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// open opens a file, or for "-" returns stdin.
func open(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(stdin), nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, describe(path, err)
	}
	return f, nil
}

// A place is a line of a file.
type place struct {
	path string
	line int
}

func (p place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", p.path, p.line, fmt.Sprintf(format, args...))
}
