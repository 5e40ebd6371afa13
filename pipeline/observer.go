package pipeline

// Observer follows a run. Its methods may be called concurrently.
type Observer interface {
	// Begin is called once the run is sure to start, with the number of its tasks.
	Begin(tasks int)
	// Added is called when that number changes: tasks have become known, or one has dropped out.
	Added(tasks int)
	// Queued is called for a task that waits on a cluster.
	Queued(t *Task)
	Started(t *Task)
	Progress(t *Task, unit string, done, total int)
	Note(t *Task, text string)
	Finished(r *TaskResult)
}

// nobody is the Observer of a run that has none.
type nobody struct{}

func (nobody) Begin(int)                        {}
func (nobody) Added(int)                        {}
func (nobody) Queued(*Task)                     {}
func (nobody) Started(*Task)                    {}
func (nobody) Progress(*Task, string, int, int) {}
func (nobody) Note(*Task, string)               {}
func (nobody) Finished(*TaskResult)             {}
