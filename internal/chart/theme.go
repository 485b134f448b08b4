package chart

import (
	"image/color"
	"math"
	"sync"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type (
	length = vg.Length
	canvas = draw.Canvas
)

// Lengths are pixels of a chart that is shown 800 wide.
const (
	chartWidth  = 800
	margin      = 16
	gap         = 18
	panelHeight = 230
	lineHeight  = 16
)

var (
	ink  = color.Gray{Y: 0x22}
	grey = color.Gray{Y: 0x70}
	grid = draw.LineStyle{Color: color.Gray{Y: 0xe6}, Width: 0.7}

	// Okabe and Ito's palette, with black for its yellow, which does not show on white.
	palette = []color.NRGBA{
		{0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x72, 0xb2, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x00, 0x9e, 0x73, 0xff},
		{0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x00, 0x00, 0xff},
	}
)

var fonts = sync.OnceValue(func() plottext.Handler {
	var faces font.Collection
	for _, face := range liberation.Collection() {
		if face.Font.Variant == "Sans" && face.Font.Style == xfont.StyleNormal {
			faces = append(faces, face)
		}
	}
	return plottext.Plain{Fonts: font.NewCache(faces)}
})

func style(size length, weight xfont.Weight, c color.Color) plottext.Style {
	return plottext.Style{
		Color: c, Handler: fonts(), YAlign: draw.YTop,
		Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size},
	}
}

func plain() plottext.Style { return style(12, xfont.WeightNormal, ink) }

func aligned(s plottext.Style, x draw.XAlignment, y draw.YAlignment) plottext.Style {
	s.XAlign, s.YAlign = x, y
	return s
}

func (l Look) color() color.NRGBA {
	if l < 0 {
		return color.NRGBA{0x80, 0x80, 0x80, 0xff}
	}
	return palette[int(l)%len(palette)]
}

func (l Look) line() draw.LineStyle {
	switch l {
	case Reference:
		return draw.LineStyle{Color: l.color(), Width: 1.4, Dashes: []length{6, 4}}
	case Noise:
		return draw.LineStyle{Color: l.color(), Width: 1.4, Dashes: []length{2, 3}}
	}
	return draw.LineStyle{Color: l.color(), Width: 1.6}
}

// mark draws the look's marker. Every other one is hollow and larger, so that two series with the same values both
// show.
func (l Look) mark(c canvas, at vg.Point) {
	if l < 0 {
		return
	}
	shapes := []struct {
		corners int
		turn    float64
	}{{4, 0.125}, {16, 0}, {16, 0}, {3, 0.25}, {4, 0}, {3, 0.75}, {4, 0}, {4, 0.125}, {3, 0.25}, {3, 0.75}}
	shape, radius, hollow := shapes[int(l)%len(shapes)], length(3.2), l%2 == 0
	if shape.corners < 16 {
		radius += 0.8
	}
	if hollow {
		radius += 1.4
	}
	var outline vg.Path
	for i := range shape.corners {
		sin, cos := math.Sincos(2 * math.Pi * (shape.turn + float64(i)/float64(shape.corners)))
		if corner := at.Add(vg.Point{X: radius * length(cos), Y: radius * length(sin)}); i == 0 {
			outline.Move(corner)
		} else {
			outline.Line(corner)
		}
	}
	outline.Close()
	if c.SetLineStyle(draw.LineStyle{Color: l.color(), Width: 1.3}); hollow {
		c.Stroke(outline)
	} else {
		c.Fill(outline)
	}
}
