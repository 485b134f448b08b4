package report

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is written beside its destination and takes its place only on Commit, so that a failure leaves no half of it.
type File struct {
	file *os.File
	path string
}

// Create starts a file. The caller must Discard it, which does nothing after Commit.
func Create(path string) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	name, flags := filepath.Join(filepath.Dir(path), ".ringlab-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		name, flags = path, os.O_WRONLY // a device or a pipe must not be replaced
	}
	file, err := os.OpenFile(name, flags, 0o666)
	f := &File{file, path}
	return f, f.explain(err)
}

// explain names the destination rather than the temporary file.
func (f *File) explain(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	return nil
}

func (f *File) Write(b []byte) (int, error) {
	n, err := f.file.Write(b)
	return n, f.explain(err)
}

// Commit puts the file in its place.
func (f *File) Commit() error {
	err := f.file.Close()
	if err == nil && f.file.Name() != f.path {
		err = os.Rename(f.file.Name(), f.path)
	}
	return f.explain(err)
}

// Discard drops the file unless it is committed.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.file.Name() != f.path {
		_ = os.Remove(f.file.Name())
	}
}

// WriteFile writes a whole file, or nothing.
func WriteFile(path string, content []byte) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(content); err != nil {
		return err
	}
	return f.Commit()
}
