// Package tourigny is the study of Tourigny (2010), in which a recurrent network
// learns who did what to whom, and then tries to teach itself new words. It has
// the stages up to training. Those that read a trained network are in packages
// below it, so that editing them retrains nothing.
package tourigny

import "github.com/wug/wug/pipeline/stage"

// Stages returns the stages up to training, in the order in which they run.
func Stages() []*stage.Stage {
	return []*stage.Stage{grammarStage(), splitStage(), trainStage()}
}
