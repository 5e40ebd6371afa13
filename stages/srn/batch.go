package srn

import (
	"slices"

	"github.com/wug/wug/stages/srn/internal/kernel"
)

// A Batch is a fixed set of sentences, arranged to be read many times. Sentences share the
// work on their common beginnings, so one large batch is quicker than several small ones.
// It holds scratch space: any network may use it, but only one goroutine at a time.
type Batch struct {
	levels [][]prefix // by length; level 0 holds the empty prefix alone
	widest int        // the most prefixes of one length that a longer one continues

	network  *Network // the one that the rest is bound to
	drives   [2]kernel.Matrix
	seats    [chunk]seat
	programs []kernel.Program // one for each chunk, level after level
}

// A seat takes one prefix of a chunk through the kernels.
type seat struct {
	state
	heads                        kernel.Heads
	parent, row, outputs         []float32
	activate, findDrive, readOut kernel.Ops
}

// chunk is how many prefixes go through each kernel in a row, so that their latencies overlap.
const chunk = 16

// A prefix is the beginning, or the whole, of at least one sentence.
type prefix struct {
	word      int
	parent    int   // the row of the shorter prefix's drive
	drive     int   // the row of this one's, or -1 if no sentence goes on
	sentences []int // those that end here
}

// NewBatch arranges sentences, each of which has one input a word.
func NewBatch(sentences [][]int) *Batch {
	b := &Batch{levels: [][]prefix{{{drive: -1}}}}
	continued := []int{0}
	places := map[[3]int]int{}
	for i, sentence := range sentences {
		at := &b.levels[0][0]
		for length, word := range sentence {
			if length+1 == len(b.levels) {
				b.levels, continued = append(b.levels, nil), append(continued, 0)
			}
			if at.drive < 0 {
				at.drive = continued[length]
				continued[length]++
			}
			level, key := &b.levels[length+1], [3]int{length, at.drive, word}
			if _, seen := places[key]; !seen {
				places[key] = len(*level)
				*level = append(*level, prefix{word: word, parent: at.drive, drive: -1})
			}
			at = &(*level)[places[key]]
		}
		at.sentences = append(at.sentences, i)
	}
	b.widest = slices.Max(continued)
	for _, level := range b.levels {
		// Like beside like spares the CPU mispredicted branches.
		slices.SortStableFunc(level, func(p, q prefix) int { return len(p.sentences) - len(q.sentences) })
	}
	return b
}

// Read calls visit once for each sentence, in no stated order, with its index and the very
// outputs that n.Read gives for it. They last until visit returns. The network is not changed.
func (b *Batch) Read(n *Network, visit func(sentence int, outputs []float32)) {
	n.applyPending()
	b.bind(n)
	programs := b.programs
	for length, level := range b.levels {
		parents, drives := &b.drives[length%2], &b.drives[1-length%2]
		for prefixes := range slices.Chunk(level, chunk) {
			if length == 0 {
				copy(b.seats[0].units, n.initial.units)
			} else {
				for i := range prefixes {
					p, s := &prefixes[i], &b.seats[i]
					s.parent, s.row = parents.Row(p.parent), n.input.Row(p.word)
				}
			}
			n.run(programs[0])
			programs = programs[1:]
			for i := range prefixes {
				p, s := &prefixes[i], &b.seats[i]
				if p.drive >= 0 {
					copy(drives.Row(p.drive), s.drive)
				}
				for _, sentence := range p.sentences {
					visit(sentence, s.outputs[:len(n.outputs)])
				}
			}
		}
	}
}

// bind prepares the scratch space and the kernels for n.
func (b *Batch) bind(n *Network) {
	if b.network == n {
		return
	}
	b.network = n
	for i := range b.drives {
		b.drives[i] = kernel.NewMatrix(b.widest, n.shape.Hidden)
	}
	for i := range b.seats {
		s, set := &b.seats[i], n.kernels
		s.state, s.outputs = newState(n.shape.Hidden), kernel.Floats(len(n.outputs))
		s.activate = set.Activate(s.units, s.units, &s.parent, &s.row)
		s.findDrive = set.Project(n.recurrent, s.drive, s.biased)
		s.heads = n.heads.Clone()
		s.readOut = set.ThenNormalise(set.Project(n.output, s.outputs, s.biased), &s.heads, s.outputs, s.outputs)
	}
	b.programs = b.programs[:0]
	for length, level := range b.levels {
		for prefixes := range slices.Chunk(level, chunk) {
			b.programs = append(b.programs, b.program(prefixes, length > 0))
		}
	}
}

// program leaves in each prefix's seat its drive and its outputs, where those are needed.
func (b *Batch) program(prefixes []prefix, haveWords bool) kernel.Program {
	var activations, drives, readOuts kernel.Ops
	for i, p := range prefixes {
		if haveWords {
			activations = append(activations, b.seats[i].activate...)
		}
		if p.drive >= 0 {
			drives = append(drives, b.seats[i].findDrive...)
		}
		if len(p.sentences) > 0 {
			readOuts = append(readOuts, b.seats[i].readOut...)
		}
	}
	return kernel.NewProgram(activations, drives, readOuts)
}
