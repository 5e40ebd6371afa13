package pipeline

// MachineMemory lets a test declare a share of what there is.
var MachineMemory = machineMemory
