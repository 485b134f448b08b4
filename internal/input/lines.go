package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

func newLineReader(r io.Reader) *bufio.Reader { return bufio.NewReaderSize(r, maxLine+len("\r\n")) }

func tooLong(at place) error {
	return at.errorf("the line is longer than the limit of 1 MiB; is this the right file?")
}

// readLine returns a line without its ending, valid until the next read, or io.EOF.
func readLine(r *bufio.Reader, at place) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	switch {
	case err == nil:
		line = line[:len(line)-1]
	case at.line == 1 && bytes.Count(line, []byte("\r")) > 1:
		return nil, at.errorf("the lines end in a carriage return alone; save the file with LF or CRLF line endings")
	case errors.Is(err, bufio.ErrBufferFull):
		return nil, tooLong(at)
	case !errors.Is(err, io.EOF):
		return nil, describe(at.path, err)
	case len(line) == 0:
		return nil, io.EOF
	}
	if n := len(line); n > 0 && line[n-1] == '\r' {
		line = line[:n-1]
	}
	return line, nil
}
