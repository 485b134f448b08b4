package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/text"
)

// A Section is an experiment's part of the report. It is stored with the data, so that redoing one experiment keeps
// the report whole.
type Section struct {
	Question string   `json:"question"`
	Advice   Document `json:"advice,omitempty"` // opens the report
	Lead     Document `json:"lead,omitempty"`   // follows the advice
	Findings []string `json:"findings"`         // the first is the headline
	Body     Document `json:"body"`
	Command  string   `json:"command"`
}

// A Document is blocks of Markdown, made from plain text.
type Document []string

// Paragraph adds text after a lead-in in bold, which may be empty.
func (d *Document) Paragraph(lead, body string) {
	if lead != "" {
		lead = "**" + text.Markdown(lead) + "** "
	}
	*d = append(*d, lead+text.Markdown(body)+"\n")
}

// Table adds a table, unless it is empty.
func (d *Document) Table(t Table) {
	if len(t.Rows) > 0 {
		*d = append(*d, t.markdown(true))
	}
}

// Image adds a picture.
func (d *Document) Image(description, path string) {
	*d = append(*d, "!["+text.Markdown(description)+"]("+path+")\n")
}

// Links adds a line of links to files in a folder.
func (d *Document) Links(lead, folder string, files []string) {
	links := make([]string, len(files))
	for i, file := range files {
		links[i] = "[" + file + "](" + folder + "/" + file + ")"
	}
	*d = append(*d, "**"+lead+"** "+strings.Join(links, ", ")+"\n")
}

func (d *Document) bullets(items []string) {
	if len(items) > 0 {
		*d = append(*d, "- "+strings.Join(items, "\n- ")+"\n")
	}
}

type part struct {
	name    string
	record  Record
	section Section
}

const glossary = "A node's **ratio** is its share of the load over its fair share. **Peak** and **min** are the largest and " +
	"smallest ratio, and **stddev** is the root mean square of ratio − 1. **Moved** is the fraction of the load that changes " +
	"owner, **minimum** what a perfectly even placement must move, and **needless** what moves between nodes that both stay. " +
	"**Vnodes** are points a node, and **copies** are nodes a key. Every interval is at 95% confidence. " +
	"Times hold for the machine that each section names; elsewhere only their ratios carry over.\n"

// compose returns the report: advice and findings first, then each experiment.
func compose(parts []part) string {
	d := Document{"# ringlab results\n"}
	var quick, headlines []string
	for _, p := range parts {
		if p.record.Settings.Quick {
			quick = append(quick, p.name)
		}
		if len(p.section.Findings) > 0 {
			headlines = append(headlines, fmt.Sprintf("[%s](#%[1]s): %s", p.name, text.Markdown(p.section.Findings[0])))
		}
	}
	if quick != nil {
		d.Paragraph("Quick run: do not cite.", "These come from a smaller sweep: "+strings.Join(quick, ", ")+".")
	}
	for _, p := range parts {
		d = append(d, p.section.Advice...)
	}
	for _, p := range parts {
		d = append(d, p.section.Lead...)
	}
	d = append(d, "## Findings\n")
	d.bullets(headlines)
	d = append(d, glossary)
	for _, p := range parts {
		d = append(d, "## "+p.name+"\n", "*"+text.Markdown(p.section.Question)+"*\n")
		findings := slices.Clone(p.section.Findings)
		for i := range findings {
			findings[i] = text.Markdown(findings[i])
		}
		d.bullets(findings)
		d = append(d, p.section.Body...)
		d.Paragraph("", fmt.Sprintf("Seed %d, ringlab %s, %s, %s with %s. To regenerate:",
			p.record.Seed, p.record.Ringlab, p.record.Go, p.record.CPU, text.Things(p.record.Cores, "core")))
		d = append(d, "    "+text.Printable(p.section.Command)+"\n")
	}
	d = append(d, "`ringlab run` writes this report from its data; edits here are lost.\n")
	return strings.Join(d, "\n")
}
