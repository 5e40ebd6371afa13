package srn

import "github.com/wug/wug/stages/srn/internal/kernel"

// BatchSize is how many networks Train is quickest with at once.
const BatchSize = 2

// cachedWeights is how many weights stay in a first-level cache beside all else. Networks
// that have more between them slow each other down.
const cachedWeights = 6000

// An Example is a sentence to learn from: the context is reset, and the network then
// steps and learns once for each word, towards the same target.
type Example struct {
	// Words holds the one input that is on at each step.
	Words []int
	// Target is as for SetTarget. When it is empty the network labels the sentence itself,
	// just before it learns, with its Winners after the last word.
	Target []int
	// Proxy, if not empty, is read in place of Words to make that label.
	Proxy []int
	// Restricted confines learning to the weights of the input Only.
	Restricted bool
	Only       int
}

// An Epoch is one pass of one network over examples.
type Epoch struct {
	Network  *Network
	Examples []Example
	// Order lists the examples to take, by index. Nil means all, as they stand.
	Order []int
	Rate  float32
}

// Train takes each network through its epoch; no two epochs may share a network.
// Small networks take turns, so that the CPU works on one while it waits for another, and
// each ends with exactly the weights that it would have reached alone.
func Train(epochs ...Epoch) {
	for len(epochs) > 0 {
		a := &trainer{Epoch: epochs[0]}
		epochs = epochs[1:]
		if len(epochs) > 0 && a.gainsBeside(epochs[0].Network) {
			b := &trainer{Epoch: epochs[0]}
			epochs = epochs[1:]
			takeTurns(a, b)
			takeTurns(b, b)
		}
		takeTurns(a, a)
	}
}

// gainsBeside reports whether the epoch's network gains by taking turns with another.
func (e *Epoch) gainsBeside(other *Network) bool {
	return e.Network.busyWeights()+other.busyWeights() <= cachedWeights && e.Network.kernels.Name == other.kernels.Name
}

// busyWeights returns about how many weights every step touches.
func (n *Network) busyWeights() int { return n.shape.Hidden * (n.shape.Hidden + len(n.outputs)) }

// takeTurns runs two trainers, which may be the same, until either has finished its epoch.
func takeTurns(a, b *trainer) {
	for a.ready() && b.ready() {
		a.Network.kernels.Run(&a.thread, &b.thread)
	}
}

// A trainer works through one epoch of one network.
type trainer struct {
	Epoch
	taken   int // the number of examples begun
	touched int // keeps the loads in warm from being optimised away
	thread  kernel.Thread
	guessed *script // the one to go on with, once the running guess is made
	label   []int
}

// at returns the epoch's example number i, or nil past the end.
func (e *Epoch) at(i int) *Example {
	switch {
	case e.Order == nil && i < len(e.Examples):
		return &e.Examples[i]
	case i < len(e.Order):
		return &e.Examples[e.Order[i]]
	}
	return nil
}

const lookAhead = 16

// warm draws the next few examples into the cache. Shuffled, each is a miss, and misses
// taken together cost little more than one.
func (t *trainer) warm() {
	for i := range lookAhead {
		if e := t.at(t.taken + i); e != nil && len(e.Words) > 0 {
			// Indexing, not branching, on whether it is labelled: the CPU cannot predict that.
			lists := [2][]int{e.Words, e.Target}
			t.touched += e.Words[0] + e.Only + lists[min(len(e.Target), 1)][0]
		}
	}
}

// ready gives the trainer's thread more to do if it is idle, and reports false at the epoch's end.
func (t *trainer) ready() bool { return !t.thread.Idle() || t.resume() }

func (t *trainer) resume() bool {
	if t.guessed != nil {
		t.thread.Start(t.guessed.guessed)
		t.guessed = nil
	}
	for t.thread.Idle() {
		if t.taken%lookAhead == 0 {
			t.warm()
		}
		e := t.at(t.taken)
		if e == nil {
			return false
		}
		t.taken++
		switch n := t.Network; {
		case len(e.Words) == 0:
		case e.Restricted || n.pending != &n.hidden || max(len(e.Words), len(e.Proxy)) > longestScript:
			t.learnByStep(e)
		default:
			t.startScript(e)
		}
	}
	return true
}

func (t *trainer) learnByStep(e *Example) {
	n, target := t.Network, e.Target
	if len(target) == 0 {
		sentence := e.Proxy
		if len(sentence) == 0 {
			sentence = e.Words
		}
		n.Read(sentence)
		t.label = n.Winners(t.label[:0])
		target = t.label
	}
	n.SetTarget(target...)
	n.Reset()
	for _, word := range e.Words {
		n.stepOne(word)
		if e.Restricted {
			n.LearnInput(e.Only, t.Rate)
		} else {
			n.Learn(t.Rate)
		}
	}
}

// startScript sets the thread to do what learnByStep does.
func (t *trainer) startScript(e *Example) {
	n := t.Network
	n.Reset()
	n.driveNext()
	n.err.Rate = t.Rate
	n.next, n.driven[fromHidden], n.readOut = fromHidden, false, true // as the script leaves them

	s := n.script(len(e.Words))
	n.load(n.scripts.feeds, e.Words)
	n.SetTarget(e.Target...)
	switch {
	case len(e.Target) > 0:
		t.thread.Start(s.labelled)
	case len(e.Proxy) == 0:
		n.load(n.scripts.guessFeeds, e.Words)
		t.thread.Start(s.unlabelled)
	default:
		t.thread.Start(n.script(len(e.Proxy)).guessing)
		n.load(n.scripts.guessFeeds, e.Proxy)
		t.guessed = s
	}
}
