package tourigny

import (
	"strconv"

	"github.com/wug/wug/stages/srn"
	"github.com/wug/wug/stages/tourigny/internal/score"
	"github.com/wug/wug/stages/tourigny/language"
)

// curve is the mean accuracy on each set, epoch by epoch (Figures 4.1 to 4.4).
type curve struct {
	sets   []language.Set // those with sentences
	sizes  []int
	scorer *score.Scorer // of their sentences, set after set
	rows   [][]string
	// The accuracy on labelled sentences: the latest, the highest, and the epoch of that.
	latest, peak float64
	peakEpoch    int
}

func newCurve(lang *language.Language, sentences []language.Sentence) *curve {
	c := &curve{rows: [][]string{{"epoch", "set", "accuracy"}}}
	var scored []language.Sentence
	for _, set := range []language.Set{language.Labelled, language.UnlabelledTrained, language.TestTrained, language.TestSelftrained} {
		if members := language.Select(sentences, set); len(members) > 0 {
			c.sets, c.sizes, scored = append(c.sets, set), append(c.sizes, len(members)), append(scored, members...)
		}
	}
	c.scorer = score.New(lang, scored)
	return c
}

func (c *curve) add(epoch int, net *srn.Network) {
	scores := c.scorer.Score(net)
	for i, size := range c.sizes {
		var sum float64
		for _, s := range scores[:size] {
			sum += s
		}
		scores = scores[size:]
		if c.sets[i] == language.Labelled {
			if c.latest = sum / float64(size); c.latest > c.peak {
				c.peak, c.peakEpoch = c.latest, epoch
			}
		}
		c.rows = append(c.rows, []string{strconv.Itoa(epoch), string(c.sets[i]), score.Format(sum / float64(size))})
	}
}

// collapsed reports whether the network has lost nearly all that it had learnt.
func (c *curve) collapsed() bool { return c.peak > 0.01 && c.latest < c.peak/10 }
