package srn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var mixed = Shape{Inputs: 6, Hidden: 19, Softmax: []int{3, 18, 1}, Sigmoid: 5}

func newNetwork(t testing.TB, shape Shape, seed int) *Network {
	t.Helper()
	n, err := New(shape)
	if err != nil {
		t.Fatal(err)
	}
	n.Randomise(rand.New(rand.NewPCG(uint64(seed), 0)), 0.15)
	n.SetInitialContext(0.5)
	return n
}

func totalLoss(n *Network) float64 {
	loss := 0.0
	for head := range len(n.shape.Softmax) + 1 {
		loss += n.Loss(head)
	}
	return loss
}

// A model is a network as a textbook has it, in float64: its arrays, by name.
type model map[string][][]float64

func modelOf(n *Network) model {
	m := model{}
	for _, a := range n.arrays() {
		for _, row := range a.rows {
			m[a.name] = append(m[a.name], widen(row))
		}
	}
	return m
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

func layer(bias []float64, weights [][]float64, x []float64) []float64 {
	sums := slices.Clone(bias)
	for r, row := range weights {
		for i, w := range row {
			sums[i] += w * x[r]
		}
	}
	return sums
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// step returns the outputs and the summed loss of one step of a network shaped like mixed.
func (m model) step(context []float64, inputs, target []int) (outputs []float64, loss float64) {
	hidden := layer(m["hidden_bias"][0], m["recurrent_weights"], context)
	for i := range hidden {
		for _, input := range inputs {
			hidden[i] += m["input_weights"][input][i]
		}
		hidden[i] = sigmoid(hidden[i])
	}
	z := layer(m["output_bias"][0], m["output_weights"], hidden)
	for _, size := range mixed.Softmax {
		slot, sum := z[len(outputs):][:size], 0.0
		for _, x := range slot {
			sum += math.Exp(x)
		}
		for _, x := range slot {
			outputs = append(outputs, math.Exp(x)/sum)
		}
	}
	for unit := len(outputs); unit < len(z); unit++ {
		outputs = append(outputs, sigmoid(z[unit]))
		if !slices.Contains(target, unit) {
			loss -= math.Log(1 - outputs[unit])
		}
	}
	for _, unit := range target {
		loss -= math.Log(outputs[unit])
	}
	return outputs, loss
}

// Each step starts from the state that the last one left, so the check covers a context
// that is never reset, and weights that change beneath it.
func TestLearnFollowsTheGradient(t *testing.T) {
	const rate, nudge = 0.5, 1e-5
	n, target := newNetwork(t, mixed, 1), []int{1, 20, 21, 23, 26}
	n.SetTarget(target...)
	for _, inputs := range [][]int{{2}, {0, 2, 5}, {}, {4}} {
		before, context := modelOf(n), widen(n.Hidden())
		outputs, loss := before.step(context, inputs, target)
		n.Step(inputs...)
		if diff := cmp.Diff(append(outputs, loss), append(widen(n.Outputs()), totalLoss(n)), cmpopts.EquateApprox(1e-5, 0)); diff != "" {
			t.Fatalf("outputs and loss on %v:\n%s", inputs, diff)
		}
		n.Learn(rate)
		after := modelOf(n)
		for name, rows := range before {
			for r, row := range rows {
				for i, w := range row {
					row[i] = w + nudge
					_, up := before.step(context, inputs, target)
					row[i] = w - nudge
					_, down := before.step(context, inputs, target)
					row[i] = w
					if got, want := (w-after[name][r][i])/rate, (up-down)/(2*nudge); math.Abs(got-want) > 2e-6 {
						t.Fatalf("on %v, the gradient of %s[%d][%d] is %g, want %g", inputs, name, r, i, got, want)
					}
				}
			}
		}
	}
}

func TestLearnInputChangesOneInputAlone(t *testing.T) {
	whole, part := newNetwork(t, mixed, 1), newNetwork(t, mixed, 1)
	want := modelOf(part)
	for _, n := range []*Network{whole, part} {
		n.SetTarget(0, 3, 21)
		n.Step(1, 4)
	}
	whole.Learn(0.1)
	part.LearnInput(2, 0.1)
	part.LearnInput(4, 0.1)
	want["input_weights"][4] = widen(whole.InputWeights(4))
	if diff := cmp.Diff(want, modelOf(part)); diff != "" {
		t.Error(diff)
	}
}

func TestOutputsBeforeAStepComeFromTheInitialContext(t *testing.T) {
	n := newNetwork(t, mixed, 1)
	n.SetTarget(0, 3, 21)
	n.Step(1)
	n.Learn(0.1)
	got := slices.Clone(n.Read(nil))
	if want := n.Clone().Outputs(); !slices.Equal(got, want) || n.Hidden()[0] != 0.5 {
		t.Errorf("got %v from %v, want %v", got, n.Hidden(), want)
	}
}

func TestWinnersTakesTheFirstOfEquals(t *testing.T) {
	n, err := New(mixed)
	if err != nil {
		t.Fatal(err)
	}
	biases := n.output.Row(0)
	biases[17], biases[19], biases[24] = 1, 1, 9
	copy(biases, []float32{-3, -1, -1})
	n.Step(0)
	if diff := cmp.Diff([]int{1, 17, 21}, n.Winners(nil)); diff != "" {
		t.Error(diff)
	}
}

func TestLossIsFiniteWhenEveryOutputIsWrong(t *testing.T) {
	n := newNetwork(t, Shape{Inputs: 1, Hidden: 1, Sigmoid: 100}, 1)
	for i := range 100 {
		n.output.Row(0)[i] = 60
	}
	n.Step(0)
	if got, want := n.Loss(0), 100*40*math.Ln2; math.Abs(got-want) > 1e-9 {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestLogAgreesWithMath(t *testing.T) {
	for x := 1e-300; x < 1e300; x *= 1.07 {
		if got, want := Log(x), math.Log(x); math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Fatalf("Log(%g) = %g, want %g", x, got, want)
		}
	}
}

func TestNewRefusesEmptyLayers(t *testing.T) {
	for _, shape := range []Shape{
		{Hidden: 1, Sigmoid: 1},
		{Inputs: 1, Sigmoid: 1},
		{Inputs: 1, Hidden: 1},
		{Inputs: 1, Hidden: 1, Softmax: []int{2, 0}},
		{Inputs: 1, Hidden: 1, Softmax: []int{2}, Sigmoid: -1},
	} {
		if _, err := New(shape); err == nil {
			t.Errorf("New accepted %+v", shape)
		}
	}
}

func TestDivergenceNamesTheLearningRate(t *testing.T) {
	for rate, want := range map[float64]string{0.02: "", 0.2: "", 50: "learning rate of 50", 1e38: "learning rate of 1e+38"} {
		n := newNetwork(t, thesisShape(25), 1)
		Train(Epoch{Network: n, Examples: clauses(rand.New(rand.NewPCG(1, 1)), 500), Rate: float32(rate)})
		if err := n.CheckDivergence(rate); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("at rate %g, got %v", rate, err)
		}
	}
}
