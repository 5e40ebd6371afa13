package srn

import (
	"slices"

	"github.com/wug/wug/stages/srn/internal/kernel"
)

// SetTarget names the output units that should be on, until it is called again: one in
// each softmax slot, and any of the sigmoid units.
func (n *Network) SetTarget(units ...int) {
	target := n.err.Target[:len(n.outputs)]
	clear(target)
	for _, unit := range units {
		target[unit] = 1
	}
}

// Winners appends to dst the output unit of each softmax slot that has the largest net
// input, the first of equals.
func (n *Network) Winners(dst []int) []int {
	n.Outputs()
	from := 0
	for _, size := range n.shape.Softmax {
		dst = append(dst, from+kernel.Winner(n.netInputs[from:from+size]))
		from += size
	}
	return dst
}

// Learn moves every weight down the gradient of the summed loss of the latest step.
// Call it, or LearnInput, at most once after each Step.
func (n *Network) Learn(rate float32) {
	n.backward(rate)
	n.run(n.passes.change[n.latest][fromHidden].program)
	n.driven, n.pending = [2]bool{fromHidden: true}, &n.hidden
	n.run(n.pattern(n.active).change)
}

// LearnInput is Learn for the weights of one input alone. Those have no gradient, and
// stay as they are, unless the input was on in the latest step.
func (n *Network) LearnInput(input int, rate float32) {
	if slices.Contains(n.active, input) {
		n.backward(rate)
		n.run(n.pattern([]int{input}).change)
	}
}

// backward finds the deltas of the output and hidden layers.
func (n *Network) backward(rate float32) {
	n.Outputs()
	n.err.Rate = rate
	n.run(n.passes.backward.program)
}
