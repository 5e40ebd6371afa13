package store

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/pins"
)

// Keeper looks after one store.
type Keeper struct {
	store *artifacts.Store
	// dir is the folder that the user named.
	dir string
}

// Open returns the keeper of the store that an experiment in dir would use.
func Open(dir string) (*Keeper, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, problem.Errorf("%s is not a folder", dir).Hintf("name the folder of an experiment")
	}
	abs, err := resolve(dir)
	if err != nil {
		return nil, err
	}
	store, err := artifacts.Locate(abs)
	return &Keeper{store, abs}, err
}

// resolve returns the absolute path, through the links of as much of it as exists.
func resolve(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return realpath.Future(abs), nil
}

// User is an experiment or a bundle for which the store keeps results.
type User struct {
	Path   string `json:"path"`
	Bundle bool   `json:"bundle"`
	// Absent says that it was moved or deleted, or that its disk is not mounted.
	Absent bool `json:"absent"`

	pin *artifacts.Pin
}

func (u *User) id() string { return artifacts.PinID(u.Path, u.pin.Identity) }

// census is who uses a store.
type census struct {
	users []*User
	// unknown are the pins that cannot be read, and the folders of experiments that have none.
	unknown []string
}

// takeCensus reads the pins, and adds what the experiments in sight need now.
func (k *Keeper) takeCensus() (*census, error) {
	ids, err := k.store.PinIDs()
	if err != nil {
		return nil, err
	}
	users, dirs := map[string]*User{}, k.nearby()
	for _, id := range ids {
		if pin, err := k.store.ReadPin(id); err == nil {
			_, err := os.Stat(pin.Name)
			user := &User{Path: pin.Name, Bundle: pin.Identity == "", pin: pin}
			user.Absent = err != nil || !user.Bundle // an experiment, until it is seen below
			users[id], dirs = user, append(dirs, pin.Name)
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		if !layout.IsExperiment(dir) {
			continue
		}
		pin, err := pins.Needs(dir)
		if err != nil {
			return nil, err
		}
		pin.Identity = pins.Identity(dir)
		user := &User{Path: dir, pin: pin}
		if old := users[user.id()]; old != nil {
			if pin.Add(old.pin); old.pin.Version == pins.Version(dir) {
				pin.Version = old.pin.Version
			}
		}
		users[user.id()] = user
	}
	c := &census{users: slices.SortedFunc(maps.Values(users), func(a, b *User) int {
		return strings.Compare(a.Path+"\x00"+a.pin.Identity, b.Path+"\x00"+b.pin.Identity)
	})}
	c.unknown = slices.DeleteFunc(ids, func(id string) bool { return users[id] != nil })
	states, err := k.store.ExperimentDirs()
	known := map[string]bool{}
	for _, user := range c.users {
		known[k.store.ExperimentDir(user.Path)] = true
	}
	for _, state := range states {
		if !known[state] {
			c.unknown = append(c.unknown, filepath.Base(state))
		}
	}
	return c, err
}

// nearby finds experiments that use the store by where they are, since a moved,
// copied or cloned one has no pin until it runs.
func (k *Keeper) nearby() []string {
	dirs := []string{k.dir}
	if os.Getenv("WUG_STORE") != "" {
		return dirs
	}
	root := filepath.Dir(k.store.Dir())
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch parent := filepath.Dir(path); {
		case err != nil || path == root: // what cannot be read is left to its pin
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == layout.ResultsName && layout.IsExperiment(parent)):
			return fs.SkipDir
		case entry.Name() == layout.FileName:
			if store, err := artifacts.Locate(parent); err == nil && store.Dir() == k.store.Dir() {
				dirs = append(dirs, parent)
			}
		}
		return nil
	})
	return dirs
}

// heal writes again each pin that has lost a file or lacks what its experiment needs now.
func (c *census) heal(session *artifacts.Session) (err error) {
	for _, user := range c.users {
		// A pin that the census added to has no version, so that the next run replaces it.
		if user.pin.Version == "" || !session.HasPin(user.Path, user.pin.Identity, user.pin.Version) {
			err = errors.Join(err, session.PutPin(user.pin))
		}
	}
	return err
}

// forget drops the bundles, absent experiments and unknown users that name
// stands for, and returns their IDs and the paths of what else the store has of them.
func (c *census) forget(store *artifacts.Store, name string) (ids, paths []string, err error) {
	if i := slices.Index(c.unknown, name); i >= 0 {
		c.unknown = slices.Delete(c.unknown, i, i+1)
		states, err := store.ExperimentDirs()
		return []string{name}, slices.DeleteFunc(states, func(s string) bool { return filepath.Base(s) != name }), err
	}
	path, err := resolve(name)
	if err != nil {
		return nil, nil, err
	}
	c.users = slices.DeleteFunc(c.users, func(u *User) bool {
		goes := (u.Path == path || u.Path == name) && (u.Absent || u.Bundle)
		if goes {
			ids, path = append(ids, u.id()), u.Path
		}
		return goes
	})
	switch here := layout.IsExperiment(path); {
	case ids == nil && here:
		return nil, nil, problem.Errorf("cannot forget %s: the experiment is still there", name).Hintf("delete or move its folder first")
	case ids == nil:
		return nil, nil, problem.Errorf("the store keeps nothing for %s", name).Hintf("wug store gc --dry-run lists what can be forgotten")
	case here:
		return ids, nil, nil
	}
	return ids, []string{store.ExperimentDir(path)}, nil
}
