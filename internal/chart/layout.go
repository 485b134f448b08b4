package chart

import (
	"image/color"
	"slices"
	"strings"

	xfont "golang.org/x/image/font"
	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ringlab-suite/ringlab/internal/text"
)

// A page stacks blocks from the top. It is laid out first, to learn its height, and drawn afterwards.
type page struct {
	steps []func(canvas)
}

// add schedules a drawing on the rectangle whose top left corner is at (x, top), measured from the page's.
func (p *page) add(x, top, width, height length, drawing func(canvas)) {
	p.steps = append(p.steps, func(c canvas) {
		corner := vg.Point{X: x, Y: c.Max.Y - top - height}
		drawing(canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: width, Y: height})}})
	})
}

func (p *page) draw(c canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	for _, step := range p.steps {
		step(c)
	}
}

// write wraps text to a width, and returns the depth below it.
func (p *page) write(s string, sty plottext.Style, x, top, width length) length {
	var lines []string
	for _, word := range strings.Fields(text.Printable(s)) {
		word = text.Clip(word, int(width/sty.Font.Size*1.7))
		if last := len(lines) - 1; last >= 0 && sty.Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for _, line := range lines {
		p.add(x, top, width, 0, func(c canvas) { c.FillText(sty, c.Min, line) })
		top += sty.Font.Size * 1.3
	}
	return top
}

// key lays out a legend above the data, and returns the depth below it.
func (p *page) key(entries []Series, withLines bool, x, top, width length) length {
	const swatch = 26
	used := length(0)
	for _, s := range entries {
		name := text.Clip(s.Name, int(width/7))
		need := swatch + plain().Width(name)
		if used > 0 && used+need > width {
			used, top = 0, top+lineHeight
		}
		p.add(x+used, top, need, lineHeight, func(c canvas) {
			middle := vg.Point{X: c.Min.X + 11, Y: c.Center().Y}
			switch {
			case s.Look < 0 && !withLines && s.Points != nil:
				c.StrokeLine2(draw.LineStyle{Color: s.Look.color(), Width: 2}, middle.X, middle.Y-6, middle.X, middle.Y+6)
			case s.Look < 0 || withLines:
				c.StrokeLine2(s.Look.line(), middle.X-11, middle.Y, middle.X+11, middle.Y)
			}
			s.Look.mark(c, middle)
			c.FillText(aligned(plain(), draw.XLeft, draw.YCenter), vg.Point{X: c.Min.X + swatch, Y: middle.Y + 1}, name)
		})
		used += need + 12
	}
	if len(entries) == 0 {
		return top
	}
	return top + lineHeight + 4
}

// sharedLegend returns one legend for all the panels, unless it would be too long to match with any of them.
func (ch Chart) sharedLegend() ([]Series, bool) {
	var all []Series
	longest := 0
	for _, panel := range ch.Panels {
		longest = max(longest, len(panel.legend()))
		for _, s := range panel.legend() {
			if !slices.ContainsFunc(all, func(known Series) bool { return known.Name == s.Name }) {
				all = append(all, s)
			}
		}
	}
	return all, len(all) == longest && (len(ch.Panels[0].legend()) > 0 || ch.Columns != 1)
}

func hasLines(panel Panel) bool {
	_, dots := panel.(Dots)
	return !dots
}

// layOut returns the chart's page and its height.
func (ch Chart) layOut() (*page, length) {
	const width = chartWidth - 2*margin
	p := &page{}
	top := p.write(ch.Title, style(18, xfont.WeightBold, ink), margin, margin, width)
	top = p.write(ch.Subtitle, style(13, xfont.WeightNormal, grey), margin, top+2, width) + 8
	legend, shared := ch.sharedLegend()
	if shared {
		top = p.key(legend, hasLines(ch.Panels[0]), margin, top, width) + 2
	}
	columns := len(ch.Panels)
	if ch.Columns > 0 {
		columns = min(columns, ch.Columns)
	}
	for row := range slices.Chunk(ch.Panels, columns) {
		top = p.row(row, columns, !shared, top) + 12
	}
	return p, p.write(ch.Caption, style(12, xfont.WeightNormal, grey), margin, top-2, width) + margin - 4
}

func (p *page) row(panels []Panel, columns int, ownLegends bool, top length) length {
	left := length(margin)
	first, labelled := panels[0].(Dots)
	if labelled {
		left += first.gutter()
	}
	width := (chartWidth - margin - left - gap*length(columns-1)) / length(columns)
	x := func(i int) length { return left + length(i)*(width+gap) }
	body, height := top, length(0)
	for i, panel := range panels {
		below := p.write(panel.heading(), style(13, xfont.WeightBold, ink), x(i), top, width) + 2
		if ownLegends {
			below = p.key(panel.legend(), hasLines(panel), x(i), below, width)
		}
		body, height = max(body, below), max(height, panel.height())
	}
	for i, panel := range panels {
		drawing := panel.draw
		if i == 0 && labelled {
			drawing = func(c canvas) { first.drawRows(c, true) }
		}
		p.add(x(i), body, width, height, drawing)
	}
	return body + height
}
