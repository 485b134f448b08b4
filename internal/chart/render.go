package chart

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	xfont "golang.org/x/image/font"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// CheckName refuses a file name whose ending is not that of a format.
func CheckName(name string) error {
	if !slices.Contains([]string{".png", ".svg", ".pdf"}, strings.ToLower(filepath.Ext(name))) {
		return fmt.Errorf("cannot draw %s: the name must end in .png, .svg or .pdf", name)
	}
	return nil
}

// Render returns the chart, which needs at least one panel, in the format that a file name ends in.
func (ch Chart) Render(name string) ([]byte, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	page, height := ch.layOut()
	var c vg.CanvasWriterTo
	switch strings.ToLower(filepath.Ext(name)) {
	case ".png":
		c = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(chartWidth, height), vgimg.UseDPI(108))}
	case ".svg":
		c = vgsvg.New(chartWidth, height)
	default:
		c = pdfCanvas{vgpdf.New(chartWidth, height)}
	}
	page.draw(draw.New(c))
	var b bytes.Buffer
	if _, err := c.WriteTo(&b); err != nil {
		return nil, err
	}
	if _, ok := c.(*vgsvg.Canvas); ok {
		// Few viewers have Liberation Sans. Arial has the same widths.
		return bytes.ReplaceAll(b.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,Helvetica,sans-serif")), nil
	}
	return b.Bytes(), nil
}

// A pdfCanvas works within the limits of vgpdf, whose text is Windows-1252 and whose bold must be a font of its own.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	if face.Font.Weight == xfont.WeightBold {
		face.Font.Weight, face.Font.Variant = xfont.WeightNormal, "SansHeavy"
	}
	s = strings.NewReplacer("≤", "<", "−", "-", "→", ">").Replace(s)
	s, _ = encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(s)
	c.Canvas.FillString(face, at, s)
}
