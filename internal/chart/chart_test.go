package chart

import (
	"bytes"
	"encoding/xml"
	"math"
	"testing"
)

func TestOddDataAndTextRender(t *testing.T) {
	const name = "<script>&\x00\xff用"
	odd := []Series{{Name: name, Points: []Point{At(0, 0), At(1, math.NaN()), At(1, 1e300)}}}
	c := Chart{Title: name, Columns: 1, Panels: []Panel{
		Lines{X: Axis{Log: true}, Y: Axis{Log: true}, Series: odd}, Dots{Rows: []string{name, ""}, Series: odd}, Scatter{Series: odd}, Dots{},
	}}
	for file, magic := range map[string]string{"a.png": "\x89PNG", "a.PDF": "%PDF", "a.svg": "<?xml"} {
		picture, err := c.Render(file)
		if err != nil || !bytes.HasPrefix(picture, []byte(magic)) {
			t.Fatalf("%s: %v", file, err)
		}
		if file == "a.svg" && (bytes.Contains(picture, []byte("<script")) || xml.Unmarshal(picture, new(struct{})) != nil) {
			t.Error("a name became markup")
		}
	}
}
