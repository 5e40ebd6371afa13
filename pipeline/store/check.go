package store

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/results"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// Cost is what a fault means for the user.
type Cost string

// The costs.
const (
	// Repaired says that the store has it again, from the results or from another copy.
	Repaired Cost = "repaired"
	// Recompute says that a task runs again if its result is wanted and not in place.
	Recompute Cost = "recompute"
	// Log says that only what a task printed is lost.
	Log Cost = "log"
	// Nothing says that no record names the object.
	Nothing Cost = "nothing"
	// Doubt says that a pin is lost, so GC cannot tell what is needed and keeps everything.
	Doubt Cost = "doubt"
)

// Fault is a file of the store that was damaged or missing.
type Fault struct {
	// Kind is object, record or pin.
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Missing bool   `json:"missing"`
	Cost    Cost   `json:"cost"`
	// Of is the result file, task or user that it belongs to, where that is known.
	Of string `json:"of,omitempty"`
}

// CheckReport is what Check found. Its usage is that of the sound files.
type CheckReport struct {
	Store string `json:"store"`
	Usage
	Faults []*Fault `json:"faults"`
}

type checker struct {
	*CheckReport
	session *artifacts.Session
	records []*artifacts.Record
	// The faults, by name.
	lostObjects map[artifacts.Digest]*Fault
	lostRecords map[artifacts.Key]*Fault
}

// Check reads all that the store has. It sets damage aside and repairs what it
// can, so that a second check finds only lost pins. Runs may go on beside it.
// If only a repair fails, there is a report as well as an error.
func (k *Keeper) Check(ctx context.Context) (report *CheckReport, err error) {
	report = &CheckReport{Store: k.store.Dir(), Faults: []*Fault{}}
	if !k.store.Exists() {
		return report, nil
	}
	session, err := k.store.Begin(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	c := &checker{report, session, nil, map[artifacts.Digest]*Fault{}, map[artifacts.Key]*Fault{}}
	// Records are read first: a live run stores them after their objects.
	if err := c.readRecords(ctx); err != nil {
		return nil, err
	}
	if err := c.readObjects(ctx); err != nil {
		return nil, err
	}
	census, err := k.takeCensus()
	if err != nil {
		return nil, err
	}
	for _, user := range census.users {
		if len(c.Faults) > 0 && !user.Absent && !user.Bundle {
			err = errors.Join(err, c.repairFrom(ctx, results.Read(filepath.Join(user.Path, layout.ResultsName))))
		}
	}
	return report, errors.Join(err, c.settleRecords(), c.checkPins(census))
}

func (c *checker) found(fault Fault) *Fault {
	c.Faults = append(c.Faults, &fault)
	return &fault
}

func (c *checker) readRecords(ctx context.Context) error {
	items, records, err := readRecords(ctx, c.session.Store, c.session.Record)
	if err != nil {
		return err
	}
	for i, item := range items {
		if records[i] == nil {
			c.lostRecords[artifacts.Key(item.Name)] = c.found(Fault{Kind: "record", Name: item.Name.String(), Cost: Recompute})
		} else {
			c.records = append(c.records, records[i])
			c.addRecord(item)
		}
	}
	return nil
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

func (c *checker) readObjects(ctx context.Context) error {
	items, err := c.session.Objects(ctx)
	if err != nil {
		return err
	}
	plain, failures := make([]counter, len(items)), make([]error, len(items))
	if err := parallel.For(ctx, len(items), func(i int) error {
		failures[i] = c.session.Get(ctx, items[i].Name, &plain[i])
		return unlessLost(failures[i])
	}); err != nil {
		return err
	}
	listed := make(map[artifacts.Digest]bool, len(items))
	for i, item := range items {
		if listed[item.Name] = true; failures[i] == nil {
			c.addObject(item, int64(plain[i]))
		} else {
			c.lostObjects[item.Name] = c.found(Fault{Kind: "object", Name: item.Name.String(), Cost: Nothing})
		}
	}
	for _, record := range c.records {
		for _, d := range record.Objects() {
			if !listed[d] && c.lostObjects[d] == nil {
				c.lostObjects[d] = c.found(Fault{Kind: "object", Name: d.String(), Missing: true, Cost: Nothing})
			}
		}
	}
	return nil
}

// repairFrom stores again what is lost and stands unedited in a results folder.
func (c *checker) repairFrom(ctx context.Context, folder *results.Folder) (err error) {
	logs := map[artifacts.Key]*Fault{}
	for _, record := range c.records {
		if fault := c.lostObjects[record.Log]; fault != nil {
			logs[record.Key] = fault
		}
	}
	for id, entry := range folder.Manifest {
		if fault := logs[entry.Key]; fault != nil {
			fault.Of = filepath.Join(folder.Dir, id)
		}
		for _, s := range entry.Reads {
			if fault := c.lostObjects[s.Digest()]; fault != nil && fault.Cost != Repaired {
				fault.Cost, fault.Of, err = Repaired, filepath.Join(folder.Dir, id), errors.Join(err, entry.Reads.Put(ctx, c.session))
			}
		}
		for _, output := range entry.Outputs {
			if fault := c.lostObjects[output.Digest]; fault != nil && fault.Cost != Repaired {
				fault.Of = folder.Path(id, output.Path)
				if found, unread := stamps.Read(ctx, fault.Of); unread == nil && found.Digest == output.Digest {
					_, failure := c.session.PutFile(ctx, fault.Of)
					fault.Cost, err = Repaired, errors.Join(err, failure)
				}
			}
		}
		if fault := c.lostRecords[entry.Key]; fault != nil && fault.Cost != Repaired {
			fault.Of = filepath.Join(folder.Dir, id)
			if c.session.HasAll(entry.Outputs) {
				failure := entry.Store(ctx, c.session)
				fault.Cost, err = Repaired, errors.Join(err, failure)
			}
		}
	}
	return err
}

// settleRecords leaves no record that names a lost object, and says what each loss costs.
func (c *checker) settleRecords() (err error) {
	for _, record := range c.records {
		if fault := c.lostObjects[record.Log]; fault != nil && fault.Cost != Repaired {
			if fault.Cost == Nothing {
				fault.Cost = Log
			}
			record.Log = artifacts.Digest{}
			err = errors.Join(err, c.session.PutRecord(record))
		}
		for _, d := range record.Reads {
			if fault := c.lostObjects[d]; fault != nil && fault.Cost != Repaired {
				fault.Cost = Recompute
				c.session.Withdraw(record.Key)
			}
		}
		for _, output := range record.Outputs {
			if fault := c.lostObjects[output.Digest]; fault != nil && fault.Cost != Repaired {
				if fault.Cost = Recompute; fault.Of == "" {
					fault.Of = output.Path
				}
				c.session.Withdraw(record.Key)
			}
		}
	}
	return err
}

// checkPins writes only the pins that are damaged, since a run may be writing the others.
func (c *checker) checkPins(census *census) (err error) {
	for _, user := range census.users {
		if c.session.PinIsDamaged(user.id()) {
			c.found(Fault{Kind: "pin", Name: user.id(), Cost: Repaired, Of: user.Path})
			err = errors.Join(err, c.session.PutPin(user.pin))
		}
	}
	for _, id := range census.unknown {
		if c.session.PinIsDamaged(id) {
			c.found(Fault{Kind: "pin", Name: id, Cost: Doubt})
		}
	}
	return err
}
