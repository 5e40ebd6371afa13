package srn

import (
	"slices"

	"github.com/wug/wug/stages/srn/internal/kernel"
)

// Blank stands, in a sentence for an Unfolder, for a step with no input on.
const Blank = -1

// An Unfolder teaches a network whole sentences. Where Train updates after each word, it
// follows the gradient of a sentence's summed loss, through time if asked to.
type Unfolder struct {
	net         *Network
	throughTime bool

	target []float32
	steps  []*unfoldedStep
	// programs are by the length of the sentence.
	programs map[int]*unfolded

	// Scratch space: blank is the row of no input, and carried takes a step's deltas to the one before.
	blank, spare []float32
	carried      []float32
}

// An unfoldedStep is the activity and the error at one word.
type unfoldedStep struct {
	hidden state
	row    []float32 // the word's input weights
	change []float32 // the row that takes the step's deltas
	err    kernel.Error
	delta  []float32 // of the hidden layer
}

// unfolded holds the programs for one length of sentence. Both begin by finding the deltas.
type unfolded struct{ inputsOnly, all kernel.Program }

// Unfold returns an Unfolder for n. Without throughTime, each word's error stops at its own step.
func (n *Network) Unfold(throughTime bool) *Unfolder {
	return &Unfolder{
		net: n, throughTime: throughTime, programs: map[int]*unfolded{},
		target:  kernel.Floats(n.shape.Outputs()),
		blank:   kernel.Floats(n.shape.Hidden),
		spare:   kernel.Floats(max(n.shape.Hidden, n.shape.Outputs())),
		carried: kernel.Floats(kernel.Padded(n.shape.Hidden) * kernel.Lanes),
	}
}

// Learn makes one update for an example, which must have a Target and whose Proxy is
// not used. The last word's loss counts at lastRate, and each other's at rate.
func (u *Unfolder) Learn(e Example, rate, lastRate float32) {
	if len(e.Words) == 0 {
		return
	}
	n, programs := u.net, u.programsFor(len(e.Words))
	n.applyPending()
	clear(u.target)
	for _, unit := range e.Target {
		u.target[unit] = 1
	}
	clear(u.spare)
	for t, word := range e.Words {
		s := u.steps[t]
		s.row, s.change, s.err.Rate = u.blank, u.spare[:len(u.blank)], rate
		if word != Blank {
			if s.row = n.input.Row(word); !e.Restricted || word == e.Only {
				s.change = s.row
			}
		}
	}
	u.steps[len(e.Words)-1].err.Rate = lastRate
	if e.Restricted {
		n.run(programs.inputsOnly)
	} else {
		n.run(programs.all)
	}
	n.driven = [2]bool{}
	n.Reset()
}

func (u *Unfolder) programsFor(length int) *unfolded {
	if p := u.programs[length]; p != nil {
		return p
	}
	n, set := u.net, u.net.kernels
	for len(u.steps) < length {
		u.steps = append(u.steps, u.newStep())
	}
	var forward, backward, inputs, others kernel.Ops
	context := &n.initial
	for t, s := range u.steps[:length] {
		forward = slices.Concat(forward,
			set.Project(n.recurrent, s.hidden.drive, context.biased),
			set.Activate(s.hidden.units, s.hidden.units, &s.hidden.drive, &s.row),
			set.Project(n.output, s.err.Output, s.hidden.biased),
			set.Normalise(&n.heads, s.err.Output, s.err.Output),
			set.Backward(n.output.Below(), &s.err))
		backward = slices.Concat(u.carry(t, length), set.Delta(s.delta, s.err.Partial, s.hidden.units), backward)
		inputs = slices.Concat(inputs, set.Add(&s.change, &s.delta, len(s.delta)))
		others = slices.Concat(others, u.adjust(n.output, s.err.Delta, &s.hidden), u.adjust(n.recurrent, s.delta, context))
		context = &s.hidden
	}
	u.programs[length] = &unfolded{kernel.NewProgram(forward, backward, inputs), kernel.NewProgram(forward, backward, inputs, others)}
	return u.programs[length]
}

func (u *Unfolder) newStep() *unfoldedStep {
	hidden, outputs := u.net.shape.Hidden, u.net.shape.Outputs()
	return &unfoldedStep{
		hidden: newState(hidden),
		delta:  kernel.Floats(hidden),
		err:    kernel.Error{Output: kernel.Floats(outputs), Target: u.target, Delta: kernel.Floats(outputs), Partial: kernel.Floats(len(u.carried))},
	}
}

// carry adds to step t's error what the next step's deltas send back through the recurrent weights.
func (u *Unfolder) carry(t, length int) kernel.Ops {
	if !u.throughTime || t == length-1 {
		return nil
	}
	// Against an output of zeros and at a rate of 1, Backward sends back its target as it is.
	next := &kernel.Error{Output: u.blank, Target: u.steps[t+1].delta, Delta: kernel.Floats(len(u.blank)), Partial: u.carried, Rate: 1}
	set := u.net.kernels
	return slices.Concat(set.Backward(u.net.recurrent.Below(), next), set.Add(&u.steps[t].err.Partial, &u.carried, len(u.carried)))
}

// adjust changes a matrix, and throws away the projection that comes with that.
func (u *Unfolder) adjust(m kernel.Matrix, delta []float32, from *state) kernel.Ops {
	return u.net.kernels.Adjust(m, kernel.Adjustment{Delta: delta, X: from.biased, Dst: u.spare[:len(delta)], Next: from.biased})
}
