"""The passes over the machine IR. Each is a function of a `MachineFunction`, which it changes, and a `Target`."""
