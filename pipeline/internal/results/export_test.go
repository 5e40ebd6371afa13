package results

// Abandon leaves a writer as a kill would: its files closed, and no manifest written.
func (w *Writer) Abandon() error { return w.journal.close() }
