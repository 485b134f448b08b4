package present

import (
	"fmt"
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/sizing"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/version"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

type sized struct {
	VNodes         *int          `json:"vnodes"`
	TotalPoints    *float64      `json:"total_points"`
	Probability    float64       `json:"probability"`
	Met            bool          `json:"met"`
	Cause          string        `json:"cause,omitempty"`
	Target         sizing.Target `json:"target"`
	Method         sizing.Method `json:"method"`
	Setting        string        `json:"setting,omitempty"`
	Value          int           `json:"value,omitempty"`
	ValueLow       int           `json:"value_low,omitempty"`
	ValueHigh      int           `json:"value_high,omitempty"`
	Low            *float64      `json:"probability_low"`
	High           *float64      `json:"probability_high"`
	Clusters       int           `json:"clusters,omitempty"`
	Strategy       string        `json:"strategy,omitempty"`
	Bytes          *float64      `json:"bytes"`
	BuildNanos     *float64      `json:"build_ns"`
	BaselineRate   float64       `json:"baseline_probability"`
	BaselineMedian float64       `json:"baseline_median"`
	Own            *spread       `json:"these_names,omitempty"`
	Alternatives   []string      `json:"alternatives,omitempty"`
	Sentence       string        `json:"sentence"`
	Notes          []string      `json:"notes"`
}

// Size prints a count and its costs, or why there is none. The command is the one that gave it.
func (o Output) Size(req sizing.Request, s sizing.Answer, command string) error {
	o = o.with(s.Notes...)
	value := sized{
		Probability: s.Probability.Value, Met: s.Cause == "", Cause: s.Cause, Target: req.Target, Method: s.Method, Setting: s.Setting,
		Low: optional(s.Probability.Low), High: optional(s.Probability.High), Clusters: s.Clusters, Bytes: optional(s.Bytes), BuildNanos: optional(s.BuildNanos),
		BaselineRate: s.Customary.Probability, BaselineMedian: s.Customary.Median, Alternatives: s.Alternatives, Notes: o.Notes,
		Sentence: fmt.Sprintf("%s (ringlab %s: %s).", sizeSentence(req, s), version.Number, command),
	}
	vnodes, points, setting := math.NaN(), math.NaN(), math.NaN()
	if value.Met && s.Points > 0 {
		vnodes, points, value.VNodes, value.TotalPoints = float64(s.VNodes), s.Points, &s.VNodes, &s.Points
	}
	if value.Met && s.Setting != "" {
		setting, value.Value, value.ValueLow, value.ValueHigh = float64(s.Value), s.Value, s.Low, s.High
	}
	if s.Strategy != nil && value.Met {
		value.Strategy = s.Strategy.String()
	}
	if s.Own != nil {
		own := spreadOf(*s.Own)
		value.Own = &own
	}
	a := report.Answer{Heading: s.Cause, Quotable: value.Sentence}
	a.CSV = report.Table{Columns: []string{"vnodes", "total_points", "probability", "setting", "value", "method", "bytes", "build_ns"}}
	a.CSV.Add(report.Number(vnodes, text.Plain), report.Number(points, text.Plain), report.Percent(s.Probability.Value), report.Text(s.Setting),
		report.Number(setting, text.Plain), report.Text(string(s.Method)), report.Number(s.Bytes, text.Bytes), report.Number(s.BuildNanos, text.Nanos))
	if value.Met {
		a.Tables = []report.Table{sizeFacts(req, s)}
	}
	if s.Alternatives != nil {
		a.Paragraphs = []string{"These are even without any vnodes, and so meet the target for less: " + text.List(s.Alternatives, 5) + "."}
	}
	if o.Format == report.CSV && !value.Met {
		o = o.with(s.Cause)
	}
	return write(o, a, value, func() chart.Chart { return sizeChart(req, s) })
}

func sizeFacts(req sizing.Request, s sizing.Answer) report.Table {
	t := report.Table{Columns: []string{"", ""}}
	fact := func(name, format string, args ...any) {
		t.Add(report.Text(name), report.Text(fmt.Sprintf(format, args...)))
	}
	switch {
	case s.Setting == "":
	case s.High == 0 && s.Low > 0:
		fact(s.Setting, "%s (95%% interval from %s; too few clusters to bound it above)", amount(req, s), text.Count(s.Low))
	case s.Low < s.High:
		fact(s.Setting, "%s (95%% interval %s to %s)", amount(req, s), text.Count(s.Low), text.Count(s.High))
	default:
		fact(s.Setting, "%s", amount(req, s))
	}
	if p := s.Probability; math.IsNaN(p.Low) {
		fact("meets target", "%s of clusters, by %s", probability(p.Value), s.Method)
	} else {
		fact("meets target", "%s of %s (95%% interval %s to %s), by %s", probability(p.Value), text.Things(s.Clusters, "cluster"), probability(p.Low), probability(p.High), s.Method)
	}
	cost := fmt.Sprintf("%s, %s to build", text.Bytes(s.Bytes), text.Nanos(s.BuildNanos))
	if s.Points > 0 {
		cost = text.Things(s.Points, "point") + ", " + cost
	}
	if s.CostScaled {
		cost += " (scaled from a smaller ring)"
	}
	fact("cost", "%s", cost)
	baseline := fmt.Sprintf("with %d", sizing.Customary)
	if req.Strategy != nil {
		baseline = "as it stands"
	}
	if now := req.Metric.Format(s.Customary.Median); !s.Customary.Fixed {
		fact(baseline, "%s of clusters meet the target; the typical %s is %s", probability(s.Customary.Probability), req.Metric, now)
	} else if s.Customary.Probability == 1 {
		fact(baseline, "this cluster already meets the target, with a %s of %s", req.Metric, now)
	} else {
		fact(baseline, "this cluster misses the target, with a %s of %s", req.Metric, now)
	}
	if s.Own != nil {
		fact("these names", "%s, exactly, under %s", spreadOf(*s.Own), catalog.Shorten(s.Strategy))
	}
	return t
}

// probability keeps the digits that tell a high probability from certainty.
func probability(p float64) string {
	if p > 0.998 && p < 0.999995 {
		return fmt.Sprintf("%.3f%%", 100*p)
	}
	return text.Percent(p)
}

// amount spells the value of the setting, with the weights that it gives if it acts through them.
func amount(req sizing.Request, s sizing.Answer) string {
	weights := slices.Compact(slices.Sorted(slices.Values(measure.Weights(s.Nodes))))
	if s.Setting == strategies.WeightMultiplier {
		var list []string
		for _, w := range weights {
			list = append(list, text.Plain(w))
		}
		return fmt.Sprintf("%s (weights of %s)", text.Count(s.Value), text.List(list, 6))
	}
	if len(weights) > 1 || weights[0] != 1 {
		if req.Strategy == nil || s.Value == s.VNodes {
			return text.Count(s.Value) + " for a unit of weight"
		}
	}
	return text.Count(s.Value)
}

// subject describes the cluster and the assumptions.
func subject(req sizing.Request) string {
	weights := measure.Weights(req.Nodes)
	words := text.Things(len(weights), "equal node")
	if slices.Min(weights) != slices.Max(weights) {
		words = fmt.Sprintf("%s of weights %s to %s", text.Things(len(weights), "node"), text.Plain(slices.Min(weights)), text.Plain(slices.Max(weights)))
	}
	if req.GrowTo > len(weights) {
		words += " growing to " + text.Count(req.GrowTo)
	}
	if req.Copies > 1 {
		words += fmt.Sprintf(" with %d copies of each key", req.Copies)
	}
	if req.Strategy != nil {
		return words + " under " + catalog.Shorten(req.Strategy) + ", given evenly hashed keys"
	}
	return words + " on a ring, given a good hash and evenly hashed keys"
}

func sizeSentence(req sizing.Request, s sizing.Answer) string {
	goal := fmt.Sprintf("%s in %s of clusters", req.Target, text.RoundPercent(req.Confidence))
	switch {
	case s.Cause != "":
		return fmt.Sprintf("For %s, no setting was found that keeps %s", subject(req), goal)
	case s.Setting == "":
		return fmt.Sprintf("For %s, there is no count to set, and %s holds as it is", subject(req), goal)
	}
	return fmt.Sprintf("For %s, setting %s to %s keeps %s", subject(req), s.Setting, amount(req, s), goal)
}

func sizeChart(req sizing.Request, s sizing.Answer) chart.Chart {
	c := chart.Chart{Title: "How many clusters keep " + req.String() + "?", Subtitle: sizeSentence(req, s) + "."}
	share := chart.Axis{Label: "clusters that meet the target", Format: text.RoundPercent, Cover: []float64{0, 1}}
	var steps []sizing.Step
	if s.Curve != nil {
		steps = s.Curve()
	}
	if steps == nil {
		c.Panels = []chart.Panel{chart.Dots{
			Rows: []string{"at best"}, X: share, Series: []chart.Series{{Look: 1, Points: []chart.Point{{Estimate: s.Probability}}}},
			Rules: []chart.Rule{{Name: "confidence asked for", Look: chart.Reference, Value: req.Confidence}},
		}}
		return c
	}
	curve := chart.Series{Name: "by " + string(s.Method), Look: 1}
	for _, step := range steps {
		curve.Points = append(curve.Points, chart.Point{X: float64(step.Value), Estimate: step.Probability})
	}
	series := []chart.Series{curve, {Name: "confidence asked for", Look: chart.Reference, Points: []chart.Point{
		chart.At(curve.Points[0].X, req.Confidence), chart.At(curve.Points[len(steps)-1].X, req.Confidence),
	}}}
	if s.Cause == "" {
		series = append(series, chart.Series{Name: "the answer, " + text.Count(s.Value), Look: 0, Points: []chart.Point{chart.At(float64(s.Value), s.Probability.Value)}})
	}
	if s.Method != sizing.Theory {
		c.Caption = "The band is the 95% interval. A setting that plainly fails is tried on few clusters."
	}
	c.Panels = []chart.Panel{chart.Lines{X: chart.Axis{Label: s.Setting, Log: true}, Y: share, Series: series}}
	return c
}
