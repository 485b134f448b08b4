package input

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/text"
)

// readText returns a whole file, with every line ending in LF.
func readText(path string, stdin io.Reader) (string, error) {
	file, err := open(path, stdin)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	tooLarge := fmt.Errorf("%s is larger than the limit of 64 MiB for a node list or a config; is this the right file?", path)
	if info, err := os.Stat(path); err == nil && info.Size() > maxFile {
		return "", tooLarge
	}
	raw, err := io.ReadAll(io.LimitReader(decode(file), maxFile+1))
	switch {
	case err != nil:
		return "", describe(path, err)
	case len(raw) > maxFile:
		return "", tooLarge
	case bytes.IndexByte(raw, 0) >= 0:
		return "", fmt.Errorf("%s is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text", path)
	}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(raw))
	return content, eachLine(path, content, func(at place, line string) error {
		if len(line) > maxLine {
			return tooLong(at)
		}
		return nil
	})
}

// eachLine visits the lines of a text, without their endings.
func eachLine(path, content string, visit func(place, string) error) error {
	at := place{path: path}
	for line := range strings.Lines(content) {
		at.line++
		if err := visit(at, strings.TrimSuffix(line, "\n")); err != nil {
			return err
		}
	}
	return nil
}

// refuse names a setting that changes placement in a way that no model follows.
func (p place) refuse(setting, why string) error {
	return p.errorf("%s is not modelled: %s", text.Quote(setting), why)
}

// whole reads a number of a config.
func (p place) whole(what, field string, low, high int) (int, error) {
	n, err := strconv.Atoi(field)
	if err != nil || n < low || n > high {
		return 0, p.errorf("%s %s is not a whole number from %d to the limit of %d", what, text.Quote(field), low, high)
	}
	return n, nil
}
