package srn

import (
	"slices"

	"github.com/wug/wug/stages/srn/internal/kernel"
)

// longestScript is the most words that a script is written for. It bounds their memory.
const longestScript = 40

// scripts does a whole sentence in one program: the same passes as Step and Learn make, for
// a network that has just learnt, and whose initial context is driven.
type scripts struct {
	byLength    []script
	feeds       []*feed      // one for each place in the sentence
	changeInput []kernel.Ops // likewise
	readOut     kernel.Ops   // updateAndReadOut and normalise in one

	// A guess has a hidden layer of its own, so that the first word can be under way beside it.
	guesser    state
	guessFeeds []*feed
	guessOut   kernel.Ops // sets the target
}

// A script is for the sentences of one length.
type script struct {
	labelled   kernel.Program // learns from one, towards the target that is set
	unlabelled kernel.Program // is guessing and then guessed
	guessing   kernel.Program // makes a guess at one, and finds the outputs for the first word of any
	guessed    kernel.Program // goes on from there as labelled does
}

// script returns the script for sentences of a length from 1 to longestScript.
func (n *Network) script(length int) *script {
	for len(n.scripts.byLength) < length {
		n.writeScript()
	}
	return &n.scripts.byLength[length-1]
}

// writeScript provides for sentences of one more word.
func (n *Network) writeScript() {
	s, set := &n.scripts, n.kernels
	if len(s.byLength) == 0 {
		s.guesser = newState(n.shape.Hidden)
		guess := kernel.Floats(len(n.outputs))
		s.guessOut = append(set.Project(n.output, guess, s.guesser.biased), set.Label(&n.heads, n.err.Target, guess)...)
		s.readOut = set.ThenNormalise(n.passes.updateAndReadOut.ops, &n.heads, n.err.Output, n.netInputs)
	}
	n.addPlace()

	begin, rest, guessing := slices.Concat(s.feeds[0].step.ops, s.readOut), n.learningOps(), n.guessingOps()
	s.byLength = append(s.byLength, script{
		labelled:   kernel.NewProgram(begin, rest),
		unlabelled: kernel.NewProgram(guessing, rest),
		guessing:   kernel.NewProgram(guessing),
		guessed:    kernel.NewProgram(rest),
	})
}

// addPlace adds the feeds for one more word. After the first, a feed's step begins with the
// pass that finds its drive.
func (n *Network) addPlace() {
	s, set, f, guess := &n.scripts, n.kernels, &feed{}, &feed{}
	g := &s.guesser
	if place := len(s.feeds); place == 0 {
		f = n.newFeed(&n.initial)
		guess.step = newPass(set.Activate(g.units, g.units, &n.initial.drive, &guess.row))
	} else {
		change := n.passes.change[originAt(place-1)][fromHidden].ops
		f.step = newPass(set.ThenActivate(change, n.hidden.units, n.previous.units, &n.hidden.drive, &f.row))
		guess.step = newPass(set.ThenActivate(set.Project(n.recurrent, g.drive, g.biased), g.units, g.units, &g.drive, &guess.row))
	}
	s.feeds, s.guessFeeds = append(s.feeds, f), append(s.guessFeeds, guess)
	s.changeInput = append(s.changeInput, set.Add(&f.row, &n.hiddenDelta, len(n.hiddenDelta)))
}

// originAt returns what the step at a place in a sentence starts from.
func originAt(place int) origin { return min(origin(place), fromHidden) }

// learningOps begins where the first word needs the target.
func (n *Network) learningOps() kernel.Ops {
	var ops kernel.Ops
	s := &n.scripts
	for place, f := range s.feeds {
		if place > 0 {
			ops = slices.Concat(ops, f.step.ops, s.readOut)
		}
		ops = slices.Concat(ops, n.passes.backward.ops, s.changeInput[place])
	}
	return append(ops, n.passes.change[originAt(len(s.feeds)-1)][fromInitial].ops...)
}

// guessingOps labels a sentence. Each step waits for the one before, so the kernels that
// read out the first word are placed between them, where the CPU would be idle.
func (n *Network) guessingOps() kernel.Ops {
	s := &n.scripts
	ops := slices.Clone(s.feeds[0].step.ops)
	waiting := slices.Concat(n.passes.updateAndReadOut.ops, n.passes.normalise.ops)
	for place, f := range s.guessFeeds {
		ops = append(ops, f.step.ops...)
		if place > 0 && len(waiting) > 0 {
			ops, waiting = append(ops, waiting[0]), waiting[1:]
		}
	}
	return slices.Concat(ops, waiting, s.guessOut)
}

// load points feeds at the input weights of a sentence's words.
func (n *Network) load(feeds []*feed, sentence []int) {
	for place, word := range sentence {
		feeds[place].row = n.input.Row(word)
	}
}
