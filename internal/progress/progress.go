// Package progress shows long work: a bar on a terminal, and a few plain lines anywhere else.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/jedib0t/go-pretty/v6/progress"
	"golang.org/x/term"

	"github.com/ringlab-suite/ringlab/internal/text"
)

const (
	patience = 2 * time.Second  // work shorter than this shows nothing
	interval = 20 * time.Second // between plain lines
)

// A Task is a stretch of work. Its methods are safe for concurrent use, and do nothing on a nil Task.
type Task struct {
	w           io.Writer
	name        string
	mu          sync.Mutex
	done, total int64
	due         time.Time
	tracker     *progress.Tracker
	rendered    chan struct{}
}

// Start begins a task of total steps, or of an unknown number if that is 0. With a nil writer it returns nil.
func Start(w io.Writer, name string, total int64) *Task {
	if w == nil {
		return nil
	}
	return &Task{w: w, name: text.Printable(name), total: total, due: time.Now().Add(patience)}
}

// Add counts finished steps.
func (t *Task) Add(steps int64) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done += steps
	switch file, _ := t.w.(*os.File); {
	case t.tracker != nil:
		t.tracker.SetValue(t.done)
	case time.Now().Before(t.due) || t.done == t.total:
	case file != nil && term.IsTerminal(int(file.Fd())):
		t.showBar()
	case t.total > 0:
		t.line(fmt.Sprintf("%d%%", 100*t.done/t.total))
	default:
		t.line(text.Count(float64(t.done)))
	}
}

func (t *Task) line(state string) {
	_, _ = fmt.Fprintf(t.w, "%s: %s\n", t.name, state)
	t.due = time.Now().Add(interval)
}

func (t *Task) showBar() {
	bar := progress.NewWriter()
	bar.SetOutputWriter(t.w)
	bar.SetAutoStop(true)
	bar.SetTrackerLength(24)
	bar.SetTrackerPosition(progress.PositionRight)
	bar.SetUpdateFrequency(200 * time.Millisecond)
	bar.Style().Visibility.Value = t.total == 0
	t.tracker, t.rendered = &progress.Tracker{Message: t.name, Total: t.total}, make(chan struct{})
	bar.AppendTracker(t.tracker)
	t.tracker.SetValue(t.done)
	go func() {
		bar.Render()
		close(t.rendered)
	}()
}

// End finishes the task, once no more steps can be added.
func (t *Task) End() {
	if t != nil && t.tracker != nil {
		t.tracker.MarkAsDone()
		<-t.rendered
	}
}
