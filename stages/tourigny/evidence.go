package tourigny

import (
	"math/rand/v2"
	"slices"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/random"
	"github.com/wug/wug/stages/srn"
	"github.com/wug/wug/stages/tourigny/internal/files"
	"github.com/wug/wug/stages/tourigny/language"
)

// The schedule of the methods that pool evidence. It was designed on seeds from
// 1001 up, and depends in nothing on how many epochs are to follow.
const (
	warmUp      = 100 // epochs on labelled sentences alone
	reviewEvery = 25  // epochs between choices of proxies
	fullRateAt  = 30  // the epoch up to which the learning rate rises: a high one at first can saturate the hidden layer
	halfRateAt  = 200 // the epoch at which the learning rate has halved
	lastWord    = 3   // how much more the loss counts after a sentence's last word
	gapEvery    = 3   // the cloze method sees one labelled sentence in so many with a gap
	mostRepeats = 50  // of a rare word's sentences, in an epoch
)

// pooler trains a network by pooling a new word's evidence over all its sentences
// before it trusts a guess. Each new word gets a proxy, the known word that fits
// its sentences best. It then learns, in its own input weights alone, to mean
// what the network reads with the proxy in its place.
//
// It is given no true meaning but the labelled ones, and no class of a new word.
type pooler struct {
	trainParams
	*knownWords
	net      *srn.Network
	unfolder *srn.Unfolder
	judge    judge

	// examples begins with the labelled ones. Each other has its new word as Only.
	examples []srn.Example
	labelled int
	// newWords groups the other examples by their new word. Without pooling, each is alone.
	newWords []*wordEvidence
	// order and later list the examples of an epoch, with repeats: later joins it after the warm-up.
	order, later   []int
	shuffles, gaps *rand.Rand
	gapped         []int
}

func newPooler(p trainParams, lang *language.Language, net *srn.Network, examples []srn.Example, labelled int) (*pooler, error) {
	o := &pooler{
		trainParams: p, net: net, unfolder: net.Unfold(p.has("through_time")),
		examples: slices.Clone(examples[:labelled]), labelled: labelled,
		shuffles: random.Stream(p.Seed, "order"), gaps: random.Stream(p.Seed, "gaps"),
	}
	for _, e := range o.examples {
		if knownVerb(lang, e) < 0 {
			return nil, problem.Errorf("the labelled sentence %q has no trained verb", lang.Text(e.Words)).
				Hintf("%s must come from the same grammar as the language", files.Sentences)
		}
	}
	o.order = o.balanced(0, func(e srn.Example) int { return knownVerb(lang, e) })
	shown := make([]srn.Example, len(o.order))
	for i, e := range o.order {
		shown[i] = o.examples[e]
	}
	o.knownWords = newKnownWords(lang, shown)
	if o.judge = o.bySubstitution; p.Method == "cloze" {
		o.judge = o.byCloze
	}

	o.addNewWords(lang, examples[labelled:])
	o.later = o.balanced(labelled, func(e srn.Example) int { return e.Only })
	return o, nil
}

// knownVerb returns a sentence's trained verb, or -1.
func knownVerb(lang *language.Language, e srn.Example) int {
	for _, word := range e.Words {
		if w := lang.Words[word]; w.Category == language.Verb && w.Exposure == language.Trained {
			return word
		}
	}
	return -1
}

// addNewWords adds the unlabelled sentences that have a new word, and groups them.
func (o *pooler) addNewWords(lang *language.Language, unlabelled []srn.Example) {
	// The groups point into examples, which must not move. Each sentence is added at most once.
	o.examples = slices.Grow(o.examples, len(unlabelled))
	size := 1
	if o.has("pooling") {
		size += len(unlabelled)
	}
	for word, entry := range lang.Words {
		if entry.Exposure != language.Selftrained {
			continue
		}
		clear(o.net.InputWeights(word))
		first := len(o.examples)
		for _, e := range unlabelled {
			if w, ok := lang.NewWord(language.Sentence{Words: e.Words}); ok && w == word {
				o.examples = append(o.examples, srn.Example{Words: e.Words, Only: word, Restricted: o.has("restriction")})
			}
		}
		for sentences := range slices.Chunk(o.examples[first:], size) {
			o.newWords = append(o.newWords, &wordEvidence{sentences: sentences})
		}
	}
}

// balanced lists the examples from first on, repeated so that each word that
// wordOf gives comes about as often as the commonest.
func (o *pooler) balanced(first int, wordOf func(srn.Example) int) (order []int) {
	counts, most := map[int]int{}, 0
	for _, e := range o.examples[first:] {
		counts[wordOf(e)]++
		most = max(most, counts[wordOf(e)])
	}
	for i, e := range o.examples[first:] {
		repeats, n := 1, counts[wordOf(e)]
		if o.has("balance") {
			repeats = min((most+n/2)/n, mostRepeats)
		}
		order = append(order, slices.Repeat([]int{first + i}, repeats)...)
	}
	return order
}

// start is the epoch of the first review.
func (o *pooler) start() int { return max(warmUp+1, o.SelftrainFrom) }

func (o *pooler) train(epoch int) {
	start := o.start()
	if epoch == start {
		o.order = append(o.order, o.later...)
	}
	if epoch >= start && (epoch-start)%reviewEvery == 0 {
		o.review()
	}
	rate, lastRate := o.rates(epoch)
	random.Shuffle(o.shuffles, o.order)
	for _, i := range o.order {
		e := o.examples[i]
		if i < o.labelled && o.Method == "cloze" && o.gaps.IntN(gapEvery) == 0 {
			e = o.withGap(e)
		}
		if e.Target != nil {
			o.unfolder.Learn(e, rate, lastRate)
		}
	}
}

// rates returns the learning rates for a sentence's last word and for the
// others. Their mean rises almost to learning_rate, and then falls.
func (o *pooler) rates(epoch int) (rate, lastRate float32) {
	mean := o.LearningRate
	if o.has("schedule") {
		mean *= float64(min(epoch, fullRateAt)) / fullRateAt / (1 + float64(epoch*epoch)/(halfRateAt*halfRateAt))
	}
	if !o.has("last_word") {
		return float32(mean), float32(mean)
	}
	return float32(mean * 2 / (1 + lastWord)), float32(mean * 2 * lastWord / (1 + lastWord))
}

// withGap blanks one content word, which teaches the network to guess it.
func (o *pooler) withGap(e srn.Example) srn.Example {
	o.gapped = append(o.gapped[:0], e.Words...)
	for {
		if i := o.gaps.IntN(len(e.Words)); o.isContent(e.Words[i]) {
			o.gapped[i] = srn.Blank
			return srn.Example{Words: o.gapped, Target: e.Target}
		}
	}
}

// review chooses each proxy afresh, and labels the sentences by it.
func (o *pooler) review() {
	for _, q := range o.newWords {
		proxy, ok := o.proxy(o.net, o.judge, q)
		if !ok {
			continue
		}
		for i, e := range q.sentences {
			// The proxy cannot stand beside itself: no sentence has a noun twice.
			if q.sentences[i].Target = nil; !slices.Contains(e.Words, proxy) {
				words := slices.Clone(e.Words)
				words[slices.Index(words, e.Only)] = proxy
				o.net.Read(words)
				q.sentences[i].Target = o.net.Winners(nil)
			}
		}
		if o.has("pooling") && o.has("copy") {
			copy(o.net.InputWeights(q.sentences[0].Only), o.net.InputWeights(proxy))
		}
	}
}
