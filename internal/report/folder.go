package report

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// formatVersion is that of the results folder. A later version must still open this one.
const formatVersion = 1

const (
	manifestFile = "manifest.json"
	readmeFile   = "README.md"
	sectionFile  = "section.json"
)

// A Record is how one experiment was run.
type Record struct {
	Seed     uint64            `json:"seed"`
	Settings Settings          `json:"settings"`
	Ringlab  string            `json:"ringlab_version"`
	Go       string            `json:"go_version"`
	CPU      string            `json:"cpu"`
	Cores    int               `json:"cores"`
	Files    map[string]string `json:"sha256"` // of each file written, by name
}

// Settings are what an experiment needs, with its seed, to give the same data again.
type Settings struct {
	Quick       bool     `json:"quick"`
	Strategies  []string `json:"strategies"`
	Chosen      bool     `json:"strategies_chosen"` // by the user, in place of the defaults
	CellPoints  int      `json:"points_a_cell,omitempty"`
	MinClusters int      `json:"min_clusters,omitempty"` // that any cell got
	MaxClusters int      `json:"max_clusters,omitempty"`
}

type manifest struct {
	FormatVersion int               `json:"format_version"`
	Experiments   map[string]Record `json:"experiments"`
}

// A Result is all that one experiment leaves in the folder.
type Result struct {
	Name    string
	Record  Record
	Section Section
	Files   map[string][]byte
}

// A Folder holds results: a folder for each experiment, the report and the manifest.
type Folder struct {
	dir      string
	manifest manifest
}

// Open reads a results folder, which need not exist yet. It refuses one whose report or manifest is not ringlab's.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir, manifest: manifest{Experiments: map[string]Record{}}}
	path := filepath.Join(dir, manifestFile)
	content, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Join(dir, readmeFile)); err == nil {
			return nil, fmt.Errorf("%s has a %s that ringlab did not write; name another folder with --out", dir, readmeFile)
		}
		return f, nil
	case err != nil:
		return nil, err
	case json.Unmarshal(content, &f.manifest) != nil || f.manifest.FormatVersion < 1 || f.manifest.Experiments == nil:
		return nil, fmt.Errorf("%s is not a ringlab manifest; name another folder with --out", path)
	case f.manifest.FormatVersion > formatVersion:
		return nil, fmt.Errorf("%s has format version %d and this ringlab reads up to %d; upgrade it", path, f.manifest.FormatVersion, formatVersion)
	}
	return f, nil
}

// CheckWritable finds out, before any long work, whether Save will be able to create files.
func (f *Folder) CheckWritable() error {
	dir := f.dir
	for _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	probe, err := Create(filepath.Join(dir, manifestFile))
	if err == nil {
		probe.Discard()
	}
	return err
}

// Record returns how an experiment in the folder was run.
func (f *Folder) Record(experiment string) (Record, bool) {
	r, ok := f.manifest.Experiments[experiment]
	return r, ok
}

// Save stores results beside those already there, and writes the report of them all, in the given order. Every file
// is complete on disk before any takes its place.
func (f *Folder) Save(results []Result, order []string) error {
	files, stale := map[string][]byte{}, map[string]string{}
	sections := map[string]Section{}
	for _, r := range results {
		var err error
		if r.Files[sectionFile], err = EncodeJSON(r.Section, "  "); err != nil {
			return err
		}
		for name, sum := range f.manifest.Experiments[r.Name].Files {
			if _, kept := r.Files[name]; !kept && filepath.IsLocal(name) {
				stale[filepath.Join(r.Name, name)] = sum
			}
		}
		r.Record.Files = map[string]string{}
		for name, content := range r.Files {
			files[filepath.Join(r.Name, name)], r.Record.Files[name] = content, checksum(content)
		}
		f.manifest.Experiments[r.Name], sections[r.Name] = r.Record, r.Section
	}
	parts, err := f.parts(order, sections)
	if err != nil {
		return err
	}
	f.manifest.FormatVersion = formatVersion
	files[readmeFile] = []byte(compose(parts))
	if files[manifestFile], err = EncodeJSON(f.manifest, "  "); err != nil {
		return err
	}
	if err := f.writeAll(files); err != nil {
		return err
	}
	// A chart that this run no longer draws would show old figures. It goes only if it is still as ringlab wrote it.
	for name, sum := range stale {
		if content, err := os.ReadFile(filepath.Join(f.dir, name)); err == nil && checksum(content) == sum {
			_ = os.Remove(filepath.Join(f.dir, name))
		}
	}
	return nil
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// parts returns the section of every experiment in the manifest: a fresh one, or else the stored one.
func (f *Folder) parts(order []string, fresh map[string]Section) ([]part, error) {
	var parts []part
	for _, name := range order {
		record, ok := f.Record(name)
		if !ok {
			continue
		}
		section, ok := fresh[name]
		if !ok {
			content, err := os.ReadFile(filepath.Join(f.dir, name, sectionFile))
			if errors.Is(err, fs.ErrNotExist) { // the user deleted the experiment
				delete(f.manifest.Experiments, name)
				continue
			}
			if err = errors.Join(err, json.Unmarshal(content, &section)); err != nil {
				return nil, fmt.Errorf("%s: %w; run %s again", filepath.Join(f.dir, name, sectionFile), err, name)
			}
		}
		parts = append(parts, part{name, record, section})
	}
	return parts, nil
}

func (f *Folder) writeAll(files map[string][]byte) error {
	var pending []*File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(f.dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		file, err := Create(path)
		if err != nil {
			return err
		}
		defer file.Discard()
		if _, err := file.Write(files[name]); err != nil {
			return err
		}
		pending = append(pending, file)
	}
	for _, file := range pending {
		if err := file.Commit(); err != nil {
			return err
		}
	}
	return nil
}
